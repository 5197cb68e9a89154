import { titleOf } from '../owners/node';
import type { CheckedReference } from '../owners/standing';
import type { ObjectId } from '../object';
import { finding } from './finding';
import { type FixableFinding, removeReference } from './owner-absent';

/** A reference that the garbage collector cannot follow. */
export function ownerScope(checked: CheckedReference): FixableFinding[] {
  const { reference, pointer, standing } = checked;
  if (standing.state !== 'wrong-scope' && standing.state !== 'unserved') return [];
  const message =
    standing.state === 'wrong-scope'
      ? `A namespaced ${reference.kind} cannot own a cluster-scoped object. The apply will succeed, but this object will never be garbage collected. Use a cluster-scoped owner, or remove the reference.`
      : `The cluster does not serve ${reference.kind} in ${reference.apiVersion}. The apply will succeed, but this object will not be garbage collected until it does, and is then deleted if ${titleOf(reference)} is not there. Correct the apiVersion and kind.`;
  return [{ ...finding('owner-scope', { message, pointer: [...pointer, 'kind'] }), fixes: [removeReference(checked)] }];
}

/** `between` leads from the referenced owner up to the last object before this one; it is empty for a self-reference. */
export function ownerCycle(checked: CheckedReference, between: ObjectId[]): FixableFinding {
  const line =
    between.length > 4 ? [...between.slice(0, 3).map(titleOf), `${between.length - 3} more`] : between.map(titleOf);
  const message =
    between.length === 0
      ? 'This object names itself as its owner. The apply will succeed, but the object will never be garbage collected.'
      : `This makes a cycle: this object is owned by ${[...line, 'this object'].join(', which is owned by ')}. The apply will succeed, but the members keep each other alive, and deleting one can delete them all.`;
  return {
    ...finding('owner-cycle', { message, pointer: [...checked.pointer, 'name'] }),
    fixes: [removeReference(checked)],
  };
}
