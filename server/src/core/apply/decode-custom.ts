import { objectMetaName } from '../fields/schema';
import { childShape, freeShape, type Shape } from '../fields/shape';
import { child, isMap, type Json, type JsonObject, mapValues, put } from '../json';
import { decodeBuiltin } from './decode-builtin';

/** Fills in the schema's defaults, which also replace a null where null is not allowed. */
export function withSchemaDefaults(value: Json, shape: Shape): Json {
  if (value === null && !shape.nullable) value = shape.default ?? null;
  if (shape.kind === 'list' && Array.isArray(value)) return value.map((item) => withSchemaDefaults(item, shape.item));
  if (shape.kind !== 'map' || !isMap(value) || shape.name === objectMetaName) return value;
  const filled = mapValues(value, (field, key) => withSchemaDefaults(field, childShape(shape, key)));
  for (const [key, field] of shape.fields) {
    if (field.default !== undefined && child(filled, key) === undefined)
      put(filled, key, withSchemaDefaults(field.default, field));
  }
  return filled;
}

/** Drops the fields that the schema does not know, and the nulls that it neither allows nor has a default for. */
export function withoutUnknown(value: Json, shape: Shape): Json {
  if (shape.name === objectMetaName) return decodeBuiltin(value, shape);
  if (shape.kind === 'list' && Array.isArray(value)) return value.map((item) => withoutUnknown(item, shape.item));
  if (shape.kind !== 'map' || !isMap(value)) return value;
  const kept: JsonObject = {};
  for (const [key, field] of Object.entries(value)) {
    const fieldShape = shape.fields.get(key) ?? (shape.dropsOthers ? undefined : shape.others);
    if (!fieldShape) continue;
    const hasSchema = fieldShape !== freeShape && fieldShape.name !== objectMetaName;
    const isStrayNull = field === null && hasSchema && !fieldShape.nullable && fieldShape.default === undefined;
    if (!isStrayNull) put(kept, key, withoutUnknown(field, fieldShape));
  }
  return kept;
}
