import fc from 'fast-check';
import { mapOf, oneOf, someOf, struct, usually } from './arbitraries';
import { constrained } from './constraints';

// A field is a schema together with the values that fit it.

const scalars = [
  { schema: { type: 'string' }, value: oneOf('a', 'b', ''), fallback: 'a' },
  { schema: { type: 'integer' }, value: oneOf(0, 1, 2), fallback: 1 },
  { schema: { type: 'number' }, value: oneOf(0, 1, 2.5), fallback: 2.5 },
  { schema: { type: 'boolean' }, value: oneOf(true, false), fallback: false },
  { schema: { 'x-kubernetes-int-or-string': true }, value: oneOf(1, '1', '5%'), fallback: '5%' },
];

const anyLeaf = oneOf(1, 'a', true, null, [], [1], [{ a: 1 }], {});
const anyMap = mapOf(['x', 'y'], oneOf(anyLeaf, mapOf(['x', 'z'], anyLeaf)));
const preserving = { 'x-kubernetes-preserve-unknown-fields': true };
const embedded = { type: 'object', 'x-kubernetes-embedded-resource': true };
const identity = { apiVersion: 'v1', kind: oneOf('A', 'B') };
const innerMetadata = struct(
  {},
  { name: oneOf('m', 'n'), labels: mapOf(['a', 'b'], 'x'), finalizers: someOf(['a.b/c', 'a.b/d']) },
);

const leaves = [
  { schema: preserving, value: oneOf(anyLeaf, anyMap) },
  { schema: { type: 'object', ...preserving }, value: anyMap },
  { schema: { type: 'object', ...preserving, 'x-kubernetes-map-type': 'atomic' }, value: anyMap },
  { schema: { type: 'object' }, value: usually({}, anyMap) },
  { schema: { ...embedded, ...preserving }, value: struct(identity, { metadata: innerMetadata, spec: anyMap }, 2) },
  {
    schema: { ...embedded, properties: { on: scalars[3].schema } },
    value: struct(identity, { metadata: innerMetadata, on: true }, 2),
  },
  {
    schema: { type: 'array', items: { type: 'string' }, 'x-kubernetes-list-type': 'set' },
    value: someOf(['a', 'b', 'c', '<']),
    fallback: ['a'],
  },
  { schema: { type: 'array', items: { type: 'integer' }, 'x-kubernetes-list-type': 'set' }, value: someOf([1, 2, 3]) },
];

function field(depth: number) {
  const simple = [fc.constantFrom(...scalars), fc.constantFrom(...leaves)];
  const nested =
    depth === 0 ? [] : [object(depth - 1), object(depth - 1), map(depth - 1), list(depth - 1), keyedList(depth - 1)];
  return fc
    .tuple(fc.oneof(...simple, ...nested), fc.nat(5), fc.nat(2))
    .map(([{ schema, value, fallback }, nullable, defaulted]) => ({
      schema: {
        ...schema,
        ...(nullable === 0 && { nullable: true }),
        ...(defaulted === 0 && fallback !== undefined && { default: fallback }),
      },
      value: nullable === 0 ? usually(value, null) : value,
    }));
}

function fields(depth: number, names: string[]) {
  return fc.tuple(...names.map(() => field(depth))).map((all) => ({
    properties: Object.fromEntries(names.map((name, i) => [name, all[i].schema])),
    values: Object.fromEntries(names.map((name, i) => [name, all[i].value])),
  }));
}

function object(depth: number, names = ['a', 'b', 'c']) {
  const flavour = fc.constantFrom('plain', 'plain', 'required', 'atomic', 'open');
  return fc.tuple(fields(depth, names), flavour).map(([{ properties, values }, flavour]) => {
    const { a, ...rest } = values;
    const schema = {
      type: 'object',
      properties,
      ...(flavour === 'required' && { required: ['a'] }),
      ...(flavour === 'atomic' && names.length < 4 && { 'x-kubernetes-map-type': 'atomic' }),
      ...(flavour === 'open' && preserving),
    };
    if (flavour === 'required') return { schema, value: struct({ a }, rest, 2) };
    return { schema, value: struct({}, flavour === 'open' ? { ...values, extra: anyMap } : values, 2), fallback: {} };
  });
}

function map(depth: number) {
  return fc.tuple(field(depth), fc.constantFrom('granular', 'granular', 'atomic')).map(([{ schema, value }, type]) => ({
    schema: { type: 'object', additionalProperties: schema, 'x-kubernetes-map-type': type },
    value: mapOf(['k', 'l.m', 'constructor'], value),
  }));
}

function list(depth: number) {
  return fc.tuple(field(depth), fc.boolean()).map(([{ schema, value }, isTyped]) => ({
    schema: { type: 'array', items: schema, ...(isTyped && { 'x-kubernetes-list-type': 'atomic' }) },
    value: fc.array(value, { maxLength: 2 }),
    fallback: [],
  }));
}

function keyedList(depth: number) {
  return fc
    .tuple(fields(depth, ['a', 'b']), fc.boolean(), fc.nat(4))
    .map(([{ properties, values }, twoKeys, atomic]) => ({
      schema: {
        type: 'array',
        'x-kubernetes-list-type': 'map',
        'x-kubernetes-list-map-keys': twoKeys ? ['name', 'id'] : ['name'],
        items: {
          type: 'object',
          required: ['name'],
          properties: { name: { type: 'string' }, id: { type: 'integer', default: 1 }, ...properties },
          ...(atomic === 0 && { 'x-kubernetes-map-type': 'atomic' }),
        },
      },
      value: someOf([
        struct({ name: 'p' }, { id: 1, ...values }, 2),
        struct({ name: 'q' }, values, 2),
        struct({ name: twoKeys ? 'p' : 'r', id: 2 }, values, 2),
      ]),
    }));
}

/** Custom resources with random schemas, each in the form of the built-in kinds and with its CRD. */
export function customKinds(count: number, seed: number, strictness = 1) {
  const specs = fc.sample(fc.noBias(object(2, ['a', 'b', 'c', 'd', 'e'])), { numRuns: count, seed });
  return specs.map(({ schema, value }, index) => {
    const spec = constrained(schema, strictness, seed + index);
    const [group, kind] = [`g${index}.s${seed}.example.com`, 'Widget'];
    const status = { type: 'object', properties: { phase: { type: 'string' } } };
    const openAPIV3Schema = { type: 'object', properties: { spec, status }, ...(index % 5 === 4 && preserving) };
    const subresources = index % 2 === 0 ? { status: {} } : {};
    const names = index % 4 === 3 ? ['v1', 'v2'] : ['v1'];
    const versions = names.map((name) => ({
      name,
      served: true,
      storage: name === 'v1',
      subresources,
      schema: { openAPIV3Schema },
    }));
    const report = struct({}, { phase: oneOf('Up', 'Down') }, 2);
    const manifest = struct({ spec: value }, { status: report }, 5);
    return {
      kind,
      versions: Object.fromEntries(names.map((name) => [`${group}/${name}`, manifest])),
      status: subresources.status && report,
      crd: {
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: `widgets.${group}` },
        spec: { group, scope: 'Namespaced', names: { kind, plural: 'widgets' }, versions },
      },
    };
  });
}
