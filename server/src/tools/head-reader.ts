import type { Cluster } from '../cluster/cluster';
import type { KubeObject, ObjectId } from '../core/object';
import type { Holdings } from '../core/sets/holdings';
import type { HeadName } from '../core/tools/heads';
import type { Release, ReleaseName } from '../core/tools/helm/release';

/** The I/O for one kind of head. */
export interface HeadReader {
  /** The head that marks in the namespace `near` name. It rejects with a Failure where it cannot tell. */
  find?(cluster: Cluster, name: HeadName, near: string | undefined): Promise<KubeObject | undefined>;
  /** None for an object that only looks like a head. Without `reads`, it goes by the head alone and sends nothing. */
  holdingsOf(head: KubeObject, reads?: HeadReads): Promise<Holdings | undefined>;
}

/** The further reads that holdings can take, through whichever cache the caller has. Each rejects with a Failure. */
export interface HeadReads {
  cluster: Pick<Cluster, 'kind' | 'catalog'>;
  get(id: ObjectId): Promise<KubeObject | undefined>;
  release(name: ReleaseName): Promise<Release | undefined>;
}
