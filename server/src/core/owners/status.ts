import { dig, type Json, listAt, mapAt, type Pointer, stringAt } from '../json';
import { groupKindOf, groupOf, type KubeObject } from '../object';
import type { Resource } from '../resource';

export interface Readiness {
  /** "2/3 ready", "CrashLoopBackOff". */
  text: string;
  ready: boolean;
}

/** What the tree and the deletion preview need from beyond an object's metadata. */
export interface Status {
  readiness?: Readiness;
  /** It neither has nor wants Pods, or has run to its end. */
  idle?: boolean;
  /** For a Pod. */
  nodeName?: string;
  claims?: string[];
  /** Its deletion lasts until its kubelet confirms it. */
  needsKubelet?: boolean;
  /** For a Node: its kubelet does not answer, and nothing removes its Pods in the kubelet's place. */
  strandsPods?: boolean;
  /** For a StatefulSet that has claims: the templates' names, its Pods' numbers, and whether the claims go with it. */
  claimTemplates?: string[];
  ordinals?: number[];
  deletesClaims?: boolean;
  /** For a claim, its volume and how large that is. */
  volumeName?: string;
  size?: string;
  /** For a volume. */
  reclaimPolicy?: string;
  /** For a Namespace, the messages of the conditions that are true. */
  conditions?: string[];
  /** For a Namespace, its spec.finalizers other than the namespace controller's own. */
  specFinalizers?: string[];
  /** For a Service: Kubernetes keeps its Endpoints. */
  selectsPods?: boolean;
}

const mostOrdinals = 1000;

const readers = new Map<string, (object: KubeObject) => Status>([
  ['Pod', readPod],
  ['Deployment.apps', readReplicas],
  ['ReplicaSet.apps', readReplicas],
  ['StatefulSet.apps', readStatefulSet],
  ['ReplicationController', readReplicas],
  ['DaemonSet.apps', readDaemonSet],
  ['Job.batch', readJob],
  ['PersistentVolumeClaim', readClaim],
  ['PersistentVolume', readVolume],
  ['Namespace', readNamespace],
  ['Node', readNode],
]);

export function isBuiltIn({ apiVersion }: Pick<Resource, 'apiVersion'>): boolean {
  const group = groupOf(apiVersion);
  return !group.includes('.') || group.endsWith('.k8s.io');
}

/** Whether reading such an object in full adds anything to a tree. Never true of a Secret. */
export function hasStatus(resource: Resource): boolean {
  return readers.has(groupKindOf(resource)) || !isBuiltIn(resource);
}

export function statusOf(object: KubeObject): Status {
  if (groupKindOf(object) === 'Service') return readService(object);
  return (readers.get(groupKindOf(object)) ?? readReadyCondition)(object);
}

function readPod(pod: KubeObject): Status {
  const phase = stringAt(pod, 'status', 'phase');
  const [trouble] = stringsIn(listAt(pod, 'status', 'containerStatuses'), 'state', 'waiting', 'reason');
  const ready = conditionOf(pod, 'Ready') === 'True' || phase === 'Succeeded';
  const text = trouble ?? (phase === 'Running' && !ready ? 'Running, not ready' : phase);
  const idle = phase === 'Succeeded' || phase === 'Failed';
  const nodeName = stringAt(pod, 'spec', 'nodeName');
  const grace = dig(pod, 'metadata', 'deletionGracePeriodSeconds') ?? dig(pod, 'spec', 'terminationGracePeriodSeconds');
  return {
    readiness: text === undefined ? undefined : { text, ready },
    idle,
    nodeName,
    needsKubelet: nodeName !== undefined && !idle && grace !== 0,
    claims: stringsIn(listAt(pod, 'spec', 'volumes'), 'persistentVolumeClaim', 'claimName'),
  };
}

function readReplicas(object: KubeObject): Status {
  const wanted = countAt(object, 'spec', 'replicas');
  const idle = wanted === 0 && countAt(object, 'status', 'replicas') === 0;
  return { readiness: ratio(countAt(object, 'status', 'readyReplicas'), wanted), idle };
}

