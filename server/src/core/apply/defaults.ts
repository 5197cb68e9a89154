import { dig, isEmpty, type Json, type JsonObject, stringAt } from '../json';

/** A value, or how to derive one from the struct; none where the field then stays unset. */
export type Default = Json | ((struct: JsonObject) => Json | undefined);

const when = (field: string, value: Json, result: Json): Default => {
  return (struct) => (struct[field] === value ? result : undefined);
};

const container = {
  imagePullPolicy: ({ image }: JsonObject): string => pullPolicyOf(image),
  terminationMessagePath: '/dev/termination-log',
  terminationMessagePolicy: 'File',
};
const fileMode = { defaultMode: 0o644 };
const rbd = { pool: 'rbd', user: 'admin', keyring: '/etc/ceph/keyring' };
const scaleIo = { storageMode: 'ThinProvisioned', fsType: 'xfs' };
const rollingUpdate = { type: 'RollingUpdate', rollingUpdate: when('type', 'RollingUpdate', {}) };
const matching = { matchPolicy: 'Equivalent', namespaceSelector: {}, objectSelector: {} };
const webhook = { ...matching, failurePolicy: 'Fail', timeoutSeconds: 10 };
const rbacGroup = 'rbac.authorization.k8s.io';
const doubling = { type: 'Percent', value: 100, periodSeconds: 15 };
const templateLabels = (object: JsonObject): Json | undefined => dig(object, 'spec', 'template', 'metadata', 'labels');

/**
 * The defaults of built-in kinds, which OpenAPI mostly lacks: by type, then by field, applied in the order written.
 * A type's defaults hold wherever it is used. A dotted field is for a default that holds only under this type.
 */
