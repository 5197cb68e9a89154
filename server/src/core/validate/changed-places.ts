import { compareQuantities } from '../apply/quantity';
import { childShape, type Shape } from '../fields/shape';
import { child, isMap, type Json, type Pointer } from '../json';

/** The deepest places where two stored values differ, as the API server compares them. List items count by index. */
export function changedPlaces(before: Json | undefined, after: Json | undefined, shape: Shape): Pointer[] {
  if (before === after || (isNothing(before) && isNothing(after))) return [];
  if (shape.kind === 'scalar' && shape.type === 'quantity' && compareQuantities(before, after) === 0) return [];
  const keys = keysOf(before, after);
  if (!keys) return [[]];
  return keys.flatMap((key) =>
    changedPlaces(child(before, key), child(after, key), childShape(shape, key)).map((place) => [key, ...place]),
  );
}

/** None unless both are maps, or both are lists. */
function keysOf(before: Json | undefined, after: Json | undefined): (string | number)[] | undefined {
  if (isMap(before) && isMap(after)) return Object.keys({ ...after, ...before });
  if (!Array.isArray(before) || !Array.isArray(after)) return undefined;
  return [...(before.length > after.length ? before : after).keys()];
}

function isNothing(value: Json | undefined): boolean {
  return value === undefined || value === null || (Array.isArray(value) && value.length === 0);
}
