import { LRUCache } from 'lru-cache';
import type { Cluster } from '../../cluster/cluster';
import type { LiveObjects } from '../../cluster/live-objects';
import { entryOf } from '../../core/maps';
import { idOf, type KubeObject, type ObjectId } from '../../core/object';
import type { Fallout } from '../../core/owners/fallout';
import type { Policy } from '../../core/owners/policy';
import { type Inputs, perRevision, type Revision } from '../../core/revisions';
import type { Owners } from '../owners/owners';

type Deletions = readonly { live: KubeObject; cascade: Policy }[];

/** Reads what one cluster has of the objects that leave their sets. */
export class RemovalReader {
  private readonly fallouts: () => LRUCache<string, Promise<Fallout[]>>;

  /** Simulating a deletion searches whole namespaces, so it is repeated only when `revision` advances. */
  constructor(
    private readonly cluster: Cluster,
    private readonly objects: LiveObjects,
    private readonly owners: Owners,
    revision: Revision,
  ) {
    this.fallouts = perRevision(revision, () => new LRUCache<string, Promise<Fallout[]>>({ max: 50 }));
  }

  /** None for an object that is gone already, or on its way. */
  async liveOf({ apiVersion, kind, namespace, name }: ObjectId, inputs: Inputs): Promise<KubeObject | undefined> {
    const resource = await this.cluster.resource(apiVersion, kind);
    const { object } = await this.objects.get({ resource, namespace, name }, inputs);
    return object?.metadata.deletionTimestamp ? undefined : object;
  }

  hasSimulated(deletions: Deletions): boolean {
    return this.fallouts().has(keyOf(deletions));
  }

  async falloutOf(deletions: Deletions): Promise<Map<KubeObject, Fallout | undefined>> {
    if (deletions.length === 0) return new Map();
    const targets = deletions.map(({ live, cascade }) => ({ id: idOf(live), cascade }));
    const fallouts = await entryOf(this.fallouts(), keyOf(deletions), () => this.owners.falloutOf(targets));
    return new Map(deletions.map(({ live }, index) => [live, fallouts[index]]));
  }
}

function keyOf(deletions: Deletions): string {
  return deletions.map(({ live, cascade }) => `${live.metadata.uid ?? ''} ${cascade}`).join();
}
