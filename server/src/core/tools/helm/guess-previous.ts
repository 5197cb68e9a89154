import type { FieldSet } from '../../fields/field-set';
import { managersOf } from '../../fields/managers';
import { partsOf } from '../../fields/navigate';
import { itemKeys } from '../../fields/path';
import type { Shape } from '../../fields/shape';
import { isMap, type Json, type JsonObject, mapAt } from '../../json';
import type { KubeObject } from '../../object';
import { entriesNamed, fieldsOfAll } from '../entries';

/**
 * What a client-side tool probably sent last time: the live values that it owns. These include defaults, which come
 * back when deleted. It lacks whatever another manager has changed since.
 */
export function guessPrevious(live: KubeObject, sent: KubeObject, manager: string, shape: Shape): JsonObject {
  const own = entriesNamed(live, manager);
  const others = fieldsOfAll(managersOf(live).filter((entry) => !own.includes(entry)));
  return mapAt(ownedPart(live, sent, shape, fieldsOfAll(own), others));
}

function ownedPart(value: Json, sent: Json | undefined, shape: Shape, own: FieldSet, others: FieldSet): Json {
  const parts = partsOf(value, shape);
  if (parts.size === 0) return value;
  const kept = [...parts].flatMap(([step, part]): [string | number, Json][] => {
    const counterpart = partsOf(sent, shape).get(step)?.value;
    // The whole of it would be deleted, though it may be a default, or another manager's with one field of ours.
    const isShared = counterpart === undefined && !others.child(step).isEmpty && step.startsWith('f:');
    if (own.child(step).isEmpty || (isShared && typeof part.value === 'object')) return [];
    const owned = ownedPart(part.value, counterpart, part.shape, own.child(step), others.child(step));
    return [[part.key, isMap(owned) ? { ...itemKeys(step), ...owned } : owned]];
  });
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}
