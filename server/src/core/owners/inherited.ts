import { ownersOf } from '../fields/managers';
import { fieldPath, keyStep } from '../fields/path';
import { annotationOf, type KubeObject, lastAppliedAnnotation, type OwnerReference } from '../object';
import { applierOfManager } from '../tools/registry';
import { referencesOf } from './node';

/** The live references that an apply leaves in place, because a controller added them and no applier sent them. */
export function inheritedReferences(manifest: KubeObject, live: KubeObject | undefined): OwnerReference[] {
  const written = new Set(referencesOf(manifest).map(({ uid }) => uid));
  const lastApplied = annotationOf(live, lastAppliedAnnotation) ?? '';
  return referencesOf(live).filter(
    ({ uid }) =>
      !written.has(uid) &&
      !lastApplied.includes(uid) &&
      ownersOf(live, [...fieldPath('metadata', 'ownerReferences'), keyStep({ uid })]).some(
        ({ operation, name }) => operation === 'Update' && !applierOfManager(name),
      ),
  );
}
