import { titleOf } from '../../owners/node';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';

export function controllerOwnedRemarks({ references }: ObjectFacts): Remark[] {
  const nearest = references?.controllers[0];
  const root = references?.controllers.at(-1);
  if (!nearest || !root) return [];
  const message = `${titleOf(nearest)} controls this object and can undo your changes or replace it. Edit ${titleOf(root)} instead.`;
  return [{ message, pointer: ['metadata', 'name'] }];
}
