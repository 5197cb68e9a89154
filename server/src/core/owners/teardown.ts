import type { Terms } from '../sets/holdings';
import type { Head } from './memberships';
import type { OwnerNode } from './node';
import type { Policy } from './policy';

/** As much of an object's course as a tool looks at. */
interface Progress {
  node: OwnerNode;
  policy?: Policy;
  goneAt?: number;
}

/** A tool's deletion of a set's members, in a simulation. */
export class Teardown<Course extends Progress> {
  /** Set once the head is free to go. */
  isOver = false;
  private hasBegun = false;
  private terms?: Map<Course, Terms>;

  constructor(
    private readonly head: Head,
    readonly members: readonly { course: Course; terms: Terms }[],
  ) {}

  termsOf(member: Course): Terms | undefined {
    this.terms ??= new Map(this.members.map(({ course, terms }) => [course, terms]));
    return this.terms.get(member);
  }

  /** What somebody has to do before anything is deleted. */
  get approval(): string | undefined {
    return this.going().find(({ terms }) => terms.approval)?.terms.approval;
  }

  /** The members that the head is waiting for. */
  awaited(): Course[] {
    const terminating = this.terminating();
    return (terminating.length > 0 ? terminating : this.going()).map(({ course }) => course);
  }

  /** The members that the tool deletes now. With `isUnstuck`, somebody has stepped in wherever it waits for them. */
  next(isUnstuck: boolean): Course[] {
    if (this.isOver) return [];
    const going = this.going();
    if (this.head.holdings.waits) {
      // A head that is its own member holds itself up, but as a rule too late for the first deletions.
      const seesItself = this.hasBegun && !isUnstuck;
      const isHeldUp = this.terminating().some(({ course }) => seesItself || course.node !== this.head);
      if (isHeldUp || (!isUnstuck && this.approval)) return [];
      this.hasBegun = true;
      this.isOver = going.length === 0;
    } else this.isOver = true;
    const highest = going.reduce((wave, { terms }) => Math.max(wave, terms.wave ?? 0), -Infinity);
    return going.filter(({ terms }) => (terms.wave ?? 0) === highest).map(({ course }) => course);
  }

  private going(): Teardown<Course>['members'] {
    return this.members.filter(({ course, terms }) => !terms.spared && course.goneAt === undefined);
  }

  private terminating(): Teardown<Course>['members'] {
    return this.members.filter(({ course, terms }) => terms.holdsUp && course.policy && course.goneAt === undefined);
  }
}
