import { randomUUID } from 'node:crypto';
import { connect } from '../../../server/src/cluster/connect';
import { loadKubeconfig } from '../../../server/src/cluster/kubeconfig';
import { openSnapshot } from '../../../server/src/cluster/snapshot';
import { Owners } from '../../../server/src/engine/owners/owners';
import { eventually } from '../../support/eventually';

export const clusterOf = (box, user = 'viewer', timing = {}) =>
  connect(loadKubeconfig(box.kubeconfig(user), {}), undefined, {}, timing);

export const ownersOf = (box, user = 'viewer') => new Owners(clusterOf(box, user));

const dumped = 'deploy,rs,pods,cm,svc,endpoints,endpointslices';

export async function dump(box, flags = '--show-managed-fields') {
  return box.write(`snapshot-${randomUUID()}.yaml`, await box.bash(`kubectl get ${dumped} -o yaml ${flags}`));
}

export const ownersOfSnapshot = async (box, flags?: string) => new Owners(await openSnapshot(await dump(box, flags)));

const plurals = { Endpoints: 'endpoints' };

export function collectionUrl({ apiVersion, kind }, namespace?: string) {
  const place = namespace ? `/namespaces/${namespace}` : '';
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${place}/${plurals[kind] ?? `${kind.toLowerCase()}s`}`;
}

export function urlOf(object) {
  const { namespace, name } = object.metadata ?? object;
  return `${collectionUrl(object, namespace)}/${name}`;
}

export const configMap = { apiVersion: 'v1', kind: 'ConfigMap' };
export const clusterRole = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole' };
const clusterScoped = ['ClusterRole', 'CustomResourceDefinition', 'Node', 'PersistentVolume'];

export function create(box, type, metadata, rest = {}) {
  const url = collectionUrl(type, clusterScoped.includes(type.kind) ? undefined : box.namespace);
  return box.driver.must('POST', url, { ...type, metadata, ...rest });
}

export const patchMetadata = (box, object, metadata) =>
  box.driver.must('PATCH', urlOf(object), { metadata }, 'application/merge-patch+json');

export const remove = (box, object, propagationPolicy = 'Background') =>
  box.driver.must('DELETE', `${urlOf(object)}?propagationPolicy=${propagationPolicy}`);

export const referenceTo = ({ apiVersion, kind, metadata: { name, uid } }, flags = {}) => ({
  apiVersion,
  kind,
  name,
  uid,
  ...flags,
});

export const idOf = ({ apiVersion, kind, metadata: { namespace, name } }) => ({ apiVersion, kind, namespace, name });

/** Returns once the garbage collector has seen every earlier change to these kinds: it has collected a later orphan. */
export async function collectorCaughtUp(box, types = [configMap]) {
  for (const type of types) {
    const ownerReferences = [{ ...clusterRole, name: 'never-was', uid: randomUUID() }];
    const canary = await create(box, type, { generateName: 'canary-', ownerReferences });
    await eventually(
      async () => {
        if ((await box.driver.send('GET', urlOf(canary))).status !== 404) throw new Error('The collector is behind');
      },
      { timeout: 90_000 },
    );
  }
}

/** What has really become of a previewed object. */
export async function realFate(box, previewed, hadOwners = true) {
  const { status, body } = await box.driver.send('GET', urlOf(previewed));
  if (status === 404 || body.metadata.uid !== previewed.uid) return 'deleted';
  if (body.metadata.deletionTimestamp) return 'terminating';
  return hadOwners && !body.metadata.ownerReferences ? 'orphaned' : 'kept';
}
