import { child, dig, equal, isMap, type Json, type Pointer, stringAt } from '../json';

/** The smallest parts of `one` that `other` has otherwise. For a key or item that only `other` has, where it would be. */
export function differences(one: Json | undefined, other: Json | undefined, pointer: Pointer = []): Pointer[] {
  if (equal(one ?? null, other ?? null)) return [];
  if (isMap(one) && isMap(other)) {
    const keys = Object.keys({ ...one, ...other });
    return keys.flatMap((key) => differences(child(one, key), child(other, key), [...pointer, key]));
  }
  if (!Array.isArray(one) || !Array.isArray(other)) return [pointer];
  const inItems = one.flatMap((item, index) => differences(item, twinOf(one, index, other), [...pointer, index]));
  const hasMore = other.some((_, index) => twinOf(other, index, one) === undefined);
  return hasMore ? [...inItems, [...pointer, one.length]] : inItems;
}

/** What `other` has in the place that a pointer names in `one`. */
export function partLike(one: Json | undefined, [step, ...rest]: Pointer, other: Json | undefined): Json | undefined {
  if (step === undefined) return other;
  const areLists = Array.isArray(one) && Array.isArray(other) && typeof step === 'number';
  return partLike(dig(one, step), rest, areLists ? twinOf(one, step, other) : child(other, step));
}

/** Items with a name are paired by it, unless the lists are equally long and so one may have been renamed. */
function twinOf(list: readonly Json[], index: number, other: readonly Json[]): Json | undefined {
  const name = stringAt(list[index], 'name');
  if (name === undefined || stringAt(other[index], 'name') === name) return other[index];
  const named = other.find((item) => stringAt(item, 'name') === name);
  return named ?? (list.length === other.length ? other[index] : undefined);
}
