import type { SetId } from '../tools/plan';
import { Collector, type Course, type Schedule } from './collector';
import { type OwnerGraph, stopsCollection } from './graph';
import { isNamespace, isUndeletable } from './namespaces';
import { byKindAndName, type OwnerNode } from './node';
import type { Policy } from './policy';
import { reasonFor, reasonForReprieve, sparingOf } from './reasons';
import { Ties } from './ties';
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
  /** It is deleted with the policy `orphan`. */
  isOrphaning: boolean;
  /** For a member of a set that is deleted: that set, and whether its tool leaves the member alone. */
  set?: SetId;
  spared?: boolean;
}

/** What is Terminating cannot be brought back, however long it is held. */
export function isLost({ fate, goesInTheEnd }: Destiny): boolean {
  return goesInTheEnd || fate === 'terminating';
}

export function lostIn(destinies: readonly Destiny[]): Set<OwnerNode> {
  return new Set(destinies.filter(isLost).map(({ node }) => node));
}

/** The names of the Namespaces among some objects. */
export function namespacesAmong(nodes: Iterable<OwnerNode>): ReadonlySet<string | undefined> {
  return new Set([...nodes].filter(isNamespace).map(({ name }) => name));
}

/** The target and everything that hangs on it. Nothing that hangs on a spared member is at stake. */
export function affectedBy(graph: OwnerGraph, target: OwnerNode, ties = new Ties(graph)): Set<OwnerNode> {
  const spared: OwnerNode[] = [];
  const atStake = reachable([target], (node) => {
    if (isUndeletable(node)) return [];
    const next = graph.dependentsOf(node).concat(ties.contentsOf(node), ties.followersOf(node));
    for (const { member, terms } of graph.sets.membersOf(node))
      (terms.spared && !member.terminatingSince ? spared : next).push(member);
    return next.sort(byKindAndName);
  });
  for (const member of spared.sort(byKindAndName)) atStake.add(member);
  return atStake;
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
    (node) =>
      node.finalizers.length > 0 ||
      usual.courses.get(node)?.strandedOn !== undefined ||
      isHeldNamespace(node) ||
      graph.linksUp(node).some(stopsCollection),
  );
  const possible = canRace ? possibleFates(simulate, affected.size) : undefined;
  usual.clearFinalizers();
  return settled.map(({ course, fate, reason, step }) => {
    const goesInTheEnd = course.goneAt !== undefined;
    const sparing = course.policy ? undefined : sparingOf(course);
    const head = course.cause?.as === 'member' ? course.cause.node : sparing?.head;
    return {
      node: course.node,
      fate,
      reason: fate === 'kept' && goesInTheEnd ? reasonForReprieve(course) : reason,
      step,
      unreferenced: course.cause !== undefined && course.cause.as !== 'dependent',
      goesInTheEnd,
      otherwise: [...(possible?.get(course.node) ?? [])].filter((other) => other !== fate),
      isOrphaning: course.wasOrphaning ?? false,
      ...(head && { set: head.holdings?.id, spared: sparing !== undefined }),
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
