import type { ObjectId } from '../object';
import { titleOf } from '../owners/node';
import { type Finding, finding } from './finding';

/** `controllers` runs from the object's own controller up to the root. */
export function controllerOwned(controllers: ObjectId[]): Finding[] {
  const [nearest] = controllers;
  const root = controllers.at(-1);
  if (!nearest || !root) return [];
  const message = `${titleOf(nearest)} controls this object and can undo your changes or replace it. Edit ${titleOf(root)} instead.`;
  return [finding('controller-owned', { message, pointer: ['metadata', 'name'] })];
}
