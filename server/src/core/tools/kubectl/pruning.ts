import type { Destination } from '../../destination';
import { kubectlIn } from '../../findings/commands';
import { groupKindOf, idOf, type KubeObject, labelOf } from '../../object';
import { isPermanentNamespace } from '../../owners/namespaces';
import type { Pruning } from '../../sets/inventory';
import { listOf } from '../../text/phrases';
import { applySetOf, partOfLabel } from './marks';
import { isRecorded, type Parent } from './parent';

export interface LiveApplySet {
  /** The value of its members' label. */
  id: string;
  /** `unread` where it may well exist, out of our sight. */
  parent: Parent | 'missing' | 'unread';
  /** The kinds that the parent records and the cluster does not serve. */
  unservedKinds: readonly string[];
}

/** Whether an object with the set's label counts. kubectl does not ask how the label got there, but only where it looks. */
export function isMember({ id, parent }: LiveApplySet, live: KubeObject): boolean {
  if (labelOf(live, partOfLabel) !== id) return false;
  return applySetOf(live) === id || (typeof parent === 'object' && isRecorded(parent, idOf(live)));
}

/** What `kubectl apply --prune --applyset` does with a live object that it is no longer given. */
export function applySetPruning(set: LiveApplySet, live: KubeObject, destination: Destination): Pruning {
  const reason = whySpared(set, live);
  if (reason) return { action: 'leave', reason };

  const { namespace, name } = idOf(live);
  const command = kubectlIn(
    destination,
    namespace,
    'label',
    `${groupKindOf(live).toLowerCase()}/${name}`,
    `${partOfLabel}-`,
  );
  return {
    action: 'delete',
    cascade: 'background',
    deleter: 'kubectl apply --prune',
    keep: {
      advice: `remove its label ${partOfLabel} first`,
      fix: { title: 'Copy the command that takes it out of the ApplySet', command, note: 'Run it before the apply.' },
    },
    caveat:
      set.parent === 'unread' ? "The set's parent could not be read, so this goes by the label alone." : undefined,
  };
}

function whySpared(set: LiveApplySet, live: KubeObject): string | undefined {
  const { id, parent, unservedKinds } = set;
  const object = idOf(live);
  if (labelOf(live, partOfLabel) !== id) return "it no longer has the set's label";
  if (!isMember(set, live)) return "it only inherits the set's label";
  if (isPermanentNamespace(object)) return 'the API server refuses to delete this namespace';
  if (parent === 'unread') return undefined;
  if (parent === 'missing') return "the set's parent is gone, and kubectl prunes only where the parent says to look";

  const title = `${parent.id.kind} ${parent.id.name}`;
  if (parent.tooling !== 'kubectl')
    return `kubectl refuses to apply the set: its parent, ${title}, is kept by ${parent.tooling || 'an unnamed tool'}`;
  if (unservedKinds.length > 0)
    return `kubectl refuses to apply the set: its parent, ${title}, lists ${listOf(unservedKinds, 3)}, which the cluster does not serve`;
  if (isRecorded(parent, object)) return undefined;
  const unlisted = parent.kinds.includes(groupKindOf(object)) ? 'namespace' : 'kind';
  return `the set's parent, ${title}, does not list its ${unlisted}`;
}
