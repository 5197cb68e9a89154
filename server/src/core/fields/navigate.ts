import { child, isMap, type Json, type JsonObject, type Pointer } from '../json';
import { fieldStep, keyStep, type Path, type Step, valueStep } from './path';
import { childShape, isAtomic, type ListShape, type Shape } from './shape';

/** A separately ownable part of a map or list. */
export interface Part {
  key: string | number;
  value: Json;
  shape: Shape;
}

/** Identifies a list item. A key that the item omits takes its default; an item with no key at all has no step. */
export function itemStep(shape: ListShape, item: Json): Step | undefined {
  if (shape.merge !== 'keyed') return shape.merge === 'set' ? valueStep(item) : undefined;
  if (!isMap(item)) return undefined;
  const keys: JsonObject = {};
  for (const name of shape.keys) {
    const given = child(item, name);
    const value = given === undefined ? childShape(shape.item, name).default : given;
    if (value !== undefined) keys[name] = value;
  }
  return Object.keys(keys).length > 0 ? keyStep(keys) : undefined;
}

const noParts: ReadonlyMap<Step, Part> = new Map();
const fewestKeysCached = 24;
const partsCache = new WeakMap<object, { shape: Shape; parts: ReadonlyMap<Step, Part> }>();

/** A value's parts by step, in order; none if it is atomic. Of two items with one key, the last counts. */
export function partsOf(value: Json | undefined, shape: Shape): ReadonlyMap<Step, Part> {
  if (typeof value !== 'object' || value === null || isAtomic(shape, value)) return noParts;
  const keys = Array.isArray(value) ? undefined : Object.keys(value);
  // Remembering a small map's parts costs more than listing them again.
  if (keys && keys.length < fewestKeysCached) return fieldsOfMap(value as JsonObject, keys, shape);
  const cached = partsCache.get(value);
  if (cached?.shape === shape) return cached.parts;
  const parts = keys ? fieldsOfMap(value as JsonObject, keys, shape) : itemsOfList(value as Json[], shape);
  partsCache.set(value, { shape, parts });
  return parts;
}

function fieldsOfMap(map: JsonObject, keys: string[], shape: Shape): Map<Step, Part> {
  const parts = new Map<Step, Part>();
  for (const key of keys) parts.set(fieldStep(key), { key, value: map[key] ?? null, shape: childShape(shape, key) });
  return parts;
}

function itemsOfList(list: Json[], shape: Shape): Map<Step, Part> {
  const parts = new Map<Step, Part>();
  if (shape.kind !== 'list') return parts;
  list.forEach((item, key) => {
    const step = itemStep(shape, item);
    if (step) parts.set(step, { key, value: item, shape: shape.item });
  });
  return parts;
}

const noRepeats: ReadonlyMap<Step, Json[]> = new Map();

/** The items of a keyed list or a set that share their step with another. */
export function repeatedItems(value: Json | undefined, shape: Shape): ReadonlyMap<Step, Json[]> {
  if (!Array.isArray(value) || shape.kind !== 'list' || shape.merge === 'atomic') return noRepeats;
  if (partsOf(value, shape).size === value.length) return noRepeats;
  const groups = new Map<Step, Json[]>();
  for (const item of value) {
    const step = itemStep(shape, item);
    if (step && !groups.get(step)?.push(item)) groups.set(step, [item]);
  }
  return new Map([...groups].filter(([, group]) => group.length > 1));
}

/** The item of another version of a list that corresponds to `item`: the one with its key, or else at its index. */
export function counterpart(other: Json | undefined, shape: Shape, index: number, item: Json): Json | undefined {
  const step = shape.kind === 'list' ? itemStep(shape, item) : undefined;
  return step ? partsOf(other, shape).get(step)?.value : child(other, index);
}

/** How far a path or a pointer leads into a value. */
export interface Reach {
  /** False if it stopped short: at a missing part, or at an atomic value. */
  complete: boolean;
  path: Path;
  pointer: Pointer;
  value: Json;
  shape: Shape;
}

export function followPath(root: Json, shape: Shape, path: Path): Reach {
  let here = { value: root, shape };
  const pointer: (string | number)[] = [];
  for (const step of path) {
    const part = partsOf(here.value, here.shape).get(step);
    if (!part) break;
    pointer.push(part.key);
    here = part;
  }
  const complete = pointer.length === path.length;
  return { complete, path: path.slice(0, pointer.length), pointer, value: here.value, shape: here.shape };
}

/** Finds the path that owns a position. Inside an atomic value, that is the path of the whole. */
export function followPointer(root: Json, shape: Shape, pointer: Pointer): Reach {
  let here = { value: root, shape };
  const path: Step[] = [];
  for (const key of pointer) {
    const value = isAtomic(here.shape, here.value) ? undefined : child(here.value, key);
    if (value === undefined) break;
    const step = here.shape.kind === 'list' ? itemStep(here.shape, value) : fieldStep(String(key));
    if (!step) break;
    path.push(step);
    here = { value, shape: childShape(here.shape, key) };
  }
  return { complete: path.length === pointer.length, path, pointer: pointer.slice(0, path.length), ...here };
}

export function valueAt(root: Json | undefined, shape: Shape, path: Path): Json | undefined {
  const reach = root === undefined ? undefined : followPath(root, shape, path);
  return reach?.complete ? reach.value : undefined;
}
