import { listOf, truncate } from '../text/phrases';
import { allFinalizers, awaitedByFinalizer, describeFinalizer, waitsForDependents } from './finalizers';
import { explainLink, type OwnerGraph, stopsCollection } from './graph';
import { strandingIn } from './kubelets';
import { isNamespace } from './namespaces';
import { type Finalizer, type OwnerNode, titleOf } from './node';
import { tieOf, Ties } from './ties';
import { nameOfUnsearched } from './unsearched';

/** Something at the bottom of a wait. */
export interface Hold extends Answer {
  node: OwnerNode;
}

interface Answer {
  reason: string;
  /** The same in lines of a few words, the gist first. */
  brief: string[];
}

/** Follows finalizers, blocking dependents, members, contents and users down to what really holds Terminating objects. */
export function holdsOf(graph: OwnerGraph, terminating: OwnerNode[], ties = new Ties(graph)): Hold[] {
  const holds: Hold[] = [];
  const waiterOf = new Map<OwnerNode, OwnerNode | undefined>(terminating.map((node) => [node, undefined]));
  const users = new Set<OwnerNode>();
  const strandedOn = strandingIn(graph);
  for (const [node, waiter] of waiterOf) {
    if (!node.terminatingSince) {
      holds.push({ node, ...whyStillThere(graph, node, waiter ?? node, users.has(node)) });
      continue;
    }
    for (const user of ties.usersOf(node)) users.add(user);
    const awaited = [
      ...blockersOf(graph, node),
      ...membersInTurn(graph, node),
      ...contentsInTurn(ties, node),
      ...ties.usersOf(node),
    ];
    for (const next of awaited) if (!waiterOf.has(next)) waiterOf.set(next, node);
    for (const answer of ownAnswers(graph, node, awaited.length > 0, strandedOn(node))) holds.push({ node, ...answer });
  }
  if (holds.length > 0) return holds;
  const reason = 'waits for itself, through a cycle of blockOwnerDeletion references; one of them has to be removed';
  const brief = ['waits for itself', 'through blockOwnerDeletion'];
  return [...waiterOf.keys()].slice(-1).map((node) => ({ node, reason, brief }));
}

function blockersOf(graph: OwnerGraph, node: OwnerNode): OwnerNode[] {
  if (!waitsForDependents(node)) return [];
  return graph.linksDown(node).flatMap(({ dependent, reference }) => (reference.blockOwnerDeletion ? dependent : []));
}

function membersInTurn(graph: OwnerGraph, head: OwnerNode): OwnerNode[] {
  const awaited = graph.sets.membersOf(head).filter(({ member, terms }) => terms.holdsUp && member.terminatingSince);
  return awaited.map(({ member }) => member).filter((member) => member !== head);
}

/** Contents that are not Terminating yet are only waiting their turn behind those that are. */
function contentsInTurn(ties: Ties, node: OwnerNode): OwnerNode[] {
  const contents = ties.contentsOf(node);
  const terminating = contents.filter(({ terminatingSince }) => terminatingSince);
  return terminating.length > 0 ? terminating : contents;
}

function ownAnswers(graph: OwnerGraph, node: OwnerNode, waitsForOthers: boolean, downNode?: string): Answer[] {
  const ofSet = setAnswer(graph, node);
  const answers = allFinalizers(node).flatMap((finalizer) => {
    const awaited = awaitedByFinalizer(finalizer, node);
    if (!awaited) return uncleared(finalizer);
    return waitsForOthers || ofSet ? [] : unexplained(graph, node, finalizer.name, awaited);
  });
  if (ofSet) answers.push(ofSet);
  for (const reason of node.status?.conditions ?? []) answers.push({ reason, brief: reason.split(':', 1) });
  if (downNode)
    answers.push({
      reason: `waits for the kubelet on ${downNode}, and that Node is not ready`,
      brief: ['its Node is not ready', downNode],
    });
  if (isNamespace(node) && !waitsForOthers) {
    const waiting = { reason: 'waits for the namespace controller', brief: ['the namespace controller'] };
    const blind = unlistedAnswer(graph, node, waiting.reason);
    if (blind ?? answers.length === 0)
      answers.push(blind ?? { ...waiting, reason: `${waiting.reason}; nothing was found in it` });
  }
  if (answers.length > 0 || waitsForOthers) return answers;
  const host = node.status?.nodeName;
  if (!host) return [{ reason: 'waits for its grace period to end', brief: ['waits out its grace period'] }];
  const reason = `waits for the kubelet on ${host} to stop it; check that node if this lasts`;
  return [{ reason, brief: ['waits for its kubelet', host] }];
}

function setAnswer(graph: OwnerGraph, head: OwnerNode): Answer | undefined {
  const members = graph.sets.membersOf(head);
  if (members.some(({ member, terms }) => member === head && terms.holdsUp))
    return {
      reason: 'is a member of its own set, and so waits for itself',
      brief: ['waits for itself', 'as its own member'],
    };
  const error = head.holdings?.deletionError;
  if (error) return { reason: `its deletion fails: ${truncate(error, 300)}`, brief: ['its deletion fails'] };
  const approval = members.find(({ terms }) => terms.approval)?.terms.approval;
  return approval ? { reason: `waits until somebody ${approval}`, brief: ['waits for confirmation'] } : undefined;
}

function uncleared(finalizer: Finalizer): Answer {
  const { name, managers, inSpec } = finalizer;
  const origin = inSpec ? ' in its spec' : managers.length > 0 ? ` set by ${listOf(managers)}` : '';
  return {
    reason: `finalizer ${describeFinalizer(finalizer)} has not been cleared; check that its controller is running, and read its logs`,
    brief: [name, `a finalizer${origin}`],
  };
}

function unexplained(graph: OwnerGraph, node: OwnerNode, finalizer: string, awaited: string): Answer {
  const wait = `finalizer ${finalizer} waits for ${awaited}`;
  const nothing = { reason: `${wait}; nothing that holds it up was found`, brief: [finalizer, 'no cause was found'] };
  return unlistedAnswer(graph, node, wait) ?? nothing;
}

/** Not finding what holds an object proves nothing, if that may be of a kind that was not searched. */
function unlistedAnswer(graph: OwnerGraph, node: OwnerNode, wait: string): Answer | undefined {
  const tie = tieOf(node);
  const user = tie === 'mount' ? 'Pod' : tie === 'binding' ? 'PersistentVolumeClaim' : undefined;
  const names = graph.unsearched.map(nameOfUnsearched);
  const suspects = user && !waitsForDependents(node) ? names.filter((name) => name === user) : names;
  if (suspects.length === 0) return undefined;
  const usual = ['Pod', 'ReplicaSet', 'PersistentVolumeClaim', 'Secret'].filter((name) => suspects.includes(name));
  const kinds = [...new Set([...usual, ...suspects])];
  return {
    reason: `${wait}; what holds it may be of a kind that could not be listed: ${listOf(kinds, 5)}`,
    brief: ['unknown: you cannot list', listOf(kinds, 2)],
  };
}

function whyStillThere(graph: OwnerGraph, node: OwnerNode, waiter: OwnerNode, isUser: boolean): Answer {
  const title = titleOf(waiter);
  if (isUser) return { reason: `still uses ${title}, and is not being deleted`, brief: ['still uses it'] };
  const stopper = graph.linksUp(node).find(stopsCollection);
  return stopper
    ? { reason: `blocks ${title} and is ${explainLink(stopper)}`, brief: ['is never collected'] }
    : { reason: `has not been deleted yet; ${title} waits for it`, brief: ['is not deleted yet'] };
}
