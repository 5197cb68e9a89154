import { Optional } from '@marcbachmann/cel-js';
import { child, isMap, type Json, type JsonObject, mapAt, type Pointer } from '../../json';
import { entryOf } from '../../maps';
import { Undecided } from '../budget';
import { parseSchemaDuration, parseTime } from '../notations/times';
import { CelMap, decided, durationOf, unorderedLists, type Value } from './values';

/** For a map and its place: the keys that only the server knows, and whether it may gain any other. */
export type UnknownKeys = (map: JsonObject, at: Pointer) => { keys: readonly string[]; isOpen?: boolean };

export interface Reading {
  unknownKeys?: UnknownKeys;
  /** Whether this is the written object, in which a finding can be placed. */
  isWritten?: boolean;
}

/** A value as a policy sees it: by its JSON alone. */
export function untyped(json: Json, reading: Reading = {}, at: Pointer = []): Value {
  if (typeof json === 'number') return Number.isInteger(json) ? integer(json) : json;
  if (Array.isArray(json)) return json.map((item, i) => untyped(item, reading, [...at, i]));
  if (!isMap(json)) return json;
  const { keys: unknown, isOpen } = reading.unknownKeys?.(json, at) ?? { keys: [] };
  const read = once((key) => {
    const field = child(json, key);
    if (unknown.includes(key) || (isOpen && field === undefined)) throw new Undecided();
    return field === undefined ? undefined : untyped(field, reading, [...at, key]);
  });
  const keys = (): string[] => decided(unknown.length === 0 && !isOpen ? Object.keys(json) : undefined);
  return new CelMap({ keys, get: read, at: reading.isWritten ? at : undefined });
}

/** A value as a CRD's rule sees it: with the types that its schema gives. */
export function typed(json: Json, schema: JsonObject): Value {
  if (json === null) return decided(schema.nullable === true ? null : undefined);
  if (schema.type === undefined || schema['x-kubernetes-int-or-string'] === true) return untyped(json);
  if (typeof json === 'number') return schema.type === 'number' ? json : integer(json);
  if (typeof json === 'string') return formatted(json, schema.format);
  if (isMap(json)) return typedMap(json, schema);
  if (!Array.isArray(json)) return json;
  const list = json.map((item) => typed(item, mapAt(schema, 'items')));
  if (['set', 'map'].some((type) => schema['x-kubernetes-list-type'] === type)) unorderedLists.add(list);
  return list;
}

export function optional(value: Value | undefined): Value {
  return Optional.of(value);
}

/** A map whose entries are computed when they are first read. */
export function lazyMap(compute: (key: string) => Value | undefined): Value {
  return new CelMap({ keys: () => decided<Value[]>(undefined), get: once(compute) });
}

const text = { type: 'string' };

/** All that rules can read of the fields that every object has. */
const objectFields: JsonObject = {
  apiVersion: text,
  kind: text,
  metadata: { type: 'object', properties: { name: text, generateName: text } },
};

function typedMap(json: JsonObject, schema: JsonObject): CelMap {
  const isObject = schema['x-kubernetes-embedded-resource'] === true;
  const properties = isObject ? { ...mapAt(schema, 'properties'), ...objectFields } : schema.properties;
  const schemaOf = (key: string): Json | undefined =>
    properties ? child(properties, key) : schema.additionalProperties;
  return new CelMap({
    keys: () => Object.keys(json),
    get: once((given) => {
      const key = properties ? unescaped(given) : given;
      const [field, fieldSchema] = [child(json, key), schemaOf(key)];
      const isAbsent = field === undefined || (field === null && properties !== undefined);
      return isAbsent || !isMap(fieldSchema) ? undefined : typed(field, fieldSchema);
    }),
    undescribed: (key) => (typeof key !== 'string' || isMap(schemaOf(key)) ? undefined : child(json, key)),
  });
}

const escapes = new Map(Object.entries({ dash: '-', dot: '.', slash: '/', underscores: '__' }));

/** A rule writes the field `max-size` as `max__dash__size`, and a reserved word such as `if` as `__if__`. */
function unescaped(name: string): string {
  return name.replace(/__([^_]+)__/g, (whole, word: string) => escapes.get(word) ?? (whole === name ? word : whole));
}

function formatted(json: string, format: Json | undefined): Value {
  if (format === 'duration') return durationOf(decided(parseSchemaDuration(json)));
  if (format === 'date-time') return decided(parseTime(json));
  if (format === 'date') return decided(parseTime(`${json}T00:00:00Z`));
  if (format !== 'byte') return json;
  // The server validates one alphabet of base64, and decodes another for rules.
  return new Uint8Array(Buffer.from(decided(/[+/]/.test(json) ? undefined : json), 'base64'));
}

/** Beyond the safe integers, parsing has lost the exact value. */
function integer(json: number): bigint {
  return BigInt(decided(Number.isSafeInteger(json) ? json : undefined));
}

function once(read: (key: string) => Value | undefined): (key: Value) => Value | undefined {
  const known = new Map<string, Value | undefined>();
  return (key) => {
    if (typeof key !== 'string') throw new Undecided();
    return entryOf(known, key, () => read(key));
  };
}
