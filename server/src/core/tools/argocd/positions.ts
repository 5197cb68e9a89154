import { child, isMap, type Json, type Pointer } from '../../json';

export function isIndex(step: Json): boolean {
  return typeof step !== 'object' && /^-?\d+$/.test(String(step));
}

/**
 * The positions in a value that some steps lead to, if they exist. The steps are those of a JSON pointer or of one
 * of jq's paths, so an index can be a string, can count from the end, and can be a slice.
 */
export function positionsOf(root: Json, steps: readonly Json[]): Pointer[] {
  const pointer: (string | number)[] = [];
  let value: Json | undefined = root;
  let slice: number[] | undefined;
  for (const step of steps) {
    if (Array.isArray(value) && isMap(step)) {
      slice = (slice ?? [...value.keys()]).slice(Number(step.start ?? 0), Number(step.end ?? Infinity));
      continue;
    }
    const key: Json | undefined = Array.isArray(value) ? indexIn(value, slice, step) : step;
    if (typeof key !== 'string' && typeof key !== 'number') return [];
    [value, slice] = [child(value, key), undefined];
    if (value === undefined) return [];
    pointer.push(key);
  }
  return slice?.map((index) => [...pointer, index]) ?? (pointer.length > 0 ? [pointer] : []);
}

function indexIn(list: readonly Json[], slice: readonly number[] | undefined, step: Json): number | undefined {
  if (!isIndex(step)) return undefined;
  const index = Number(step);
  return slice ? slice.at(index) : index < 0 ? list.length + index : index;
}
