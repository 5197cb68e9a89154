import type { Cluster } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import { groupOf, type KubeObject } from '../../core/object';
import { isForOwnCluster } from '../../core/tools/argocd/destination';
import { inventoryOf } from '../../core/tools/argocd/rules';
import type { Unread } from '../../core/tools/unread';

const apiVersion = 'argoproj.io/v1alpha1';

/** Argo CD's own namespace is not on the object. It is usually this one, which needs no right to list everywhere. */
const usualNamespace = 'argocd';

export async function findApplication(
  cluster: Cluster,
  owner: { name: string; namespace?: string },
): Promise<KubeObject | undefined> {
  const selection = { resource: await cluster.resource(apiVersion, 'Application'), ...owner };
  if (selection.namespace) return cluster.get(selection);
  const usual = await cluster.get({ ...selection, namespace: usualNamespace }).catch(asFailure);
  if (usual && !(usual instanceof Failure)) return usual;
  for await (const [application] of cluster.list(selection)) if (application) return application;
  return undefined;
}

export async function listApplications(cluster: Cluster): Promise<KubeObject[]> {
  const resource = await cluster.resource(apiVersion, 'Application');
  const list = async (namespace?: string): Promise<KubeObject[]> => {
    const applications: KubeObject[] = [];
    for await (const page of cluster.list({ resource, namespace })) applications.push(...page);
    return applications;
  };
  const all = await list().catch(asFailure);
  return all instanceof Failure ? list(usualNamespace) : all;
}

/** The Application whose `status.resources` has an object. Those for other clusters can have one of the same name. */
export function applicationListing(
  live: KubeObject,
  applications: readonly KubeObject[],
): { application: KubeObject } | Unread {
  const { name, namespace } = live.metadata;
  const group = groupOf(live.apiVersion);
  const listing = applications.filter((application) =>
    inventoryOf(application).some(
      (each) =>
        each.name === name &&
        each.kind === live.kind &&
        each.group === group &&
        (!namespace || each.namespace === namespace),
    ),
  );
  const [application, ...rivals] = listing.some(isForOwnCluster) ? listing.filter(isForOwnCluster) : listing;
  if (application && rivals.length === 0) return { application };
  const count = application ? 'several Applications list' : 'no Application lists';
  return { unread: `${count} the ${live.kind} ${name ?? ''}` };
}