export const defaults: Readonly<Record<string, Readonly<Record<string, Default>>>> = {
  'core.v1.Pod': { 'spec.enableServiceLinks': true },
  'core.v1.PodSpec': {
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    securityContext: {},
    terminationGracePeriodSeconds: 30,
    serviceAccountName: ({ serviceAccount }) => serviceAccount,
  },
  'core.v1.Container': container,
  'core.v1.EphemeralContainer': container,
  'core.v1.ContainerPort': { protocol: 'TCP' },
  'core.v1.Probe': { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 },
  'core.v1.HTTPGetAction': { path: '/', scheme: 'HTTP' },
  'core.v1.GRPCAction': { service: '' },
  'core.v1.ObjectFieldSelector': { apiVersion: 'v1' },
  'core.v1.FileKeySelector': { optional: false },

  'core.v1.Volume': { emptyDir: (volume) => (Object.keys(volume).every((key) => key === 'name') ? {} : undefined) },
  'core.v1.ConfigMapVolumeSource': fileMode,
  'core.v1.SecretVolumeSource': fileMode,
  'core.v1.DownwardAPIVolumeSource': fileMode,
  'core.v1.ProjectedVolumeSource': fileMode,
  'core.v1.ServiceAccountTokenProjection': { expirationSeconds: 3600 },
  'core.v1.HostPathVolumeSource': { type: '' },
  'core.v1.ImageVolumeSource': { pullPolicy: ({ reference }) => pullPolicyOf(reference) },
  'core.v1.AzureDiskVolumeSource': { cachingMode: 'ReadWrite', fsType: 'ext4', kind: 'Shared', readOnly: false },
  'core.v1.ISCSIVolumeSource': { iscsiInterface: 'default' },
  'core.v1.ISCSIPersistentVolumeSource': { iscsiInterface: 'default' },
  'core.v1.RBDVolumeSource': rbd,
  'core.v1.RBDPersistentVolumeSource': rbd,
  'core.v1.ScaleIOVolumeSource': scaleIo,
  'core.v1.ScaleIOPersistentVolumeSource': scaleIo,
  'core.v1.PersistentVolumeSpec': { persistentVolumeReclaimPolicy: 'Retain', volumeMode: 'Filesystem' },
  'core.v1.PersistentVolumeClaim': { apiVersion: 'v1', kind: 'PersistentVolumeClaim', 'status.phase': 'Pending' },
  'core.v1.PersistentVolumeClaimSpec': { volumeMode: 'Filesystem' },

  'core.v1.ServiceSpec': {
    type: 'ClusterIP',
    sessionAffinity: 'None',
    sessionAffinityConfig: when('sessionAffinity', 'ClientIP', {}),
    externalTrafficPolicy: (spec) => (isReachableFromOutside(spec) ? 'Cluster' : undefined),
    internalTrafficPolicy: ({ type }) => (type === 'ExternalName' ? undefined : 'Cluster'),
    allocateLoadBalancerNodePorts: when('type', 'LoadBalancer', true),
  },
  'core.v1.ServicePort': { protocol: 'TCP' },
  'core.v1.SessionAffinityConfig': { clientIP: {} },
  'core.v1.ClientIPConfig': { timeoutSeconds: 10800 },
  'core.v1.EndpointPort': { protocol: 'TCP' },
  'core.v1.Secret': { type: 'Opaque' },
  'core.v1.ReplicationController': {
    'metadata.labels': templateLabels,
    'spec.selector': templateLabels,
    'spec.replicas': 1,
  },

  'apps.v1.DeploymentSpec': { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 },
  'apps.v1.DeploymentStrategy': rollingUpdate,
  'apps.v1.RollingUpdateDeployment': { maxUnavailable: '25%', maxSurge: '25%' },
  'apps.v1.ReplicaSetSpec': { replicas: 1 },
  'apps.v1.DaemonSetSpec': { revisionHistoryLimit: 10 },
  'apps.v1.DaemonSetUpdateStrategy': {
    ...rollingUpdate,
    'rollingUpdate.maxUnavailable': ({ type }) => (type === 'RollingUpdate' ? 1 : 0),
    'rollingUpdate.maxSurge': 0,
  },
  'apps.v1.StatefulSetSpec': {
    replicas: 1,
    revisionHistoryLimit: 10,
    podManagementPolicy: 'OrderedReady',
    persistentVolumeClaimRetentionPolicy: {},
  },
  'apps.v1.StatefulSetUpdateStrategy': { rollingUpdate: ({ type }) => (type ? undefined : {}), type: 'RollingUpdate' },
  'apps.v1.RollingUpdateStatefulSetStrategy': { partition: 0 },
  'apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy': { whenDeleted: 'Retain', whenScaled: 'Retain' },
  'apps.v1.StatefulSetOrdinals': { start: 0 },

  'batch.v1.Job': {
    'metadata.labels': templateLabels,
    'spec.completions': (job) => (dig(job, 'spec', 'parallelism') === undefined ? 1 : undefined),
    'spec.parallelism': 1,
    'spec.backoffLimit': (job) => (dig(job, 'spec', 'backoffLimitPerIndex') === undefined ? 6 : 2 ** 31 - 1),
    'spec.completionMode': 'NonIndexed',
    'spec.suspend': false,
    'spec.manualSelector': false,
    'spec.podReplacementPolicy': (job) => (dig(job, 'spec', 'podFailurePolicy') ? 'Failed' : 'TerminatingOrFailed'),
  },
  'batch.v1.PodFailurePolicyOnPodConditionsPattern': { status: 'True' },
  'batch.v1.CronJobSpec': {
    concurrencyPolicy: 'Allow',
    suspend: false,
    successfulJobsHistoryLimit: 3,
    failedJobsHistoryLimit: 1,
  },

  'autoscaling.v1.HorizontalPodAutoscalerSpec': { minReplicas: 1, targetCPUUtilizationPercentage: 80 },
  'autoscaling.v2.HorizontalPodAutoscalerSpec': {
    minReplicas: 1,
    metrics: [{ type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } } }],
  },
  'autoscaling.v2.HorizontalPodAutoscalerBehavior': {
    scaleUp: {},
    'scaleUp.stabilizationWindowSeconds': 0,
    'scaleUp.policies': [{ type: 'Pods', value: 4, periodSeconds: 15 }, doubling],
    scaleDown: {},
    'scaleDown.policies': [doubling],
  },
  'autoscaling.v2.HPAScalingRules': { selectPolicy: 'Max' },

  'networking.v1.NetworkPolicySpec': { policyTypes: ({ egress }) => (egress ? ['Ingress', 'Egress'] : ['Ingress']) },
  'networking.v1.NetworkPolicyPort': { protocol: 'TCP' },
  'networking.v1.IngressClassParametersReference': { scope: 'Cluster' },
  'discovery.v1.EndpointPort': { name: '', protocol: 'TCP' },

  'storage.v1.StorageClass': { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate' },
  'storage.v1.CSIDriverSpec': {
    attachRequired: true,
    podInfoOnMount: false,
    storageCapacity: false,
    requiresRepublish: false,
    seLinuxMount: false,
    fsGroupPolicy: 'ReadWriteOnceWithFSType',
    volumeLifecycleModes: ['Persistent'],
  },
  'scheduling.v1.PriorityClass': { preemptionPolicy: 'PreemptLowerPriority' },

  'rbac.v1.RoleRef': { apiGroup: rbacGroup },
  'rbac.v1.Subject': { apiGroup: ({ kind }) => (kind === 'User' || kind === 'Group' ? rbacGroup : undefined) },

  'admissionregistration.v1.ValidatingWebhook': webhook,
  'admissionregistration.v1.MutatingWebhook': { ...webhook, reinvocationPolicy: 'Never' },
  'admissionregistration.v1.RuleWithOperations': { scope: '*' },
  'admissionregistration.v1.NamedRuleWithOperations': { scope: '*' },
  'admissionregistration.v1.ServiceReference': { port: 443 },
  'admissionregistration.v1.ValidatingAdmissionPolicySpec': { failurePolicy: 'Fail' },
  'admissionregistration.v1.MatchResources': matching,

  'apiextensions.v1.CustomResourceDefinitionSpec': { conversion: { strategy: 'None' } },
  'apiextensions.v1.CustomResourceDefinitionNames': {
    singular: (names) => stringAt(names, 'kind')?.toLowerCase(),
    listKind: (names) => `${stringAt(names, 'kind') ?? ''}List`,
  },
  'apiextensions.v1.ServiceReference': { port: 443 },
};

