import { child, equal, isEmpty, isMap, type Json, type JsonObject, put } from '../json';

/** The JSON merge patch (RFC 7386) that turns one map into another. */
export function mergePatchBetween(from: JsonObject, to: JsonObject): JsonObject {
  const patch: JsonObject = {};
  for (const key of Object.keys(from)) if (!Object.hasOwn(to, key)) put(patch, key, null);
  for (const [key, value] of Object.entries(to)) {
    const before = child(from, key);
    if (!equal(before, value))
      put(patch, key, isMap(before) && isMap(value) ? mergePatchBetween(before, value) : value);
  }
  return patch;
}

/** Sets what differs between `current` and `modified`, and deletes what `original` had and `modified` lacks. */
export function threeWayMergePatch(original: JsonObject, modified: JsonObject, current: JsonObject): JsonObject {
  const deletions = select(mergePatchBetween(original, modified), (value) => value === null);
  const changes = select(mergePatchBetween(current, modified), (value) => value !== null);
  return overlay(deletions, changes);
}

export function applyMergePatch(target: Json | undefined, patch: JsonObject): JsonObject {
  const result = new Map(Object.entries(isMap(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) result.delete(key);
    else result.set(key, isMap(value) ? applyMergePatch(result.get(key), value) : withoutNulls(value));
  }
  return Object.fromEntries(result);
}

/** Drops every field that is null, at any depth. */
export function withoutNulls<T extends Json>(value: T): T {
  if (Array.isArray(value)) return value.map(withoutNulls) as T;
  if (!isMap(value)) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(fields.map(([key, field]) => [key, withoutNulls(field)])) as T;
}

function select(patch: JsonObject, wanted: (leaf: Json) => boolean): JsonObject {
  const selected: JsonObject = {};
  for (const [key, value] of Object.entries(patch)) {
    const beneath = isMap(value) && !isEmpty(value) ? select(value, wanted) : undefined;
    if (beneath ? !isEmpty(beneath) : wanted(value)) put(selected, key, beneath ?? value);
  }
  return selected;
}

function overlay(lower: JsonObject, upper: JsonObject): JsonObject {
  const result = { ...lower };
  for (const [key, value] of Object.entries(upper)) {
    const beneath = child(lower, key);
    put(result, key, isMap(beneath) && isMap(value) ? overlay(beneath, value) : value);
  }
  return result;
}
