import { child, dig, equal, isEmpty, isMap, type Json, type JsonObject, type Pointer, put } from '../json';

/** A part of a JSON value that has no parts of its own. */
export interface Leaf {
  pointer: Pointer;
  value: Json;
}

/** Helm merges maps and replaces lists, so to Helm a list is one value. */
export function leavesOf(value: Json, lists: 'whole' | 'by-item', pointer: Pointer = []): Leaf[] {
  if (isEmpty(value)) return pointer.length > 0 ? [{ pointer, value }] : [];
  if (isMap(value)) return Object.entries(value).flatMap(([key, item]) => leavesOf(item, lists, [...pointer, key]));
  if (Array.isArray(value) && lists === 'by-item')
    return value.flatMap((item, index) => leavesOf(item, lists, [...pointer, index]));
  return [{ pointer, value }];
}

/** As Helm lays values over each other: the later win. */
export function merged(...layers: readonly JsonObject[]): JsonObject {
  const all: JsonObject = {};
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer))) {
    const earlier = child(all, key);
    put(all, key, isMap(earlier) && isMap(value) ? merged(earlier, value) : value);
  }
  return all;
}

/** The values that hold only these leaves. */
export function treeOf(leaves: readonly Leaf[]): JsonObject {
  return leaves.reduce<JsonObject>((tree, { pointer, value }) => withPart(tree, pointer, value) as JsonObject, {});
}

/** What to lay over `values` to change some leaves. A list is replaced, so it has to be given whole. */
export function overriding(values: JsonObject, changes: readonly Leaf[]): JsonObject {
  const changed = changes.reduce<Json>((all, { pointer, value }) => withPart(all, pointer, value), values);
  const tops = changes.map(({ pointer }) => beforeLists(pointer));
  return treeOf(tops.map((pointer) => ({ pointer, value: dig(changed, ...pointer) ?? null })));
}

/** The part of a pointer that leads through maps alone. */
export function beforeLists(pointer: Pointer): Pointer {
  const index = pointer.findIndex((step) => typeof step === 'number');
  return index < 0 ? pointer : pointer.slice(0, index);
}

/** Where two trees of values differ. Null takes a key out, so it is as good as absent. */
export function changedValues(before: Json | undefined, after: Json | undefined, pointer: Pointer = []): Pointer[] {
  if (equal(before ?? null, after ?? null)) return [];
  const below = (step: string | number): Pointer[] =>
    changedValues(child(before, step), child(after, step), [...pointer, step]);
  if (isMap(after) && !isEmpty(after))
    return Object.keys({ ...(isMap(before) ? before : {}), ...after }).flatMap(below);
  const isSameList = Array.isArray(before) && Array.isArray(after) && before.length === after.length;
  return isSameList ? after.flatMap((_, index) => below(index)) : [pointer];
}

/** A copy with one part set, and whatever leads to it. */
export function withPart(parent: Json | undefined, [step, ...rest]: Pointer, value: Json): Json {
  if (step === undefined) return value;
  const part = withPart(child(parent, step), rest, value);
  if (typeof step === 'number') return (Array.isArray(parent) ? parent : []).toSpliced(step, 1, part);
  return { ...(isMap(parent) ? parent : {}), [step]: part };
}

export function pointerKey(pointer: Pointer): string {
  return JSON.stringify(pointer);
}

export function isWithin(pointer: Pointer, ancestor: Pointer): boolean {
  return ancestor.every((step, index) => step === pointer[index]);
}

/** "image.tag", "env[0].name". */
export function valueName(pointer: Pointer): string {
  return pointer.map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step)).join('');
}
