import type { Cluster } from '../cluster/cluster';
import type { Plan } from '../core/tools/plan';
import { type Finding, finding } from '../core/findings/finding';
import type { AssessOptions } from './assessment';
import type { Surroundings } from './surroundings';

const namespaceOptions = new Map([
  ['helm', 'Helm runs with --create-namespace'],
  ['argocd', 'the Application has CreateNamespace=true'],
]);

/** What there is to say about an object because it does not exist. */
export async function newObjectFindings(
  { sent, applier }: Plan,
  cluster: Cluster,
  surroundings: Surroundings,
  { companions, fartherCompanions }: AssessOptions,
): Promise<Finding[]> {
  const { name, namespace } = sent.metadata;
  if (cluster.kind === 'snapshot') {
    const place = namespace ? `namespace ${namespace} of the snapshot` : 'the snapshot';
    const message = `${sent.kind} ${name ?? ''} is not in ${place}, so it is checked as a new object. It may exist in the cluster.`;
    return name ? [finding('not-in-snapshot', { message, pointer: ['metadata', 'name'] })] : [];
  }
  if (!namespace || companions.createsNamespace(namespace) || !(await surroundings.isNamespaceMissing(namespace)))
    return [];
  if ((await fartherCompanions?.())?.createsNamespace(namespace)) return [];

  const option = namespaceOptions.get(applier.split('-')[0] ?? '');
  const message = `The apply will be refused${option ? `, unless ${option}` : ''}: namespace ${namespace} does not exist, and none of these files creates it.`;
  return [
    finding(option ? 'applier-warning' : 'rejected', {
      message,
      pointer: ['metadata', 'namespace'],
      path: ['f:metadata', 'f:namespace'],
    }),
  ];
}
