import { counterpart } from '../fields/navigate';
import { childShape, type MapShape, type ScalarShape, type Shape } from '../fields/shape';
import { child, dig, isMap, type Json, type JsonObject, mapAt, mapValues, put } from '../json';
import { type Default, defaults } from './defaults';
import { canonicalQuantity } from './quantity';
import { rewrites } from './rewrites';
import { isStruct, isUnset, zeroStruct, zeroValue } from './zero-values';

/**
 * A built-in value as the server holds it once decoded: zero values dropped or filled in, defaults set, scalars
 * respelled. Whatever does not fit the shape is left as it is.
 * @param live The same place in the live object. The server wrote that, so it overrules our tables, which describe
 * one version of Kubernetes: what it holds is already in final form, and a default that it lacks does not exist.
 */
export function decodeBuiltin(value: Json, shape: Shape, live?: Json): Json {
  if (value === live) return value;
  if (value === null) {
    const zero = zeroValue(shape);
    return zero === null ? null : decodeBuiltin(zero, shape);
  }
  if (shape.kind === 'scalar') return decodeScalar(value, shape);
  if (shape.kind === 'list' && Array.isArray(value))
    return value.map((item, index) => decodeBuiltin(item, shape.item, counterpart(live, shape, index, item)));
  if (shape.kind !== 'map' || !isMap(value)) return value;
  if (isStruct(shape) && shape.fields.size > 0) return decodeStruct(value, shape, isMap(live) ? live : undefined);

  const isResourceList = shape.others?.kind === 'scalar' && shape.others.type === 'quantity';
  return mapValues(value, (entry, key) => {
    const decoded = decodeBuiltin(entry, childShape(shape, key), child(live, key));
    return isResourceList ? (canonicalQuantity(decoded, 'milli') ?? decoded) : decoded;
  });
}

function decodeScalar(value: Json, { type, format }: ScalarShape): Json {
  if (type === 'quantity') return canonicalQuantity(value) ?? value;
  if (typeof value !== 'string') return value;
  if (format === 'byte') return Buffer.from(value, 'base64').toString('base64');
  return value;
}

function decodeStruct(given: JsonObject, shape: MapShape, live: JsonObject | undefined): JsonObject {
  let struct: JsonObject = {};
  for (const [key, value] of Object.entries(given)) {
    const before = child(live, key);
    if (value === before || !isUnset(shape, key, value))
      put(struct, key, decodeBuiltin(value, childShape(shape, key), before));
  }
  for (const [key, zero] of Object.entries(zeroStruct(shape))) {
    if (key in struct || (live && !(key in live) && !(key in given))) continue;
    struct[key] = zero === null ? null : decodeBuiltin(zero, childShape(shape, key), child(live, key));
  }
  // Before 1.34, an unset creationTimestamp was written as null.
  if (live?.creationTimestamp === null) struct.creationTimestamp ??= null;

  const type = shape.name?.split('.').slice(-3).join('.') ?? '';
  for (const [field, rule] of Object.entries(defaults[type] ?? {})) {
    const path = field.split('.');
    const value = defaultAt(struct, shape, path, rule);
    if (value !== undefined && !(live && defaultAt(live, shape, path, rule) !== undefined))
      struct = withDefault(struct, shape, path, value, live);
  }
  return rewrites[type]?.(struct) ?? struct;
}

/** The value that a rule gives a field, if the field is unset and its parent is there. */
function defaultAt(struct: JsonObject, shape: MapShape, path: string[], rule: Default): Json | undefined {
  const current = dig(struct, ...path);
  const isSet = current !== undefined && !isUnset(shape, path.join('.'), current);
  if (isSet || !isMap(dig(struct, ...path.slice(0, -1)))) return undefined;
  const value = typeof rule === 'function' ? rule(struct) : rule;
  return value === current ? undefined : value;
}

function withDefault(struct: JsonObject, shape: Shape, path: string[], value: Json, live?: Json): JsonObject {
  const [key = '', ...rest] = path;
  const field = shape.kind === 'map' ? shape.fields.get(key) : undefined;
  if (!field) return struct;
  const before = child(live, key);
  const filled =
    rest.length > 0 ? withDefault(mapAt(struct, key), field, rest, value, before) : decodeBuiltin(value, field, before);
  return { ...struct, [key]: filled };
}
