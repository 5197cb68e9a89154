import { child, type Json, listAt, stringAt } from '../json';
import { entryOf } from '../maps';
import { groupKindOf, groupOf, type KubeObject, type ObjectId } from '../object';

/**
 * Where an object's name is written, with `*` for each item of a list, and the kind that it is of.
 * A `kind`, a group or a `namespace` beside the name overrides what is assumed.
 */
type Places = Record<string, string>;

const statedKind = '';
const priorityClass = 'PriorityClass.scheduling.k8s.io';
const storageClass = 'StorageClass.storage.k8s.io';

const inContainer: Places = {
  'env.*.valueFrom.configMapKeyRef.name': 'ConfigMap',
  'env.*.valueFrom.secretKeyRef.name': 'Secret',
  'envFrom.*.configMapRef.name': 'ConfigMap',
  'envFrom.*.secretRef.name': 'Secret',
};

const inPodSpec: Places = {
  'volumes.*.persistentVolumeClaim.claimName': 'PersistentVolumeClaim',
  'volumes.*.configMap.name': 'ConfigMap',
  'volumes.*.secret.secretName': 'Secret',
  'volumes.*.projected.sources.*.configMap.name': 'ConfigMap',
  'volumes.*.projected.sources.*.secret.name': 'Secret',
  'volumes.*.csi.nodePublishSecretRef.name': 'Secret',
  'volumes.*.ephemeral.volumeClaimTemplate.spec.storageClassName': storageClass,
  'imagePullSecrets.*.name': 'Secret',
  serviceAccountName: 'ServiceAccount',
  serviceAccount: 'ServiceAccount',
  priorityClassName: priorityClass,
  runtimeClassName: 'RuntimeClass.node.k8s.io',
  ...under('containers.*', inContainer),
  ...under('initContainers.*', inContainer),
  ...under('ephemeralContainers.*', inContainer),
};

/** Custom workloads and autoscalers spell these as the built-in ones do. */
const inAnyKind: Places = {
  'metadata.namespace': 'Namespace',
  'spec.scaleTargetRef.name': 'Deployment.apps',
  ...under('spec.template.spec', inPodSpec),
  ...under('spec.jobTemplate.spec.template.spec', inPodSpec),
};

const inBinding: Places = { 'roleRef.name': statedKind, 'subjects.*.name': statedKind };
const inWebhooks: Places = { 'webhooks.*.clientConfig.service.name': 'Service' };
const inRoute: Places = {
  'spec.parentRefs.*.name': 'Gateway.gateway.networking.k8s.io',
  'spec.rules.*.backendRefs.*.name': 'Service',
};

const byKind = new Map<string, Places>([
  ['Pod', under('spec', inPodSpec)],
  ['ServiceAccount', { 'imagePullSecrets.*.name': 'Secret', 'secrets.*.name': 'Secret' }],
  ['PersistentVolumeClaim', { 'spec.volumeName': 'PersistentVolume', 'spec.storageClassName': storageClass }],
  [
    'StatefulSet.apps',
    { 'spec.serviceName': 'Service', 'spec.volumeClaimTemplates.*.spec.storageClassName': storageClass },
  ],
  [
    'Ingress.networking.k8s.io',
    {
      'spec.defaultBackend.service.name': 'Service',
      'spec.defaultBackend.resource.name': statedKind,
      'spec.rules.*.http.paths.*.backend.service.name': 'Service',
      'spec.rules.*.http.paths.*.backend.resource.name': statedKind,
      'spec.tls.*.secretName': 'Secret',
      'spec.ingressClassName': 'IngressClass.networking.k8s.io',
    },
  ],
  ['RoleBinding.rbac.authorization.k8s.io', inBinding],
  ['ClusterRoleBinding.rbac.authorization.k8s.io', inBinding],
  ['MutatingWebhookConfiguration.admissionregistration.k8s.io', inWebhooks],
  ['ValidatingWebhookConfiguration.admissionregistration.k8s.io', inWebhooks],
  ['APIService.apiregistration.k8s.io', { 'spec.service.name': 'Service' }],
  ['Gateway.gateway.networking.k8s.io', { 'spec.listeners.*.tls.certificateRefs.*.name': 'Secret' }],
  ['HTTPRoute.gateway.networking.k8s.io', inRoute],
  ['GRPCRoute.gateway.networking.k8s.io', inRoute],
]);

interface Mention {
  /** None where a reference gives a kind without one. */
  group?: string;
  kind: string;
  namespace?: string;
  name: string;
}

const known = new WeakMap<KubeObject, Mention[]>();

/** Those of some objects, with their namespaces filled in, that mount or name the target. */
export function objectsNaming(target: ObjectId, objects: readonly KubeObject[]): KubeObject[] {
  const targetGroup = groupOf(target.apiVersion);
  const isTarget = ({ group = targetGroup, kind, namespace, name }: Mention): boolean =>
    name === target.name &&
    kind === target.kind &&
    group === targetGroup &&
    (!target.namespace || namespace === target.namespace);
  return objects.filter((object) => entryOf(known, object, () => mentionsIn(object)).some(isTarget));
}

export function canPodName(target: ObjectId): boolean {
  return Object.values(inPodSpec).includes(groupKindOf(target));
}

function mentionsIn(object: KubeObject): Mention[] {
  const places = { ...inAnyKind, ...byKind.get(groupKindOf(object)) };
  return Object.entries(places).flatMap(([place, assumedKind]) => {
    const steps = place.split('.');
    const nameField = steps.pop() ?? '';
    return valuesAt(object, steps).flatMap((reference) => {
      const name = stringAt(reference, nameField);
      if (name === undefined) return [];
      const namespace = stringAt(reference, 'namespace') ?? stringAt(object, 'metadata', 'namespace');
      return { ...typeOf(reference, assumedKind), namespace, name };
    });
  });
}

function typeOf(reference: Json, assumedKind: string): Pick<Mention, 'group' | 'kind'> {
  const kind = stringAt(reference, 'kind');
  if (kind === undefined) {
    const [assumed = '', ...group] = assumedKind.split('.');
    return { kind: assumed, group: group.join('.') };
  }
  const apiVersion = stringAt(reference, 'apiVersion');
  const group = stringAt(reference, 'apiGroup') ?? stringAt(reference, 'group');
  return { kind, group: apiVersion === undefined ? group : groupOf(apiVersion) };
}

function valuesAt(root: Json, steps: string[]): Json[] {
  let values = [root];
  for (const step of steps)
    values = values.flatMap((value) => (step === '*' ? listAt(value) : [child(value, step) ?? null]));
  return values;
}

function under(prefix: string, places: Places): Places {
  return Object.fromEntries(Object.entries(places).map(([place, kind]) => [`${prefix}.${place}`, kind]));
}
