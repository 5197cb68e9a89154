/** Codicons by kind. Kinds that do the same job share one. */
const kindsByIcon = {
  repo: ['Application', 'ApplicationSet', 'GitRepository', 'OCIRepository', 'HelmRepository'],
  layers: ['Kustomization'],
  compass: ['HelmRelease', 'Release', 'HelmChart'],
  rocket: ['Deployment', 'Rollout'],
  copy: ['ReplicaSet', 'ReplicationController'],
  'list-ordered': ['StatefulSet'],
  'server-process': ['DaemonSet'],
  'symbol-method': ['Pod'],
  play: ['Job'],
  watch: ['CronJob'],
  history: ['ControllerRevision'],
  'symbol-interface': ['Service'],
  plug: ['Endpoints', 'EndpointSlice'],
  globe: ['Ingress', 'IngressClass', 'Gateway', 'HTTPRoute', 'GRPCRoute', 'Route'],
  settings: ['ConfigMap'],
  key: ['Secret', 'SealedSecret', 'ExternalSecret'],
  verified: ['Certificate', 'CertificateRequest', 'CertificateSigningRequest'],
  database: ['PersistentVolumeClaim', 'PersistentVolume', 'StorageClass', 'VolumeSnapshot'],
  account: ['ServiceAccount'],
  law: ['Role', 'ClusterRole'],
  link: ['RoleBinding', 'ClusterRoleBinding'],
  shield: ['NetworkPolicy', 'PodDisruptionBudget'],
  graph: ['HorizontalPodAutoscaler', 'VerticalPodAutoscaler', 'ScaledObject'],
  dashboard: ['ResourceQuota', 'LimitRange'],
  'symbol-namespace': ['Namespace'],
  server: ['Node'],
  extensions: ['CustomResourceDefinition'],
  pulse: ['Lease', 'ServiceMonitor', 'PodMonitor', 'PrometheusRule'],
};

const icons = new Map(Object.entries(kindsByIcon).flatMap(([icon, kinds]) => kinds.map((kind) => [kind, icon])));
const setIcons = ['repo', 'layers', 'compass'];

/** Any kind of object can be the head of a set. */
export function iconIdOf(kind: string, isSet: boolean): string {
  const icon = icons.get(kind) ?? 'symbol-misc';
  return isSet && !setIcons.includes(icon) ? 'group-by-ref-type' : icon;
}
