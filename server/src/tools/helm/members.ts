import type { Cluster } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import { groupKindOf, type KubeObject, type ObjectId } from '../../core/object';
import { managedBy } from '../../core/tools/helm/marks';

export type Kind = Pick<ObjectId, 'apiVersion' | 'kind'>;

/** What nearly every chart has one of, and the kind whose loss matters most. */
export const usualKinds: readonly Kind[] = [
  { apiVersion: 'apps/v1', kind: 'Deployment' },
  { apiVersion: 'apps/v1', kind: 'StatefulSet' },
  { apiVersion: 'v1', kind: 'Service' },
  { apiVersion: 'v1', kind: 'ConfigMap' },
  { apiVersion: 'v1', kind: 'PersistentVolumeClaim' },
];

/** The metadata of what has Helm's label, in a namespace or everywhere, and why some kinds could not be listed. */
export async function markedObjects(
  cluster: Cluster,
  kinds: readonly Kind[],
  namespace: string | undefined,
): Promise<{ objects: KubeObject[]; failures: Map<string, Failure> }> {
  const objects: KubeObject[] = [];
  const failures = new Map<string, Failure>();
  const list = async ({ apiVersion, kind }: Kind): Promise<void> => {
    const resource = await cluster.resource(apiVersion, kind);
    const selection = { resource, namespace, labels: { [managedBy]: 'Helm' }, metadataOnly: true };
    // A controller copies its object's marks to what it makes.
    for await (const page of cluster.list(selection))
      objects.push(...page.filter(({ metadata }) => !metadata.ownerReferences?.length));
  };
  const listings = [...new Map(kinds.map((kind) => [groupKindOf(kind), kind]))].map(async ([name, kind]) => {
    const failure = await list(kind).catch(asFailure);
    if (failure instanceof Failure && failure.reason !== 'unknown-kind') failures.set(name, failure);
  });
  await Promise.all(listings);
  return { objects, failures };
}
