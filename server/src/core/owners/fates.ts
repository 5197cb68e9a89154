import { listOf } from '../text/phrases';
import { Collector, type Course, type Schedule } from './collector';
import { describeFinalizer, foreignFinalizers } from './finalizers';
import { explainLink, type OwnerGraph, stopsCollection } from './graph';
import { isNamespace, isUndeletable } from './namespaces';
import { byKindAndName, type OwnerNode, titleOf, titlesOf } from './node';
import type { Policy } from './policy';
import { type Tie, tieOf, Ties } from './ties';
import { reachable } from './walk';

export type Fate = 'deleted' | 'terminating' | 'orphaned' | 'kept';

export interface Destiny {
  node: OwnerNode;
  fate: Fate;
  reason: string;
  /** For what is deleted: its turn, from 1. */
  step?: number;
  /** It goes without an ownerReference. */
  unreferenced: boolean;
  /** It is gone in the end, if the controllers behind the finalizers do their work. */
  goesInTheEnd: boolean;
  /** Other fates that it can meet, because the collector's workers race each other. */
  otherwise: Fate[];
}

/** The target and everything that hangs on it. */
export function affectedBy(graph: OwnerGraph, target: OwnerNode, ties = new Ties(graph)): Set<OwnerNode> {
  return reachable([target], (node) =>
    isUndeletable(node)
      ? []
      : graph.dependentsOf(node).concat(ties.contentsOf(node), ties.followersOf(node)).sort(byKindAndName),
  );
}

/** What becomes of each affected object, the target first. */
export function destiniesOf(graph: OwnerGraph, target: OwnerNode, policy: Policy): Destiny[] {
  const ties = new Ties(graph);
  const affected = affectedBy(graph, target, ties);
  const simulate = (schedule?: Schedule) => new Collector(graph, ties, affected).delete(target, policy, schedule);

  const usual = simulate();
  const courses = [...usual.courses.values()];
  const rounds = [...new Set(courses.flatMap(({ goneAt }) => goneAt ?? []))].sort((a, b) => a - b);
  const steps = new Map<number | undefined, number>(rounds.map((round, index) => [round, index + 1]));
  const settled = courses.map((course) => ({
    course,
    fate: fateOf(course),
    reason: course.node === target && course.goneAt !== undefined ? 'the target' : reasonFor(course, usual),
    step: steps.get(course.goneAt),
  }));

  const isHeldNamespace = (node: OwnerNode) => isNamespace(node) && usual.courses.get(node)?.goneAt === undefined;
  const canRace = [...affected].some(
    (node) => node.finalizers.length > 0 || isHeldNamespace(node) || graph.linksUp(node).some(stopsCollection),
  );
  const possible = canRace ? possibleFates(simulate, affected.size) : undefined;
  usual.clearFinalizers();
  return settled.map(({ course, fate, reason, step }) => {
    const goesInTheEnd = course.goneAt !== undefined;
    return {
      node: course.node,
      fate,
      reason: fate === 'kept' && goesInTheEnd ? reasonForReprieve(course) : reason,
      step,
      unreferenced: course.cause?.tied ?? false,
      goesInTheEnd,
      otherwise: [...(possible?.get(course.node) ?? [])].filter((other) => other !== fate),
    };
  });
}

function fateOf({ goneAt, policy, orphanedBy, links }: Course): Fate {
  if (goneAt !== undefined) return 'deleted';
  if (policy) return 'terminating';
  return orphanedBy && links.length === 0 ? 'orphaned' : 'kept';
}

/** Replays the deletion with some objects handled late: many times if it is small, a few times if it is large. */
function possibleFates(simulate: (schedule: Schedule) => Collector, size: number): Map<OwnerNode, Set<Fate>> {
  const possible = new Map<OwnerNode, Set<Fate>>();
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
  for (let replays = Math.min(200, Math.ceil(20_000 / size)); replays > 0; replays--) {
    const pace = new Map<Course, number>();
    const { courses } = simulate((course) => {
      const chance = pace.get(course) ?? (random() < 0.3 ? 0.15 : 0.85);
      pace.set(course, chance);
      return random() < chance;
    });
    for (const [node, course] of courses)
      possible.set(node, (possible.get(node) ?? new Set<Fate>()).add(fateOf(course)));
  }
  return possible;
}

export const staysWith = 'stays with';

const tiePhrases: Partial<Record<Tie, string>> = {
  content: 'is in',
  instance: 'is an instance of',
  endpoints: 'belongs to',
  token: 'is a token of',
};

function reasonFor(course: Course, { courses }: Collector): string {
  const { node, cause, links, orphanedBy } = course;
  if (course.goneAt !== undefined) {
    if (!cause) return node.terminatingSince ? 'is Terminating already' : 'has no owner left';
    const tie = cause.tied ? tieOf(cause.node) : undefined;
    return tie
      ? `${tiePhrases[tie] ?? ''} ${titleOf(cause.node)} (no ownerReference)`
      : `owned by ${titleOf(cause.node)}`;
  }
  if (course.policy) return reasonForWait(course);
  if (course.wasRefused) return 'the API server refuses to delete this namespace';

  const stopper = links.find(stopsCollection);
  if (stopper) return explainLink(stopper);
  if (orphanedBy && links.length === 0) return `loses its reference to ${titleOf(orphanedBy)}`;
  if (links.length === 0) return 'what it belongs to stays';
  const owners = titlesOf(links.map(({ reference }) => reference));
  if (links.every(({ state }) => state === 'unread')) return `survives if ${owners} exists, which could not be checked`;
  const isAnother = links.length < node.references.length || links.some(({ owner }) => !owner || !courses.has(owner));
  return isAnother ? `survives through ${owners}` : `${staysWith} ${owners}`;
}

function reasonForWait({ node, policy, blockers, awaited, awaitedGroups }: Course): string {
  const reasons = foreignFinalizers(node).map(
    (finalizer) => `held until finalizer ${describeFinalizer(finalizer)} is cleared`,
  );
  if (policy === 'foreground')
    reasons.push(`waits for ${titlesOf([...blockers].map((blocker) => blocker.node))} (blockOwnerDeletion)`);
  const isInUse = tieOf(node) === 'mount' || tieOf(node) === 'binding';
  if (awaited.size > 0) reasons.push(`${isInUse ? 'in use by' : 'waits for'} ${titlesOf([...awaited])}`);
  if (awaitedGroups.length > 0)
    reasons.push(`held while discovery of ${listOf(awaitedGroups)} fails (NamespaceDeletionDiscoveryFailure)`);
  return reasons.join('; ');
}

function reasonForReprieve({ cause }: Course): string {
  const what = cause ? titleOf(cause.node) : 'its owner';
  return `only for now: it goes with ${what} once the finalizers are cleared`;
}
