import type { OwnerReference } from '../object';
import { titleOf } from '../owners/node';
import type { CheckedReference } from '../owners/standing';
import { finding } from './finding';
import { type FixableFinding, useLiveUid } from './owner-absent';

/** `inherited` are the live references that the apply leaves in place. */
export function ownerMultipleControllers(written: CheckedReference[], inherited: OwnerReference[]): FixableFinding[] {
  const controllers = written.filter(({ reference }) => reference.controller);
  const liveController = inherited.find(({ controller }) => controller);
  const first = liveController ?? controllers.shift()?.reference;
  if (!first) return [];
  return controllers.map(({ reference, pointer }) => ({
    ...finding('owner-multiple-controllers', {
      message: `The apply will be refused: an object can have one controller, and ${titleOf(first)} is ${liveController ? 'that of the live object' : 'one already'}. Make ${titleOf(reference)} a plain owner.`,
      pointer: [...pointer, 'controller'],
    }),
    fixes: [{ title: `Make ${titleOf(reference)} a plain owner`, edits: [{ remove: [...pointer, 'controller'] }] }],
  }));
}

export function ownerWithoutUid(checked: CheckedReference): FixableFinding {
  const { reference, pointer, standing } = checked;
  const uid = standing.state === 'other-uid' ? standing.owner.uid : undefined;
  const advice = uid ? `That of ${titleOf(reference)} is ${uid}.` : 'An owner gets its uid when it is created.';
  const message = `The apply will be refused: an owner reference needs a uid. ${advice}`;
  return {
    ...finding('rejected', { message, pointer: [...pointer, 'uid'] }),
    fixes: uid ? [useLiveUid(checked, uid)] : [],
  };
}
