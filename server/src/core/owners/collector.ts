import { foregroundFinalizer, foreignFinalizers, orphanFinalizer, waitsForDependents } from './finalizers';
import { type Link, type OwnerGraph, stopsCollection } from './graph';
import { strandingIn } from './kubelets';
import { isHead } from './memberships';
import { groupsAwaitedBy, isUndeletable } from './namespaces';
import { hasFinalizer, type OwnerNode } from './node';
import type { Policy } from './policy';
import { Teardown } from './teardown';
import { tieOf, type Ties } from './ties';

/** One object's course through a simulated deletion. */
export interface Course {
  readonly node: OwnerNode;
  /** The references that it still has. */
  links: Link[];
  /** The dependents that still refer to it, and those of them that do so with blockOwnerDeletion. */
  readonly dependents: Set<Course>;
  readonly blockers: Set<Course>;
  /** Its contents and users that are still there. */
  readonly awaited: Set<OwnerNode>;
  /** API groups that have to answer before it can go. */
  readonly awaitedGroups: readonly string[];
  /** For a Pod, the Node whose kubelet has to answer before it can go. */
  readonly strandedOn?: string;
  /** For the head of a set. */
  teardown?: Teardown<Course>;
  /** The heads of its sets. */
  readonly heads: Course[];
  /** The API server turned down its deletion. */
  wasRefused?: boolean;
  /** Set once it is Terminating. The policy lapses to `background` when the collector has done its part. */
  policy?: Policy;
  /** What it was deleted for: an owner, an object that it is tied to, or the head of its set. */
  cause?: { node: OwnerNode; as: 'dependent' | 'tied' | 'member' };
  wasOrphaning?: boolean;
  wasForeground?: boolean;
  orphanedBy?: OwnerNode;
  /** The round in which it disappeared. */
  goneAt?: number;
}

/** Whether the collector gets to a queued object in this round. */
export type Schedule = (course: Course) => boolean;

/**
 * Plays the garbage collector and the controllers and tools that delete without it. Like the real workers, the objects
 * of one round are all judged before any of them is changed.
 */
export class Collector {
  readonly courses = new Map<OwnerNode, Course>();
  private readonly waiters = new Map<OwnerNode, Course[]>();
  private readonly queue = new Set<Course>();
  private round = 0;
  private finalizersHold = true;

  /** `affected` must hold everything that hangs on any member that can be deleted. */
  constructor(
    graph: OwnerGraph,
    private readonly ties: Ties,
    affected: Iterable<OwnerNode>,
  ) {
    const strandedOn = strandingIn(graph);
    for (const node of affected) {
      const awaited = new Set([...ties.contentsOf(node), ...ties.usersOf(node)]);
      this.courses.set(node, {
        node,
        links: graph.linksUp(node),
        dependents: new Set(),
        blockers: new Set(),
        awaited,
        awaitedGroups: groupsAwaitedBy(graph, node),
        strandedOn: strandedOn(node),
        heads: [],
      });
    }
    for (const course of this.courses.values()) {
      for (const { owner, reference } of course.links) {
        this.courseOf(owner)?.dependents.add(course);
        if (reference.blockOwnerDeletion) this.courseOf(owner)?.blockers.add(course);
      }
      for (const node of course.awaited) if (!this.waiters.get(node)?.push(course)) this.waiters.set(node, [course]);
      if (isHead(course.node)) course.teardown = new Teardown(course.node, this.enrol(course, graph));
    }
  }

  delete(target: OwnerNode, policy: Policy, schedule: Schedule = () => true): this {
    for (const course of this.courses.values()) {
      if (course.node === target) this.terminate(course, policy);
      else if (course.node.terminatingSince) this.terminate(course, policyOfFinalizers(course.node));
    }
    return this.settle(schedule);
  }

  /** Goes on as if every controller now cleared its finalizers, and everybody who is waited for answered. */
  clearFinalizers(): this {
    this.finalizersHold = false;
    for (const course of this.courses.values()) if (course.policy) this.queue.add(course);
    return this.settle(() => true);
  }

  private enrol(head: Course, graph: OwnerGraph): Teardown<Course>['members'] {
    return graph.sets.membersOf(head.node).flatMap(({ member, terms }) => {
      const course = this.courses.get(member);
      course?.heads.push(head);
      return course ? { course, terms } : [];
    });
  }

  private settle(schedule: Schedule): this {
    while (this.queue.size > 0) {
      this.round++;
      const batch = [...this.queue].filter(schedule);
      for (const course of batch) this.queue.delete(course);
      for (const act of batch.map((course) => this.judge(course))) act?.();
    }
    return this;
  }

  private judge(course: Course): (() => void) | undefined {
    if (course.goneAt !== undefined) return undefined;
    return course.policy ? this.judgeTerminating(course) : this.judgeLiving(course);
  }

