import { groupKindOf, type KubeObject, type ObjectId } from '../object';
import { objectsNaming } from '../sets/mentions';
import { destiniesOf, isLost } from './fates';
import type { OwnerGraph } from './graph';
import { isInEveryNamespace } from './namespaces';
import { byKindAndName, objectIdOf, type OwnerNode } from './node';
import type { Policy } from './policy';
import { statusOf } from './status';
import { tieOf, Ties } from './ties';
import type { Coverage } from './unsearched';
import { reachable } from './walk';

/** What the deletion of one object does to others. */
export interface Fallout extends Coverage {
  /** What goes with it. */
  dependents: ObjectId[];
  /** The stored data in it, or in what goes with it. */
  data: StoredData[];
  /** What uses it now and is not deleted. A Pod is named by the workload that controls it. */
  users: ObjectId[];
  /** Why nothing could be searched at all, in sentences. */
  failure?: string;
}

export type StoredData =
  /** `volume` is what becomes of the claim's volume, where that is known. */
  | { type: 'claim'; holder: ObjectId; size?: string; volume?: 'deleted' | 'retained' | 'unbound' }
  /** Those of a Namespace, or of a CRD. */
  | { type: 'contents' | 'instances'; holder: ObjectId; count: number };

export interface Target {
  node: OwnerNode;
  cascade: Policy;
}

export function isClaim(id: Pick<ObjectId, 'apiVersion' | 'kind'>): boolean {
  return groupKindOf(id) === 'PersistentVolumeClaim';
}

export function noFallout(coverage: Coverage): Fallout {
  return { dependents: [], data: [], users: [], ...coverage };
}

/** For objects that are deleted together, by uid. `pods` are the whole live Pods that may use them. */
export function falloutsOf(
  graph: OwnerGraph,
  targets: readonly Target[],
  pods: readonly KubeObject[],
  coverage: Coverage,
): Map<string, Fallout> {
  const ties = new Ties(graph);
  const losses = targets.map((target) => ({ node: target.node, lost: lostWith(graph, target) }));
  const allLost = new Set(losses.flatMap(({ lost }) => lost));
  const runningPods = pods.filter((pod) => !statusOf(pod).idle);

  const usersOf = (node: OwnerNode): ObjectId[] => {
    const naming = objectsNaming(node, runningPods).flatMap(({ metadata }) => graph.get(metadata.uid ?? '') ?? []);
    const staying = [...naming, ...ties.usersOf(node)].filter((user) => !allLost.has(user));
    const workloads = new Set(staying.map((user) => (user.kind === 'Pod' ? topControllerOf(graph, user) : user)));
    return [...workloads].map(objectIdOf).sort(byKindAndName);
  };

  return new Map(
    losses.map(({ node, lost }) => [
      node.uid,
      {
        dependents: lost.filter((other) => other !== node && !isInEveryNamespace(other)).map(objectIdOf),
        data: lost.flatMap((holder) => dataIn(graph, ties, holder) ?? []),
        users: usersOf(node),
        ...coverage,
      },
    ]),
  );
}

/** The target first. */
function lostWith(graph: OwnerGraph, { node, cascade }: Target): OwnerNode[] {
  return destiniesOf(graph, node, cascade)
    .filter(isLost)
    .map((destiny) => destiny.node);
}

function dataIn(graph: OwnerGraph, ties: Ties, node: OwnerNode): StoredData | undefined {
  const holder = objectIdOf(node);
  if (isClaim(node)) return { type: 'claim', holder, size: node.status?.size, volume: fateOfVolume(graph, node) };
  const count = ties.contentsOf(node).filter((content) => !isInEveryNamespace(content)).length;
  return count > 0 ? { type: tieOf(node) === 'content' ? 'contents' : 'instances', holder, count } : undefined;
}

function fateOfVolume(graph: OwnerGraph, { status }: OwnerNode): 'deleted' | 'retained' | 'unbound' | undefined {
  if (!status) return undefined;
  if (!status.volumeName) return 'unbound';
  const volume = graph.nodes().find((node) => node.name === status.volumeName && tieOf(node) === 'binding');
  const policy = volume?.status?.reclaimPolicy;
  if (policy === undefined) return undefined;
  return policy === 'Retain' ? 'retained' : 'deleted';
}

function topControllerOf(graph: OwnerGraph, node: OwnerNode): OwnerNode {
  const controllersOf = (dependent: OwnerNode): OwnerNode[] =>
    graph.linksUp(dependent).flatMap(({ reference, owner }) => (reference.controller && owner ? [owner] : []));
  return [...reachable([node], controllersOf)].at(-1) ?? node;
}
