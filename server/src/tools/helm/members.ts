import type { Cluster } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import { groupBy } from '../../core/maps';
import { groupKindOf, type KubeObject, type ObjectId } from '../../core/object';
import { perRevision, type Revision } from '../../core/revisions';
import { managedBy } from '../../core/tools/helm/marks';
import { remembered } from './remembered';

export type Kind = Pick<ObjectId, 'apiVersion' | 'kind'>;

/** What nearly every chart has one of, and the kind whose loss matters most. */
export const usualKinds: readonly Kind[] = [
  { apiVersion: 'apps/v1', kind: 'Deployment' },
  { apiVersion: 'apps/v1', kind: 'StatefulSet' },
  { apiVersion: 'v1', kind: 'Service' },
  { apiVersion: 'v1', kind: 'ConfigMap' },
  { apiVersion: 'v1', kind: 'PersistentVolumeClaim' },
];

/** Lists the metadata of what has Helm's label, each kind once for each `revision`. */
export class MarkedObjects {
  private readonly lists: () => Map<string, Promise<KubeObject[]>>;

  constructor(
    private readonly cluster: Cluster,
    revision: Revision,
  ) {
    this.lists = perRevision(revision, () => new Map<string, Promise<KubeObject[]>>());
  }

  /** In a namespace or everywhere. `failures` says why some kinds could not be listed. */
  async of(
    kinds: readonly Kind[],
    namespace: string | undefined,
  ): Promise<{ objects: KubeObject[]; failures: Map<string, Failure> }> {
    const failures = new Map<string, Failure>();
    const listings = [...groupBy(kinds, groupKindOf)].map(async ([name, [kind]]) => {
      const listed = await remembered(this.lists(), `${name} ${namespace ?? ''}`, () =>
        this.list(kind, namespace),
      ).catch(asFailure);
      if (listed instanceof Failure && listed.reason !== 'unknown-kind') failures.set(name, listed);
      return listed instanceof Failure ? [] : listed;
    });
    return { objects: (await Promise.all(listings)).flat(), failures };
  }

  private async list({ apiVersion, kind }: Kind, namespace: string | undefined): Promise<KubeObject[]> {
    const resource = await this.cluster.resource(apiVersion, kind);
    const objects: KubeObject[] = [];
    for await (const page of this.cluster.list({
      resource,
      namespace,
      labels: { [managedBy]: 'Helm' },
      metadataOnly: true,
    }))
      objects.push(...page);
    // A controller copies its object's marks to what it makes.
    return objects.filter(({ metadata }) => !metadata.ownerReferences?.length);
  }
}
