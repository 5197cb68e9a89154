import { LRUCache } from 'lru-cache';
import type { Cluster } from '../../cluster/cluster';
import type { LiveObjects } from '../../cluster/live-objects';
import { asFailure, Failure } from '../../core/failure';
import { entryOf } from '../../core/maps';
import type { KubeObject } from '../../core/object';
import { type Inputs, perRevision, type Revision } from '../../core/revisions';
import type { Lookup } from '../../core/sets/cluster-view';

const notInSnapshot = new Failure('snapshot', 'The snapshot does not hold it.');

/** Answers a chart's `lookup`. An object is followed like any other, so an edit sends no request for it. */
export class Lookups {
  private readonly lists: () => LRUCache<string, Promise<KubeObject[] | Failure>>;

  constructor(
    private readonly cluster: Cluster,
    private readonly objects: LiveObjects,
    private readonly revision: Revision,
  ) {
    this.lists = perRevision(revision, () => new LRUCache<string, Promise<KubeObject[] | Failure>>({ max: 50 }));
  }

  /** What a snapshot lacks may exist all the same. */
  async find({ resource, namespace, name }: Lookup, inputs: Inputs): Promise<KubeObject[] | Failure> {
    const isSnapshot = this.cluster.kind === 'snapshot';
    if (name === undefined) {
      if (isSnapshot) return notInSnapshot;
      inputs.add(this.revision);
      const key = JSON.stringify([resource.apiVersion, resource.kind, namespace]);
      return entryOf(this.lists(), key, () => this.list({ resource, namespace }).catch(asFailure));
    }
    // The API server finds nothing where a namespace is left out.
    if (resource.namespaced && !namespace) return [];
    const live = await this.objects.get({ resource, namespace, name }, inputs).catch(asFailure);
    if (live instanceof Failure) return live;
    return live.object ? [live.object] : isSnapshot ? notInSnapshot : [];
  }

  private async list(lookup: Lookup): Promise<KubeObject[]> {
    const objects: KubeObject[] = [];
    for await (const page of this.cluster.list(lookup)) objects.push(...page);
    return objects;
  }
}