/** The kinds whose defaults are all above, those with none included. A test holds each against a real server. */
export const kindsWithKnownDefaults: Readonly<Record<string, readonly string[]>> = {
  v1: [
    ...['Pod', 'PodTemplate', 'ReplicationController', 'Service', 'Endpoints', 'ConfigMap', 'Secret', 'ServiceAccount'],
    ...['PersistentVolumeClaim', 'PersistentVolume', 'Namespace', 'ResourceQuota', 'LimitRange'],
  ],
  'apps/v1': ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'],
  'batch/v1': ['Job', 'CronJob'],
  'autoscaling/v1': ['HorizontalPodAutoscaler'],
  'autoscaling/v2': ['HorizontalPodAutoscaler'],
  'networking.k8s.io/v1': ['Ingress', 'IngressClass', 'NetworkPolicy'],
  'discovery.k8s.io/v1': ['EndpointSlice'],
  'policy/v1': ['PodDisruptionBudget'],
  'storage.k8s.io/v1': ['StorageClass', 'CSIDriver'],
  'scheduling.k8s.io/v1': ['PriorityClass'],
  'rbac.authorization.k8s.io/v1': ['Role', 'ClusterRole', 'RoleBinding', 'ClusterRoleBinding'],
  'admissionregistration.k8s.io/v1': [
    ...['ValidatingWebhookConfiguration', 'MutatingWebhookConfiguration'],
    ...['ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding'],
  ],
  'apiextensions.k8s.io/v1': ['CustomResourceDefinition'],
};

export function hasKnownDefaults({ apiVersion, kind }: { apiVersion: string; kind: string }): boolean {
  return Object.hasOwn(kindsWithKnownDefaults, apiVersion) && !!kindsWithKnownDefaults[apiVersion]?.includes(kind);
}

export function isReachableFromOutside(spec: JsonObject): boolean {
  const { type } = spec;
  return type === 'NodePort' || type === 'LoadBalancer' || (type === 'ClusterIP' && !isEmpty(spec.externalIPs));
}

/** `Always` for the tag `latest`, which is also what an image with neither tag nor digest means. */
function pullPolicyOf(image: Json | undefined): string {
  const [reference = '', digest] = (stringAt(image) ?? '').split('@');
  const lastSegment = reference.slice(reference.lastIndexOf('/') + 1);
  const [repository = '', tag = digest === undefined ? 'latest' : ''] = lastSegment.split(':');
  const isWellFormed = /^[a-z0-9][a-z0-9._-]*$/.test(repository);
  return isWellFormed && tag === 'latest' ? 'Always' : 'IfNotPresent';
}
