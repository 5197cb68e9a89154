import { groupBy } from '../maps';
import { groupKindOf, groupOf } from '../object';
import type { OwnerGraph } from './graph';
import { hasFinalizer, type OwnerNode } from './node';

/** How objects can hang on another without an ownerReference, by the kind of that other. */
const tieKinds = new Map<string, Tie>([
  ['Namespace', 'content'],
  ['CustomResourceDefinition.apiextensions.k8s.io', 'instance'],
  ['Service', 'endpoints'],
  ['ServiceAccount', 'token'],
  ['PersistentVolumeClaim', 'mount'],
  ['PersistentVolume', 'binding'],
]);

export type Tie = 'content' | 'instance' | 'endpoints' | 'token' | 'mount' | 'binding';

export function tieOf(node: OwnerNode): Tie | undefined {
  return tieKinds.get(groupKindOf(node));
}

/** What Kubernetes deletes along with an object, or waits for, though no ownerReference says so. */
export class Ties {
  private index?: Map<string, { node: OwnerNode }[]>;

  constructor(private readonly graph: OwnerGraph) {}

  /** Deleted as soon as `node` is Terminating. */
  contentsOf(node: OwnerNode): OwnerNode[] {
    return this.tied(node, 'content', 'instance');
  }

  /** Deleted once `node` is gone. */
  followersOf(node: OwnerNode): OwnerNode[] {
    return this.tied(node, 'endpoints', 'token');
  }

  /** Not deleted with `node`, which stays Terminating as long as they use it. */
  usersOf(node: OwnerNode): OwnerNode[] {
    const isProtected = ['pvc', 'pv'].some((kind) => hasFinalizer(node, `kubernetes.io/${kind}-protection`));
    return isProtected ? this.tied(node, 'mount', 'binding') : [];
  }

  private tied(node: OwnerNode, ...wanted: Tie[]): OwnerNode[] {
    const tie = tieOf(node);
    if (!tie || !wanted.includes(tie)) return [];
    this.index ??= groupBy(
      this.graph.nodes().flatMap((other) => keysOf(other).map((key) => ({ key, node: other }))),
      ({ key }) => key,
    );
    return this.index.get(key(tie, node.name, node.namespace))?.map((entry) => entry.node) ?? [];
  }
}

function keysOf({ apiVersion, kind, namespace, name, resource, tokenOf, status, isStandIn }: OwnerNode): string[] {
  if (isStandIn) return [];
  const keys = namespace ? [key('content', namespace)] : [];
  if (apiVersion !== 'v1') return [...keys, key('instance', `${resource.plural}.${groupOf(apiVersion)}`)];
  if (kind === 'Endpoints') keys.push(key('endpoints', name, namespace));
  if (tokenOf) keys.push(key('token', tokenOf, namespace));
  if (status?.volumeName) keys.push(key('binding', status.volumeName));
  // A Pod that was never scheduled does not protect its claims.
  if (status?.nodeName) keys.push(...(status.claims ?? []).map((claim) => key('mount', claim, namespace)));
  return keys;
}

function key(tie: Tie, name: string, namespace = ''): string {
  return `${tie}/${namespace}/${name}`;
}
