import { child, isMap, type Json, type JsonObject, listAt, mapAt, type Pointer } from '../../json';
import { entryOf } from '../../maps';

/** What a schema, or any schema below it, asks for. */
export interface Needs {
  cel: boolean;
  patterns: boolean;
}

const known = new WeakMap<JsonObject, Needs>();

export function needsOf(schema: JsonObject): Needs {
  return entryOf(known, schema, () => {
    const inner = [
      ...Object.values(mapAt(schema, 'properties')),
      ...['items', 'additionalProperties', 'not'].map((keyword) => child(schema, keyword)),
      ...['allOf', 'anyOf', 'oneOf'].flatMap((keyword) => listAt(schema, keyword)),
    ];
    const needs = inner.filter(isMap).map(needsOf);
    return {
      cel: rulesOf(schema).length > 0 || needs.some(({ cel }) => cel),
      patterns: schema.pattern !== undefined || needs.some(({ patterns }) => patterns),
    };
  });
}

export function rulesOf(schema: JsonObject): Json[] {
  return listAt(schema, 'x-kubernetes-validations');
}

export function isEmbedded(schema: JsonObject): boolean {
  return schema['x-kubernetes-embedded-resource'] === true;
}

/** A value with its schema. */
export interface Node {
  value: Json;
  schema: JsonObject;
  at: Pointer;
  /** Its counterpart in the live object. The items of a list have one only if the list has keys. */
  old?: Json;
  parent?: Node;
}

/** The fields or items that have a schema. */
export function childrenOf(parent: Node): Node[] {
  const { value, schema, at, old } = parent;
  if (Array.isArray(value) && isMap(schema.items)) {
    const { items } = schema;
    const counterpartOf = counterpartsIn(old, schema);
    return value.map((item, i) => ({ value: item, schema: items, at: [...at, i], old: counterpartOf(item), parent }));
  }
  return Object.entries(mapAt(value)).flatMap(([key, field]) => {
    const inner = child(schema.properties, key) ?? schema.additionalProperties;
    return isMap(inner) ? [{ value: field, schema: inner, at: [...at, key], old: child(old, key), parent }] : [];
  });
}

export function isKeyed(schema: JsonObject): boolean {
  return schema['x-kubernetes-list-type'] === 'map';
}

function counterpartsIn(old: Json | undefined, schema: JsonObject): (item: Json) => Json | undefined {
  if (!Array.isArray(old) || !isKeyed(schema)) return () => undefined;
  const keys = listAt(schema, 'x-kubernetes-list-map-keys').filter((key) => typeof key === 'string');
  const keyOf = (item: Json): string => JSON.stringify(keys.map((key) => child(item, key)));
  const byKey = new Map(old.toReversed().map((item) => [keyOf(item), item]));
  return (item) => byKey.get(keyOf(item));
}
