import { allFinalizers, awaitedByFinalizer, describeFinalizer, waitsForDependents } from './finalizers';
import { explainLink, type OwnerGraph, stopsCollection } from './graph';
import { isNamespace } from './namespaces';
import { type OwnerNode, titleOf } from './node';
import { Ties } from './ties';

/** Something at the bottom of a wait. */
export interface Hold {
  node: OwnerNode;
  reason: string;
}

/** Follows finalizers, blocking dependents, contents and users down to what really holds Terminating objects. */
export function holdsOf(graph: OwnerGraph, terminating: OwnerNode[], ties = new Ties(graph)): Hold[] {
  const holds: Hold[] = [];
  const waiterOf = new Map<OwnerNode, OwnerNode | undefined>(terminating.map((node) => [node, undefined]));
  const users = new Set<OwnerNode>();
  for (const [node, waiter] of waiterOf) {
    if (!node.terminatingSince) {
      holds.push({ node, reason: whyStillThere(graph, node, waiter ?? node, users.has(node)) });
      continue;
    }
    for (const user of ties.usersOf(node)) users.add(user);
    const awaited = [...blockersOf(graph, node), ...contentsInTurn(ties, node), ...ties.usersOf(node)];
    for (const next of awaited) if (!waiterOf.has(next)) waiterOf.set(next, node);
    for (const reason of ownReasons(node, awaited.length > 0)) holds.push({ node, reason });
  }
  if (holds.length > 0) return holds;
  const reason = 'waits for itself, through a cycle of blockOwnerDeletion references; one of them has to be removed';
  return [...waiterOf.keys()].slice(-1).map((node) => ({ node, reason }));
}

function blockersOf(graph: OwnerGraph, node: OwnerNode): OwnerNode[] {
  if (!waitsForDependents(node)) return [];
  return graph.linksDown(node).flatMap(({ dependent, reference }) => (reference.blockOwnerDeletion ? dependent : []));
}

/** Contents that are not Terminating yet are only waiting their turn behind those that are. */
function contentsInTurn(ties: Ties, node: OwnerNode): OwnerNode[] {
  const contents = ties.contentsOf(node);
  const terminating = contents.filter(({ terminatingSince }) => terminatingSince);
  return terminating.length > 0 ? terminating : contents;
}

function ownReasons(node: OwnerNode, waitsForOthers: boolean): string[] {
  const reasons = allFinalizers(node).flatMap((finalizer) => {
    const awaited = awaitedByFinalizer(finalizer);
    if (!awaited)
      return `finalizer ${describeFinalizer(finalizer)} has not been cleared; check that its controller is running, and read its logs`;
    return waitsForOthers ? [] : `finalizer ${finalizer.name} waits for ${awaited}; nothing that holds it up was found`;
  });
  reasons.push(...(node.status?.conditions ?? []));
  if (reasons.length > 0 || waitsForOthers) return reasons;
  if (isNamespace(node)) return ['waits for the namespace controller; nothing was found in it'];
  const host = node.status?.nodeName;
  return [
    host
      ? `waits for the kubelet on ${host} to stop it; check that node if this lasts`
      : 'waits for its grace period to end',
  ];
}

function whyStillThere(graph: OwnerGraph, node: OwnerNode, waiter: OwnerNode, isUser: boolean): string {
  if (isUser) return `still uses ${titleOf(waiter)}, and is not being deleted`;
  const stopper = graph.linksUp(node).find(stopsCollection);
  return stopper
    ? `blocks ${titleOf(waiter)} and is ${explainLink(stopper)}`
    : `has not been deleted yet; ${titleOf(waiter)} waits for it`;
}
