import type { ObjectId } from '../object';

/** `minor` is the first version of Kubernetes 1 that does not serve them. */
type Row = [apiVersions: string, kinds: string, minor: number, successor?: string];

const rows: readonly Row[] = [
  ['extensions/v1beta1 apps/v1beta1 apps/v1beta2', 'Deployment DaemonSet ReplicaSet StatefulSet', 16, 'apps/v1'],
  ['extensions/v1beta1', 'NetworkPolicy', 16, 'networking.k8s.io/v1'],
  ['extensions/v1beta1', 'PodSecurityPolicy', 16],
  ['batch/v2alpha1', 'CronJob', 21, 'batch/v1'],
  ['extensions/v1beta1 networking.k8s.io/v1beta1', 'Ingress IngressClass', 22, 'networking.k8s.io/v1'],
  [
    'admissionregistration.k8s.io/v1beta1',
    'MutatingWebhookConfiguration ValidatingWebhookConfiguration',
    22,
    'admissionregistration.k8s.io/v1',
  ],
  ['apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', 22, 'apiextensions.k8s.io/v1'],
  ['apiregistration.k8s.io/v1beta1', 'APIService', 22, 'apiregistration.k8s.io/v1'],
  ['certificates.k8s.io/v1beta1', 'CertificateSigningRequest', 22, 'certificates.k8s.io/v1'],
  ['coordination.k8s.io/v1beta1', 'Lease', 22, 'coordination.k8s.io/v1'],
  [
    'rbac.authorization.k8s.io/v1beta1',
    'Role ClusterRole RoleBinding ClusterRoleBinding',
    22,
    'rbac.authorization.k8s.io/v1',
  ],
  ['scheduling.k8s.io/v1beta1', 'PriorityClass', 22, 'scheduling.k8s.io/v1'],
  ['storage.k8s.io/v1beta1', 'CSIDriver CSINode StorageClass VolumeAttachment', 22, 'storage.k8s.io/v1'],
  ['autoscaling/v2beta1', 'HorizontalPodAutoscaler', 25, 'autoscaling/v2'],
  ['batch/v1beta1', 'CronJob', 25, 'batch/v1'],
  ['discovery.k8s.io/v1beta1', 'EndpointSlice', 25, 'discovery.k8s.io/v1'],
  ['events.k8s.io/v1beta1', 'Event', 25, 'events.k8s.io/v1'],
  ['node.k8s.io/v1beta1', 'RuntimeClass', 25, 'node.k8s.io/v1'],
  ['policy/v1beta1', 'PodDisruptionBudget', 25, 'policy/v1'],
  ['policy/v1beta1', 'PodSecurityPolicy', 25],
  ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', 26, 'autoscaling/v2'],
  ['storage.k8s.io/v1beta1', 'CSIStorageCapacity', 27, 'storage.k8s.io/v1'],
  ...[26, 29, 32].map((minor, index): Row => [
    `flowcontrol.apiserver.k8s.io/v1beta${index + 1}`,
    'FlowSchema PriorityLevelConfiguration',
    minor,
    'flowcontrol.apiserver.k8s.io/v1',
  ]),
];

/** A snapshot does not say which version it is of, so only what the oldest supported one lacks is surely gone. */
const oldestSupported = 25;

/** Why a cluster that does not serve an object's API version refuses it, if Kubernetes has removed that version. */
export function removedVersionMessage(
  { apiVersion, kind }: Pick<ObjectId, 'apiVersion' | 'kind'>,
  isSnapshot: boolean,
): string | undefined {
  const row = rows.find(
    ([versions, kinds]) => versions.split(' ').includes(apiVersion) && kinds.split(' ').includes(kind),
  );
  if (!row || (isSnapshot && row[2] > oldestSupported)) return undefined;
  const [, , minor, successor] = row;
  const advice = successor ? `Use ${successor}, whose fields may differ.` : 'Pod Security admission takes its place.';
  return `The apply will be refused: Kubernetes 1.${minor} removed ${kind} from ${apiVersion}. ${advice}`;
}
