import { ageOf, countOf, listOf } from '../text/phrases';
import { headKindNamed, toolNamed } from '../tools/registry';
import type { Family } from './family';
import { allFinalizers } from './finalizers';
import { explainLink, type OwnerGraph } from './graph';
import { type Head, isHead, type Membership } from './memberships';
import { type OwnerNode, titlesOf } from './node';

export type Tone = 'plain' | 'guarded' | 'ready' | 'not-ready' | 'terminating' | 'broken';

/** A few words about an object, and how much they matter. */
export interface Mark {
  text: string;
  tone: Tone;
}

export function mark(text: string, tone: Tone = 'plain'): Mark {
  return { text, tone };
}

/** A narrow sidebar cuts off the end, so what is usual comes last. */
export function marksOf(node: OwnerNode, family: Family, now: number): Mark[] {
  const marks: Mark[] = [];
  const readiness = node.holdings?.readiness ?? node.status?.readiness;
  if (node.terminatingSince) marks.push(mark('Terminating', 'terminating'));
  else if (readiness) marks.push(mark(readiness.text, readiness.ready ? 'ready' : 'not-ready'));
  if (family.isInCycle(node)) marks.push(mark('in a cycle', 'broken'));
  for (const link of family.graph.linksUp(node))
    if (link.state !== 'valid') marks.push(mark(explainLink(link), link.state === 'unread' ? 'plain' : 'broken'));
  if (isHead(node)) marks.push(...headMarks(node, family));
  const age = ageOf(node.created, now);
  if (age) marks.push(mark(age));

  if (node.references.length > 1) marks.push(mark(`${node.references.length} owners`));
  const finalizers = allFinalizers(node).map(({ name }) => name);
  const noun = finalizers.length > 1 ? 'finalizers' : 'finalizer';
  if (finalizers.length > 0) marks.push(mark(`${noun} ${listOf(finalizers, 3)}`, 'guarded'));
  return marks;
}

/** What is amiss between a member and the set that it is drawn under. */
export function troublesOf({ head, member, terms }: Membership, graph: OwnerGraph): Mark[] {
  if (terms.hasLeft) return [mark('left the source', 'not-ready')];
  const claimants = graph.sets.claimsOn(member).flatMap((each) => (each.head.holdings.absence ? [] : each.head));
  const rivals = claimants.includes(head) ? claimants.filter((other) => other !== head) : [];
  return rivals.length > 0 ? [mark(`claimed twice: also in ${titlesOf(rivals)}`, 'broken')] : [];
}

/** "Helm release", or "ApplySet" for a parent. A declaration's own kind says it all. */
export function setNounOf({ headKind }: OwnerNode): string | undefined {
  const kind = headKind && headKindNamed(headKind);
  if (!kind || kind.form === 'declaration') return undefined;
  const { title, setNoun } = toolNamed(kind.tool);
  return kind.form === 'parent' ? setNoun : `${title} ${setNoun}`;
}

function headMarks(head: Head, family: Family): Mark[] {
  const { absence, facts } = head.holdings;
  const noun = setNounOf(head);
  const members = family.graph.sets.membersOf(head).filter(({ terms }) => !terms.isRecord);
  const shown = members.filter(({ member }) => family.members.has(member)).length;
  const listed = head.holdings.listed.length;
  const unread = head.unreadMembers?.length ?? 0;
  // Only a set that has been searched for has all its members in the graph.
  const total = head.unreadMembers ? members.length : Math.max(members.length, listed);
  const count = shown < total ? `${shown} of ${total} members` : countOf(shown, 'member');
  return [
    ...(absence ? [mark(absence.text, 'not-ready')] : []),
    ...(unread > 0 ? [mark(`${countOf(unread, 'member')} not read`, 'not-ready')] : []),
    ...(noun && noun !== head.kind ? [mark(noun)] : []),
    ...(absence ? [] : [mark(count)]),
    ...facts.map((fact) => mark(fact)),
  ];
}
