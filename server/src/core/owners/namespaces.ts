import { groupKindOf, type ObjectId } from '../object';
import type { OwnerGraph } from './graph';
import type { OwnerNode } from './node';
import { tieOf } from './ties';

const permanent = ['default', 'kube-system', 'kube-public'];
const furniture = ['ServiceAccount/default', 'ConfigMap/kube-root-ca.crt'];

/** Kubernetes puts these in every namespace. */
export function isInEveryNamespace(id: ObjectId): boolean {
  return furniture.includes(`${groupKindOf(id)}/${id.name}`);
}

export function isNamespace(node: OwnerNode): boolean {
  return tieOf(node) === 'content';
}

/** The NamespaceLifecycle admission plugin refuses these, whoever asks. */
export function isPermanentNamespace(id: ObjectId): boolean {
  return groupKindOf(id) === 'Namespace' && permanent.includes(id.name);
}

export function isUndeletable(node: OwnerNode): boolean {
  return isPermanentNamespace(node) && !node.terminatingSince;
}

/** A Namespace is emptied as far as possible, but stays until every API group has said which kinds it has. */
export function groupsAwaitedBy(graph: OwnerGraph, node: OwnerNode): readonly string[] {
  return graph.unavailableGroups.length > 0 && isNamespace(node) ? graph.unavailableGroups : [];
}
