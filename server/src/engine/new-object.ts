import type { Cluster } from '../cluster/cluster';
import type { ObjectFacts } from '../core/findings/object/facts';
import type { KubeObject } from '../core/object';
import type { AssessOptions } from './assessment';
import { Surroundings } from './surroundings';

/** What more there is to an object's not existing. */
export async function absenceOf(
  { metadata: { namespace } }: KubeObject,
  cluster: Cluster,
  surroundings: Surroundings,
  { companions, fartherCompanions }: AssessOptions,
): Promise<ObjectFacts['absence']> {
  if (cluster.kind === 'snapshot') return 'not-in-snapshot';
  if (!namespace || companions.createsNamespace(namespace) || !(await surroundings.isNamespaceMissing(namespace)))
    return undefined;
  return (await fartherCompanions?.())?.createsNamespace(namespace) ? undefined : 'namespace-missing';
}
