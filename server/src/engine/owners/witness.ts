import type { Address, Cluster, WatchEvent } from '../../cluster/cluster';
import type { OwnerGraph } from '../../core/owners/graph';
import type { OwnerNode } from '../../core/owners/node';

/** An object whose state tells how far a deletion has come. */
export type Witness = Address & { uid: string };

export type Progress = 'not-begun' | 'terminating' | 'deleted';

/** The target. For a set that is no object, its newest record, or else a member that goes. */
export function witnessOf(graph: OwnerGraph, target: OwnerNode): Witness | undefined {
  const going = graph.sets.membersOf(target).filter(({ terms }) => !terms.spared);
  const records = going.filter(({ terms }) => terms.isRecord).map(({ member }) => member);
  const [newest] = records.sort((a, b) => b.name.localeCompare(a.name, 'en', { numeric: true }));
  const node = target.isStandIn ? (newest ?? going[0]?.member) : target;
  return node && { resource: node.resource, namespace: node.namespace, name: node.name, uid: node.uid };
}

export function watchDeletion(
  cluster: Cluster,
  { uid, ...address }: Witness,
  listener: (progress: Progress) => void,
  signal: AbortSignal,
): void {
  let told: Progress = 'not-begun';
  const onEvent = (event: WatchEvent): void => {
    if (event.type === 'interrupted') return;
    const present = event.type === 'synced' ? event.objects : event.type === 'changed' ? [event.object] : [];
    const object = present.find(({ metadata }) => metadata.uid === uid);
    const progress = !object ? 'deleted' : object.metadata.deletionTimestamp ? 'terminating' : 'not-begun';
    if (progress !== told) listener(progress);
    told = progress;
  };
  cluster.watch({ ...address, metadataOnly: true }, onEvent, signal);
}
