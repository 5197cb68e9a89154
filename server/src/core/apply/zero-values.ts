// Built-in objects pass through Go structs. OpenAPI does not say which zero values survive that; these tables do.
import { childShape, type MapShape, type Shape, traitsOf } from '../fields/shape';
import { isMap, type Json, type JsonObject } from '../json';

/** Fields by type name. */
export type FieldTable = Readonly<Record<string, readonly string[]>>;

/** Optional numbers and booleans whose zero is an absence, besides `readOnly`. For most it is a value. */
const dropsZero: FieldTable = {
  AWSElasticBlockStoreVolumeSource: ['partition'],
  Container: ['stdin', 'stdinOnce', 'tty'],
  ContainerPort: ['hostPort'],
  CustomResourceColumnDefinition: ['priority'],
  CustomResourceDefinitionSpec: ['preserveUnknownFields'],
  CustomResourceDefinitionVersion: ['deprecated'],
  DaemonSetSpec: ['minReadySeconds'],
  DeploymentSpec: ['minReadySeconds', 'paused'],
  EphemeralContainer: ['stdin', 'stdinOnce', 'tty'],
  GCEPersistentDiskVolumeSource: ['partition'],
  ISCSIPersistentVolumeSource: ['chapAuthDiscovery', 'chapAuthSession'],
  ISCSIVolumeSource: ['chapAuthDiscovery', 'chapAuthSession'],
  JSONSchemaProps: [
    'nullable',
    'uniqueItems',
    'exclusiveMinimum',
    'exclusiveMaximum',
    'x-kubernetes-int-or-string',
    'x-kubernetes-embedded-resource',
  ],
  NodeSpec: ['unschedulable'],
  ObjectMeta: ['generation'],
  PodSpec: ['hostIPC', 'hostNetwork', 'hostPID'],
  PriorityClass: ['globalDefault'],
  Probe: ['failureThreshold', 'initialDelaySeconds', 'periodSeconds', 'successThreshold', 'timeoutSeconds'],
  ReplicaSetSpec: ['minReadySeconds'],
  ReplicationControllerSpec: ['minReadySeconds'],
  ResourcePolicyRule: ['clusterScope'],
  ScaleIOPersistentVolumeSource: ['sslEnabled'],
  ScaleIOVolumeSource: ['sslEnabled'],
  ServiceBackendPort: ['number'],
  ServicePort: ['nodePort'],
  ServiceSpec: ['healthCheckNodePort', 'publishNotReadyAddresses'],
  StatefulSetSpec: ['minReadySeconds'],
};

/** Optional strings, and `readOnly` fields, whose zero is a value. For most it is an absence. */
const keepsEmpty: FieldTable = {
  AzureDiskVolumeSource: ['fsType', 'readOnly'],
  CSIVolumeSource: ['fsType', 'readOnly'],
  CustomResourceSubresourceScale: ['labelSelectorPath'],
  Endpoint: ['zone'],
  EndpointPort: ['appProtocol'],
  GRPCAction: ['service'],
  HostPathVolumeSource: ['type'],
  IngressSpec: ['ingressClassName'],
  ISCSIVolumeSource: ['initiatorName'],
  LeaseSpec: ['holderIdentity'],
  LocalVolumeSource: ['fsType'],
  PersistentVolumeClaimSpec: ['storageClassName', 'volumeAttributesClassName'],
  PodDNSConfigOption: ['value'],
  PodSpec: ['runtimeClassName'],
  SeccompProfile: ['localhostProfile'],
  ServiceReference: ['path'],
  StorageClass: ['reclaimPolicy'],
  TypedLocalObjectReference: ['apiGroup'],
  TypedObjectReference: ['apiGroup', 'namespace'],
};

/** Optional fields that are written even when unset, and as what. */
const alwaysWritten: Readonly<Record<string, JsonObject>> = {
  AzureFilePersistentVolumeSource: { secretNamespace: null },
  ClusterRole: { rules: null },
  EndpointSlice: { ports: null },
  ProjectedVolumeSource: { sources: null },
  ResourceFieldSelector: { divisor: '0' },
  Role: { rules: null },
  ServicePort: { targetPort: 0 },
  StatefulSetSpec: { serviceName: '' },
  TypedLocalObjectReference: { apiGroup: null },
  TypedObjectReference: { apiGroup: null },
};

/** A definition's name without its package: `Container`. */
export function typeName({ name = '' }: Shape): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

export function isListed(table: FieldTable, owner: Shape, field: string): boolean {
  return Object.hasOwn(table, typeName(owner)) && table[typeName(owner)]?.includes(field) === true;
}

/** Whether the server treats a field with this value as unset. */
export function isUnset(owner: MapShape, field: string, value: Json): boolean {
  const shape = owner.fields.get(field);
  if (value === null) return true;
  if (value === '') return shape?.kind === 'scalar' && shape.type === 'string' && !isListed(keepsEmpty, owner, field);
  if (value === 0 || value === false)
    return field === 'readOnly' ? !isListed(keepsEmpty, owner, field) : isListed(dropsZero, owner, field);
  if (Array.isArray(value)) return shape?.kind === 'list' && value.length === 0;
  return shape?.kind === 'map' && !isStruct(shape) && typeof value === 'object' && Object.keys(value).length === 0;
}

export function isStruct(shape: Shape): shape is MapShape {
  return shape.kind === 'map' && (shape.fields.size > 0 || shape.name !== undefined);
}

const zeroStructs = new WeakMap<object, JsonObject>();

/** What a value of this shape reads as when nothing was put in it. */
export function zeroValue(shape: Shape): Json {
  if (isStruct(shape)) return zeroStruct(shape);
  if (shape.kind !== 'scalar' || shape.format === 'date-time') return null;
  return { string: '', boolean: false, quantity: '0', integer: 0, number: 0, 'int-or-string': 0 }[shape.type];
}

export function zeroStruct(shape: MapShape): JsonObject {
  let zero = zeroStructs.get(shape.fields);
  if (zero) return zero;
  zeroStructs.set(shape.fields, (zero = {}));
  for (const [name, field] of shape.fields) {
    const isInline = field.kind === 'map' && field.default !== undefined;
    if (isInline) zero[name] = zeroValue(field);
    else if (shape.required.includes(name)) zero[name] = field.kind === 'scalar' ? zeroValue(field) : null;
  }
  return Object.assign(zero, alwaysWritten[typeName(shape)]);
}

/** What the server compares a new object with. */
export function emptyObject(shape: Shape): JsonObject {
  return shape.kind === 'map' && !traitsOf(shape).custom ? zeroStruct(shape) : {};
}

/** A value that has been decoded into its Go type and encoded again, as far as that changes its scalars. */
export function withZerosAsInGo(value: Json, shape: Shape): Json {
  if (Array.isArray(value)) return value.map((item, index) => withZerosAsInGo(item, childShape(shape, index)));
  if (!isMap(value) || !isStruct(shape)) return value;
  const kept = Object.entries(value).filter(
    ([field, part]) => typeof part === 'object' || shape.required.includes(field) || !isUnset(shape, field, part),
  );
  const added = Object.entries(alwaysWritten[typeName(shape)] ?? {}).filter(([, zero]) => zero !== null);
  return Object.fromEntries([
    ...added,
    ...kept.map(([field, part]) => [field, withZerosAsInGo(part, childShape(shape, field))] as const),
  ]);
}
