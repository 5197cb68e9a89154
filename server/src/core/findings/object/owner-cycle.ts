import type { ObjectId } from '../../object';
import { titleOf } from '../../owners/node';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';
import { identifiedReferences, placeInReference, removeReference } from './references';

export function ownerCycleRemarks(facts: ObjectFacts): Remark[] {
  return identifiedReferences(facts).flatMap((checked) => {
    if (!checked.cycle) return [];
    return {
      message: cycleMessage(checked.cycle),
      ...placeInReference(checked, 'name'),
      fixes: [removeReference(checked)],
    };
  });
}

/** `between` leads from the referenced owner up to the last object before this one; it is empty for a self-reference. */
function cycleMessage(between: ObjectId[]): string {
  if (between.length === 0)
    return 'This object names itself as its owner. The apply will succeed, but the object will never be garbage collected.';
  const line =
    between.length > 4 ? [...between.slice(0, 3).map(titleOf), `${between.length - 3} more`] : between.map(titleOf);
  return `This makes a cycle: this object is owned by ${[...line, 'this object'].join(', which is owned by ')}. The apply will succeed, but the members keep each other alive, and deleting one can delete them all.`;
}
