import { listOf } from '../text/phrases';
import type { Collector, Course } from './collector';
import { describeFinalizer, foreignFinalizers } from './finalizers';
import { explainLink, stopsCollection } from './graph';
import { type OwnerNode, titleOf, titlesOf } from './node';
import { type Tie, tieOf } from './ties';

// Why an object meets its fate in a simulated deletion, in words.

export const staysWith = 'stays with';

const tiePhrases: Partial<Record<Tie, string>> = {
  content: 'is in',
  instance: 'is an instance of',
  endpoints: 'belongs to',
  token: 'is a token of',
};

/** Set where a set that is deleted leaves it alone. */
export function sparingOf(course: Course): { head: OwnerNode; why: string } | undefined {
  for (const { node, policy, teardown } of course.heads) {
    const why = policy && teardown?.termsOf(course)?.spared;
    if (why) return { head: node, why };
  }
  return undefined;
}

export function reasonFor(course: Course, { courses }: Collector): string {
  const { node, links, orphanedBy } = course;
  if (course.goneAt !== undefined) return reasonForGoing(course);
  if (course.policy) return reasonForWait(course);
  if (course.wasRefused) return 'the API server refuses to delete this namespace';

  const sparing = sparingOf(course);
  if (sparing) return `spared by ${titleOf(sparing.head)}: ${sparing.why}`;
  const stopper = links.find(stopsCollection);
  if (stopper) return explainLink(stopper);
  if (orphanedBy && links.length === 0) return `loses its reference to ${titleOf(orphanedBy)}`;
  if (links.length === 0) return 'what it belongs to stays';
  const owners = titlesOf(links.map(({ reference }) => reference));
  if (links.every(({ state }) => state === 'unread')) return `survives if ${owners} exists, which could not be checked`;
  const isAnother = links.length < node.references.length || links.some(({ owner }) => !owner || !courses.has(owner));
  return isAnother ? `survives through ${owners}` : `${staysWith} ${owners}`;
}

function reasonForGoing(course: Course): string {
  const { node, cause } = course;
  if (!cause) return node.terminatingSince ? 'is Terminating already' : 'has no owner left';
  const title = titleOf(cause.node);
  if (cause.as === 'member')
    return `${node.namedSets?.some(({ isRecord }) => isRecord) ? 'a record' : 'member'} of ${title}`;
  const tie = cause.as === 'tied' ? tieOf(cause.node) : undefined;
  const reason = tie ? `${tiePhrases[tie] ?? ''} ${title} (no ownerReference)` : `owned by ${title}`;
  const sparing = tie && sparingOf(course);
  return sparing ? `${reason}, although ${titleOf(sparing.head)} spares it` : reason;
}

function reasonForWait(course: Course): string {
  const { node, policy, blockers, awaited, awaitedGroups, strandedOn } = course;
  const reasons = foreignFinalizers(node).map(
    (finalizer) => `held until finalizer ${describeFinalizer(finalizer)} is cleared`,
  );
  if (policy === 'foreground')
    reasons.push(`waits for ${titlesOf([...blockers].map((blocker) => blocker.node))} (blockOwnerDeletion)`);
  const isInUse = tieOf(node) === 'mount' || tieOf(node) === 'binding';
  if (awaited.size > 0) reasons.push(`${isInUse ? 'in use by' : 'waits for'} ${titlesOf([...awaited])}`);
  if (awaitedGroups.length > 0)
    reasons.push(`held while discovery of ${listOf(awaitedGroups)} fails (NamespaceDeletionDiscoveryFailure)`);
  if (strandedOn) reasons.push(`its Node, ${strandedOn}, is not ready, and only the kubelet there can let it go`);
  return [...reasons, ...waitOfSet(course)].join('; ');
}

function waitOfSet({ node, teardown }: Course): string[] {
  if (!teardown || teardown.isOver) return [];
  if (teardown.approval) return [`nothing is deleted until somebody ${teardown.approval}`];
  const members = teardown.awaited().map((member) => member.node);
  if (members.includes(node)) return ['it is a member of its own set, and so waits for itself'];
  return [`waits for its ${members.length > 1 ? 'members' : 'member'} ${titlesOf(members)}`];
}

export function reasonForReprieve({ cause }: Course): string {
  const what = cause ? titleOf(cause.node) : 'its owner';
  const when = cause?.as === 'member' ? 'that deletion can go on' : 'the finalizers are cleared';
  return `only for now: it goes with ${what} once ${when}`;
}