function readStatefulSet(set: KubeObject): Status {
  const claimTemplates = stringsIn(listAt(set, 'spec', 'volumeClaimTemplates'), 'metadata', 'name');
  if (claimTemplates.length === 0) return readReplicas(set);
  const [start, length] = [countAt(set, 'spec', 'ordinals', 'start'), countAt(set, 'spec', 'replicas')];
  return {
    ...readReplicas(set),
    claimTemplates,
    ordinals: Array.from({ length: Math.min(length, mostOrdinals) }, (_, index) => start + index),
    deletesClaims: stringAt(set, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted') === 'Delete',
  };
}

function readNode(node: KubeObject): Status {
  const isOutOfService = stringsIn(listAt(node, 'spec', 'taints'), 'key').includes('node.kubernetes.io/out-of-service');
  return { ...readReadyCondition(node), strandsPods: conditionOf(node, 'Ready') !== 'True' && !isOutOfService };
}

function readDaemonSet({ status }: KubeObject): Status {
  return { readiness: ratio(countAt(status, 'numberReady'), countAt(status, 'desiredNumberScheduled')) };
}

function readJob(job: KubeObject): Status {
  const state = ['Complete', 'Failed', 'Suspended'].find((type) => conditionOf(job, type) === 'True');
  return { readiness: { text: state ?? 'Running', ready: state !== 'Failed' }, idle: state !== undefined };
}

function readClaim(claim: KubeObject): Status {
  const size =
    stringAt(claim, 'status', 'capacity', 'storage') ?? stringAt(claim, 'spec', 'resources', 'requests', 'storage');
  return { readiness: phaseOf(claim, 'Bound'), volumeName: stringAt(claim, 'spec', 'volumeName'), size };
}

function readVolume(volume: KubeObject): Status {
  const reclaimPolicy = stringAt(volume, 'spec', 'persistentVolumeReclaimPolicy');
  return { readiness: phaseOf(volume, 'Bound', 'Available'), reclaimPolicy };
}

function readNamespace(namespace: KubeObject): Status {
  const active = listAt(namespace, 'status', 'conditions').filter((item) => stringAt(item, 'status') === 'True');
  return {
    conditions: active.map((item) => `${stringAt(item, 'type') ?? ''}: ${stringAt(item, 'message') ?? ''}`),
    specFinalizers: stringsIn(listAt(namespace, 'spec', 'finalizers')).filter((name) => name !== 'kubernetes'),
  };
}

function readService(service: KubeObject): Status {
  const hasSelector = Object.keys(mapAt(service, 'spec', 'selector')).length > 0;
  return { selectsPods: hasSelector && stringAt(service, 'spec', 'type') !== 'ExternalName' };
}

function readReadyCondition(object: KubeObject): Status {
  const state = conditionOf(object, 'Ready');
  return state ? { readiness: { text: state === 'True' ? 'Ready' : 'Not ready', ready: state === 'True' } } : {};
}

function conditionOf(object: KubeObject, type: string): string | undefined {
  const condition = listAt(object, 'status', 'conditions').find((item) => stringAt(item, 'type') === type);
  return stringAt(condition, 'status');
}

function phaseOf(object: KubeObject, ...good: string[]): Readiness | undefined {
  const phase = stringAt(object, 'status', 'phase');
  return phase === undefined ? undefined : { text: phase, ready: good.includes(phase) };
}

function ratio(ready: number, wanted: number): Readiness {
  return { text: `${ready}/${wanted} ready`, ready: ready >= wanted };
}

function countAt(value: Json | undefined, ...pointer: Pointer): number {
  const count = dig(value, ...pointer);
  return typeof count === 'number' ? count : 0;
}

function stringsIn(items: Json[], ...pointer: Pointer): string[] {
  return items.flatMap((item) => stringAt(item, ...pointer) ?? []);
}
