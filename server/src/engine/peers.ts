import { entryOf, groupBy } from '../core/maps';
import { setKey } from '../core/sets/identity';
import { isPlain } from '../workspace/apply-set';
import { isDeployed, outdoes } from './deployed';
import { type Match, matchOf } from './match';
import type { Member } from './members';
import type { ObservedSet } from './observe-set';

export interface Membership {
  set: ObservedSet;
  member: Member;
}

/** The sets that are checked together in one cluster, and which of them hold each object. */
export class Peers {
  private readonly memberships: ReadonlyMap<string, Membership[]>;
  private readonly matches = new Map<ObservedSet, Match>();
  private readonly outdone = new Map<ObservedSet, boolean>();
  private readonly verdicts = new Map<ObservedSet, Map<ObservedSet, boolean>>();

  private readonly isAnyDeployed: boolean;

  constructor(private readonly sets: readonly ObservedSet[]) {
    this.isAnyDeployed = sets.some(isDeployed);
    const all = sets.flatMap((set) => set.members.filter(counts).map((member) => ({ set, member })));
    this.memberships = groupBy(all, ({ member }) => member.identity);
  }

  /** In the order in which they are applied. */
  membershipsOf(identity: string): readonly Membership[] {
    return this.memberships.get(identity) ?? [];
  }

  matchOf(set: ObservedSet): Match {
    return entryOf(this.matches, set, () => matchOf(set));
  }

  /** The `setKey` of the live set that a set's files are, where that is clear. */
  mainSetOf(set: ObservedSet): string | undefined {
    const { main } = this.matchOf(set);
    return main && setKey(main.id);
  }

  /** Whether `one` has to reckon with `other`, with which it shares an object. */
  isRival(other: ObservedSet, one: ObservedSet): boolean {
    const known = entryOf(this.verdicts, one, () => new Map<ObservedSet, boolean>());
    return entryOf(known, other, () => {
      if (one.declaration && other.declaration) return true;
      // Rules that give the files of one folder different appliers share the object on purpose.
      if (isPlain(one.set) && one.set.path === other.set.path) return false;
      if (this.isOutdone(one) || this.isOutdone(other)) return false;
      const shared = one.members.filter((member) => this.holds(other, member)).length;
      // Sets of much the same objects are as a rule variants for different clusters, of which only one is applied here.
      const areVariants = shared > 1 && shared * 2 > Math.min(one.members.length, other.members.length);
      if (areVariants) return this.runsMoreThan(one, other) && this.runsMoreThan(other, one);
      return other.isNamed === true || !this.isAnyDeployed || this.isDeployedBeside(other, one);
    });
  }

  /** An overlay whose live objects are better explained by another is a variant that is not in use. */
  private isOutdone(set: ObservedSet): boolean {
    return entryOf(this.outdone, set, () => set.live.size > 1 && this.sets.some((other) => outdoes(other, set)));
  }

  /** The objects that two sets share do not show which of them is deployed, unless one has no others. */
  private isDeployedBeside(set: ObservedSet, other: ObservedSet): boolean {
    const hasOwn = set.members.some((member) => !this.holds(other, member));
    return hasOwn ? this.runsMoreThan(set, other) : isDeployed(set);
  }

  private runsMoreThan(one: ObservedSet, other: ObservedSet): boolean {
    return [...one.live.keys()].some((member) => !this.holds(other, member));
  }

  private holds(set: ObservedSet, { identity }: Member): boolean {
    return this.membershipsOf(identity).some((each) => each.set === set);
  }
}

/** An object without a name is a new one each time. One with a uid was dumped from a cluster, and is nobody's source. */
function counts({ manifest: { metadata } }: Member): boolean {
  return Boolean(metadata.name) && !metadata.uid;
}
