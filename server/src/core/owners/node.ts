import { ownersOf } from '../fields/managers';
import { fieldPath, valueStep } from '../fields/path';
import { child, type Json, listAt, stringAt } from '../json';
import { annotationOf, idOf, type KubeObject, type ObjectId, type OwnerReference } from '../object';
import type { Resource } from '../resource';
import type { Holdings } from '../sets/holdings';
import { listOf } from '../text/phrases';
import { type Marked, markedOf } from './marked';
import type { Status } from './status';

export interface Finalizer {
  name: string;
  /** Who set it, according to managedFields. */
  managers: string[];
  /** It is in a Namespace's spec, where managedFields do not tell who added an item. */
  inSpec?: boolean;
}

/** The little that the owner graph keeps of an object. */
export interface OwnerNode extends ObjectId, Marked {
  uid: string;
  resource: Resource;
  resourceVersion: string;
  created?: string;
  terminatingSince?: string;
  references: readonly OwnerReference[];
  finalizers: readonly Finalizer[];
  /** For a token Secret, the name of its ServiceAccount. */
  tokenOf?: string;
  /** Lists carry only metadata, so this is read afterwards, where it matters. */
  status?: Status;
  /** For the head of a set, read afterwards too. */
  holdings?: Holdings;
  /** Set once its members have been searched for: those on its list that could not be read. */
  unreadMembers?: readonly ObjectId[];
  /** It is no object of the cluster, but stands for a set. */
  isStandIn?: boolean;
}

export function nodeOf(object: KubeObject, resource: Resource): OwnerNode {
  const { apiVersion, kind, namespace, name } = idOf(object);
  const metadata = (key: string) => stringAt(object, 'metadata', key);
  return {
    apiVersion,
    kind,
    namespace,
    name,
    // A snapshot that was edited by hand can lack uids.
    uid: metadata('uid') ?? `${kind}/${namespace ?? ''}/${name}`,
    resource,
    resourceVersion: metadata('resourceVersion') ?? '',
    created: metadata('creationTimestamp'),
    terminatingSince: metadata('deletionTimestamp'),
    references: referencesOf(object),
    finalizers: finalizersOf(object),
    tokenOf: kind === 'Secret' ? annotationOf(object, 'kubernetes.io/service-account.name') : undefined,
    ...markedOf(object),
  };
}

/** As much of the object as a tool's rules for its members read. */
export function markedObjectOf({ apiVersion, kind, namespace, name, marks, references }: OwnerNode): KubeObject {
  const metadata = { ...marks, name, ...(namespace && { namespace }), ownerReferences: [...references] };
  return { apiVersion, kind, metadata };
}

/** One item of ownerReferences. What it lacks is the empty string. */
export function readReference(item: Json | undefined): OwnerReference {
  return {
    apiVersion: stringAt(item, 'apiVersion') ?? '',
    kind: stringAt(item, 'kind') ?? '',
    name: stringAt(item, 'name') ?? '',
    uid: stringAt(item, 'uid') ?? '',
    controller: child(item, 'controller') === true,
    blockOwnerDeletion: child(item, 'blockOwnerDeletion') === true,
  };
}

/** A half-typed reference is not worth a request. */
export function isComplete({ apiVersion, kind, name }: OwnerReference): boolean {
  return apiVersion !== '' && kind !== '' && name !== '';
}

export function referencesOf(object: KubeObject | undefined): OwnerReference[] {
  return listAt(object, 'metadata', 'ownerReferences').map(readReference);
}

/** `Deployment/web`. */
export function titleOf({ kind, name }: Pick<ObjectId, 'kind' | 'name'>): string {
  return `${kind}/${name}`;
}

/** "Pod/a, Pod/b and 3 more". */
export function titlesOf(objects: readonly Pick<ObjectId, 'kind' | 'name'>[], most = 2): string {
  return listOf(objects.map(titleOf), most);
}

export function objectIdOf({ apiVersion, kind, namespace, name }: ObjectId): ObjectId {
  return { apiVersion, kind, ...(namespace ? { namespace } : {}), name };
}

export function byKindAndName(a: ObjectId, b: ObjectId): number {
  const order = (x = '', y = '') => (x < y ? -1 : Number(x > y));
  return order(a.kind, b.kind) || order(a.name, b.name) || order(a.namespace, b.namespace);
}

export function hasFinalizer(node: OwnerNode, name: string): boolean {
  return node.finalizers.some((finalizer) => finalizer.name === name);
}

function finalizersOf(object: KubeObject): Finalizer[] {
  return listAt(object, 'metadata', 'finalizers')
    .filter((name) => typeof name === 'string')
    .map((name) => {
      const owners = ownersOf(object, [...fieldPath('metadata', 'finalizers'), valueStep(name)]);
      return { name, managers: [...new Set(owners.map((owner) => owner.name))] };
    });
}
