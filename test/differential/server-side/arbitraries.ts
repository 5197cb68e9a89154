import fc from 'fast-check';

// Values come from small pools, so that managers often meet on the same field, with the same value or another.

export const oneOf = (...choices) => fc.oneof(...choices.map(lift));

/** Mostly the first, and now and then one of the others. */
export const usually = (usual, ...others) =>
  fc.oneof({ arbitrary: lift(usual), weight: 9 }, { arbitrary: oneOf(...others), weight: 1 });

/** A map with all of the `required` fields, and each `optional` one a time in `rarity`. */
export function struct(required, optional = {}, rarity = 3) {
  const absent = { arbitrary: fc.constant(undefined), weight: rarity - 1 };
  const fields = [
    ...Object.entries(required).map(([key, value]) => [key, lift(value)]),
    ...Object.entries(optional).map(([key, value]) => [key, fc.oneof(absent, { arbitrary: lift(value), weight: 1 })]),
  ];
  return fc
    .tuple(...fields.map(([, value]) => value))
    .map((values) => Object.fromEntries(fields.map(([key], i) => [key, values[i]]).filter(([, v]) => v !== undefined)));
}

export const mapOf = (keys: string[], value) => struct({}, Object.fromEntries(keys.map((key) => [key, value])), 2);

/** Some of the items, in any order. */
export const someOf = (items, minLength = 0) =>
  fc.shuffledSubarray(items, { minLength }).chain((chosen) => fc.tuple(...chosen.map(lift)));

const lift = (value) => (value instanceof fc.Arbitrary ? value : fc.constant(value));
