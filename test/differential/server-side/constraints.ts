import fc from 'fast-check';

const rule = (text: string, more = {}) => ({ 'x-kubernetes-validations': [{ rule: text, ...more }] });
const fixed = rule('self == oldSelf');
const has = (...required: string[]) => ({ required });

/** For each sort of field, constraints that some of its generated values break, and that its default keeps. */
const choices = {
  string: [
    ...[{ enum: ['a', ''] }, { pattern: '^a*$' }, { minLength: 1 }, { not: { enum: ['b'] } }, fixed],
    { anyOf: [{ maxLength: 0 }, { pattern: 'a' }] },
    rule("self != 'b'", { messageExpression: "'not ' + self" }),
    rule("oldSelf.hasValue() || self != ''", { optionalOldSelf: true }),
  ],
  integer: [
    ...[{ minimum: 1 }, { maximum: 2, exclusiveMaximum: true }, { enum: [1, 2] }, rule('self >= oldSelf')],
    { oneOf: [{ minimum: 1 }, { multipleOf: 2 }] },
  ],
  number: [
    { minimum: 0, exclusiveMinimum: true },
    { allOf: [{ minimum: 1 }, { maximum: 3 }] },
    rule('self * 2.0 != 2.0'),
  ],
  boolean: [{ enum: [false] }, rule('self || !oldSelf')],
  'int-or-string': [{ pattern: '%$' }, { minimum: 2 }, rule("type(self) == int || self.endsWith('%')"), fixed],
  set: [{ maxItems: 2 }, { minItems: 1 }, rule('self.size() != 2'), fixed],
  list: [{ maxItems: 1 }],
  keyed: [{ maxItems: 2 }, { minItems: 1 }, rule('self.size() >= oldSelf.size()')],
  map: [{ maxProperties: 2 }, { minProperties: 1 }],
  object: [
    ...[{ maxProperties: 2 }, { not: has('a', 'b') }],
    { anyOf: [has('a'), { not: has('b') }] },
    { oneOf: [has('a', 'b'), { not: has('a') }] },
  ],
};

/** Rules can name only the fields that have a type, so these go on objects whose `a` and `b` do. */
const onFields = [
  rule('!has(self.a) || has(self.b)', { fieldPath: '.b', reason: 'FieldValueRequired' }),
  rule('!has(oldSelf.a) || has(self.a)'),
  rule('oldSelf.?b.hasValue() || !self.?b.hasValue()'),
];

function sortOf(schema) {
  if (schema['x-kubernetes-int-or-string']) return 'int-or-string';
  if (schema['x-kubernetes-embedded-resource']) return undefined;
  if (schema.type === 'array') return { set: 'set', map: 'keyed' }[schema['x-kubernetes-list-type']] ?? 'list';
  if (schema.type !== 'object') return schema.type;
  return schema.additionalProperties ? 'map' : schema.properties && 'object';
}

const isTyped = (schema) =>
  schema['x-kubernetes-int-or-string'] ||
  (schema.type && [schema.items, schema.additionalProperties].every((inner) => !inner || isTyped(inner)));

/** A schema with constraints on about `strictness` in four of its fields. */
export function constrained(root, strictness: number, seed: number) {
  const dice = fc.sample(fc.noBias(fc.nat(9999)), { numRuns: 2000, seed });

  // The server takes no rule whose cost has no bound, and no transition rule under a list without keys.
  function visit(schema, { repeats = 0, isCorrelated = true }) {
    const sort = sortOf(schema);
    const takesFieldRules = sort === 'object' && isTyped(schema.properties.a) && isTyped(schema.properties.b);
    const usable = [...(choices[sort] ?? []), ...(takesFieldRules ? onFields : [])].filter((choice) => {
      const text = choice['x-kubernetes-validations']?.[0].rule;
      const comparesWhole = /== oldSelf/.test(text);
      return !text || (repeats < (comparesWhole ? 1 : 2) && (isCorrelated || !text.includes('oldSelf')));
    });
    const choice = dice.pop() % 4 < strictness ? usable[dice.pop() % usable.length] : undefined;
    const below = { repeats: repeats + 1, isCorrelated: isCorrelated && sort !== 'list' && sort !== 'set' };
    const properties = Object.entries(schema.properties ?? {}).map(([name, field]) => [
      name,
      ['name', 'id'].includes(name) ? field : visit(field, { repeats, isCorrelated }),
    ]);
    return {
      ...schema,
      ...(strictness > 0 && sort === 'string' && { maxLength: 9 }),
      ...(strictness > 0 && ['set', 'list', 'keyed'].includes(sort) && { maxItems: 9 }),
      ...(strictness > 0 && sort === 'map' && { maxProperties: 9 }),
      // A default has to be valid, and one that is a map or list takes in the defaults and constraints below it.
      ...(typeof schema.default !== 'object' && choice),
      ...(schema.properties && { properties: Object.fromEntries(properties) }),
      ...(schema.items && sort !== 'set' && { items: visit(schema.items, below) }),
      ...(schema.additionalProperties && { additionalProperties: visit(schema.additionalProperties, below) }),
    };
  }
  return visit(root, {});
}