  private judgeLiving(course: Course): (() => void) | undefined {
    if (course.links.some(stopsCollection)) return undefined;
    const waiting = course.links.filter((link) => this.isWaiting(link));
    const lapsed = new Set([...waiting, ...course.links.filter((link) => this.isDangling(link))]);
    if (lapsed.size === 0) return undefined;
    if (lapsed.size < course.links.length) return () => this.unlink(course, (link) => lapsed.has(link));

    const owner = [...lapsed].find((link) => link.owner)?.owner;
    const inForeground = waiting.length > 0 && course.dependents.size > 0;
    // This is how the collector breaks cycles. Its own patch makes its delete fail, so the object is judged again.
    const blocks = course.links.some((link) => this.courseOf(link.owner)?.blockers.has(course));
    if (inForeground && blocks && [...course.dependents].some((dependent) => dependent.wasForeground))
      return () => {
        for (const link of course.links) this.unblock(course, link);
        this.queue.add(course);
      };
    return () => {
      const policy = inForeground ? 'foreground' : policyOfFinalizers(course.node);
      if (!course.policy) this.terminate(course, policy, owner && { node: owner, as: 'dependent' });
    };
  }

  private judgeTerminating(course: Course): () => void {
    const isBlocked = course.policy === 'foreground' && course.blockers.size > 0;
    return () => {
      if (course.goneAt !== undefined) return;
      this.deleteContents(course);
      this.deleteMembers(course);
      if (course.policy === 'orphan') this.orphanDependents(course);
      if (!isBlocked) course.policy = 'background';
      this.removeIfFree(course);
    };
  }

  private terminate(course: Course, wanted: Policy, cause?: Course['cause']): void {
    if (course.goneAt !== undefined) return;
    course.wasRefused = isUndeletable(course.node);
    if (course.wasRefused) return;
    // The first request to delete a CRD only marks it, whatever its policy.
    const ignoresPolicy = tieOf(course.node) === 'instance' && !course.node.terminatingSince && !course.policy;
    const policy = ignoresPolicy ? policyOfFinalizers(course.node) : wanted;
    course.policy = policy;
    course.wasOrphaning = policy === 'orphan';
    course.cause ??= cause;
    if (policy === 'foreground') {
      course.wasForeground = true;
      for (const dependent of course.dependents) this.queue.add(dependent);
    }
    if (!this.removeIfFree(course)) this.queue.add(course);
  }

  private deleteContents({ node, awaited }: Course): void {
    const tie = tieOf(node);
    if (tie !== 'content' && tie !== 'instance') return;
    const contents = [...awaited].flatMap((content) => this.courses.get(content) ?? []);
    // A Namespace loses nothing else until its Pods are gone.
    const pods = tie === 'content' ? contents.filter((content) => isPod(content.node)) : [];
    for (const content of pods.length > 0 ? pods : contents) {
      if (content.policy === 'background' || (tie === 'instance' && content.policy)) continue;
      this.terminate(content, tie === 'content' ? 'background' : policyOfFinalizers(content.node), {
        node,
        as: 'tied',
      });
    }
  }

  private deleteMembers({ node, teardown, policy = 'background' }: Course): void {
    for (const member of teardown?.next(!this.finalizersHold) ?? [])
      this.terminate(member, node.holdings?.cascade ?? policy, { node, as: 'member' });
  }

  private orphanDependents({ node, dependents }: Course): void {
    for (const dependent of dependents) {
      dependent.orphanedBy = node;
      this.unlink(dependent, ({ owner }) => owner === node);
    }
  }

  private removeIfFree(course: Course): boolean {
    const { node } = course;
    const isHeld = foreignFinalizers(node).length > 0 || course.awaitedGroups.length > 0 || course.strandedOn;
    const isWaiting = course.policy !== 'background' || course.awaited.size > 0 || course.teardown?.isOver === false;
    if ((isHeld && this.finalizersHold) || isWaiting) return false;
    course.goneAt = this.round;
    this.unlink(course, () => true);
    for (const dependent of course.dependents) this.queue.add(dependent);
    for (const head of course.heads) if (head.policy) this.queue.add(head);
    for (const waiter of this.waiters.get(node) ?? []) {
      waiter.awaited.delete(node);
      if (waiter.policy && (waiter.awaited.size === 0 || isPod(node))) this.queue.add(waiter);
    }
    for (const follower of this.ties.followersOf(node)) {
      const next = this.courses.get(follower);
      if (next && !next.policy) this.terminate(next, policyOfFinalizers(follower), { node, as: 'tied' });
    }
    return true;
  }

  private unlink(course: Course, drops: (link: Link) => boolean): void {
    for (const link of course.links.filter(drops)) {
      this.courseOf(link.owner)?.dependents.delete(course);
      this.unblock(course, link);
    }
    course.links = course.links.filter((link) => !drops(link));
  }

  private unblock(course: Course, link: Link): void {
    const owner = this.courseOf(link.owner);
    if (owner?.blockers.delete(course) && owner.policy === 'foreground') this.queue.add(owner);
  }

  private isDangling({ state, owner }: Link): boolean {
    return state === 'missing' || this.courseOf(owner)?.goneAt !== undefined;
  }

  private isWaiting({ state, owner }: Link): boolean {
    if (state !== 'valid' || !owner) return false;
    const course = this.courses.get(owner);
    return course ? course.policy === 'foreground' : waitsForDependents(owner);
  }

  private courseOf(node: OwnerNode | undefined): Course | undefined {
    return node && this.courses.get(node);
  }
}

function policyOfFinalizers(node: OwnerNode): Policy {
  if (hasFinalizer(node, orphanFinalizer)) return 'orphan';
  return hasFinalizer(node, foregroundFinalizer) ? 'foreground' : 'background';
}

function isPod({ apiVersion, kind }: OwnerNode): boolean {
  return apiVersion === 'v1' && kind === 'Pod';
}
