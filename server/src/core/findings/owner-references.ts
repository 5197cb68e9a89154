import { ownersOf } from '../fields/managers';
import { fieldPath, keyStep } from '../fields/path';
import { annotationOf, type KubeObject, lastAppliedAnnotation, type ObjectId, type OwnerReference } from '../object';
import { referencesOf, titleOf } from '../owners/node';
import type { CheckedReference } from '../owners/standing';
import { finding } from './finding';
import { type FixableFinding, ownerAbsent } from './owner-absent';
import { ownerCycle, ownerScope } from './owner-ineffective';
import { ownerMultipleControllers, ownerWithoutUid } from './owner-refused';

export interface ReferenceFacts {
  namespace?: string;
  /** Each with the owners through which it leads back to the object, if it does. */
  written: (CheckedReference & { cycle?: ObjectId[] })[];
  inherited: Omit<CheckedReference, 'pointer'>[];
  fromSnapshot: boolean;
}

/** Every finding about the ownerReferences of one manifest. */
export function referenceFindings({ namespace, written, inherited, fromSnapshot }: ReferenceFacts): FixableFinding[] {
  const others = [...written, ...inherited].map(({ standing }) => standing);
  const findings = written.flatMap((checked): FixableFinding[] => {
    const { reference, pointer, standing, cycle } = checked;
    if (!reference.uid) return [ownerWithoutUid(checked)];
    if (cycle) return [ownerCycle(checked, cycle)];
    if (standing.state !== 'unread')
      return [...ownerAbsent(checked, { namespace, others, fromSnapshot }), ...ownerScope(checked)];
    const message = `The owner ${titleOf(reference)} was not checked. ${standing.why}`;
    return [finding('unchecked', { message, pointer: [...pointer, 'name'] })];
  });
  const liveReferences = inherited.map(({ reference }) => reference);
  return [...findings, ...ownerMultipleControllers(written, liveReferences)].map((found) => {
    const uid = written.find(({ pointer }) => pointer[2] === found.pointer[2])?.reference.uid;
    return uid
      ? { ...found, path: [...referencesPath, keyStep({ uid }), ...fieldPath(String(found.pointer[3]))] }
      : found;
  });
}

/** The live references that an apply leaves in place, because a controller added them and no applier sent them. */
export function inheritedReferences(manifest: KubeObject, live: KubeObject | undefined): OwnerReference[] {
  const written = new Set(referencesOf(manifest).map(({ uid }) => uid));
  const lastApplied = annotationOf(live, lastAppliedAnnotation) ?? '';
  return referencesOf(live).filter(
    ({ uid }) =>
      !written.has(uid) &&
      !lastApplied.includes(uid) &&
      ownersOf(live, [...referencesPath, keyStep({ uid })]).some(
        ({ operation, name }) => operation === 'Update' && name !== 'helm',
      ),
  );
}

const referencesPath = fieldPath('metadata', 'ownerReferences');
