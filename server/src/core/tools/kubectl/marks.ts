import { ownersOf } from '../../fields/managers';
import { fieldPath } from '../../fields/path';
import { child, listAt } from '../../json';
import { groupKindOf, type KubeObject, labelOf } from '../../object';
import { clientSideEntries } from '../entries';

/** On each member of an ApplySet. Its value is the set's id, a hash of the parent's name. */
export const partOfLabel = 'applyset.kubernetes.io/part-of';

/** The id of the ApplySet that an object was applied in. */
export function applySetOf(live: KubeObject | undefined): string | undefined {
  const id = labelOf(live, partOfLabel);
  return live && id && !inheritsLabel(live) ? id : undefined;
}

/** Controllers copy labels to what they make: from a Service to its Endpoints, from an Ingress to its Certificate. */
function inheritsLabel(live: KubeObject): boolean {
  const writers = ownersOf(live, fieldPath('metadata', 'labels', partOfLabel));
  if (writers.some(({ name }) => name.startsWith('kubectl'))) return false;
  if (listAt(live, 'metadata', 'ownerReferences').some((owner) => child(owner, 'controller') === true)) return true;

  // A dump can lack managedFields, and then only the kind is left to go by.
  if (writers.length === 0) return groupKindOf(live) === 'Endpoints';
  const clientSide = clientSideEntries(live);
  return !writers.some((writer) => writer.operation === 'Apply' || clientSide.includes(writer));
}
