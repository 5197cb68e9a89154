import { entryOf, groupBy } from '../maps';
import type { ObjectId } from '../object';
import type { Evidence, Holdings, Terms } from '../sets/holdings';
import { identityOf } from '../sets/identity';
import { headKey, type NamedSet } from '../tools/heads';
import { markedObjectOf, type OwnerNode } from './node';

export type Head = OwnerNode & { holdings: Holdings };

/** An object's place in a set. Unlike an ownerReference, it means nothing to the garbage collector. */
export interface Membership {
  head: Head;
  member: OwnerNode;
  terms: Terms;
}

/** A search links the sets anew in each round, and needs the terms of the last round only. */
class MembershipOnTerms implements Membership {
  private readonly holdings: Holdings;
  private known?: Terms;

  constructor(
    readonly head: Head,
    readonly member: OwnerNode,
    private readonly evidence: Evidence,
  ) {
    this.holdings = head.holdings;
  }

  get terms(): Terms {
    return (this.known ??= this.holdings.termsOf(markedObjectOf(this.member), this.evidence));
  }
}

export function isHead(node: OwnerNode): node is Head {
  return node.holdings !== undefined;
}

/** All that a set names, whether or not it has to exist. */
export function namedBy({ listed, hooks = [] }: Holdings): ObjectId[] {
  return [...listed, ...hooks];
}

/** Which of some objects are members of which others: by the heads' lists, and by their own marks. */
export class Memberships {
  private readonly byHead: ReadonlyMap<OwnerNode, Membership[]>;
  private readonly byMember = new Map<OwnerNode, Membership[]>();
  private readonly byName: ReadonlyMap<string, { head: Head }[]>;

  constructor(nodes: readonly OwnerNode[]) {
    const heads = nodes.filter(isHead);
    const names = heads.flatMap((head) => head.holdings.names.map((name) => ({ key: headKey(name), head })));
    this.byName = groupBy(names, ({ key }) => key);
    const listers = this.listersIn(heads);

    for (const member of heads.length > 0 ? nodes : []) {
      const listing = listers.size > 0 ? (listers.get(identityOf(member)) ?? []) : [];
      if (listing.length === 0 && !member.namedSets) continue;
      const memberships = this.membershipsOf(member, listing);
      if (memberships.length > 0) this.byMember.set(member, memberships);
    }
    for (const head of heads) {
      const inner = this.runBy(head);
      if (inner) entryOf(this.byMember, inner, (): Membership[] => []).push({ head, member: inner, terms: {} });
    }
    this.byHead = groupBy([...this.byMember.values()].flat(), ({ head }) => head);
  }

  membersOf(head: OwnerNode): readonly Membership[] {
    return this.byHead.get(head) ?? [];
  }

  setsOf(member: OwnerNode): readonly Membership[] {
    return this.byMember.get(member) ?? [];
  }

  /** The sets that still want an object. More than one is trouble. */
  claimsOn(member: OwnerNode): Membership[] {
    return this.setsOf(member).filter(({ terms }) => !terms.hasLeft && !terms.isUnapplied && !terms.isRecord);
  }

  /** The heads that answer to a name: one of the named kind, or else one that runs it. */
  headsNamed(name: NamedSet): Head[] {
    const heads = [...new Set(this.byName.get(headKey(name))?.map(({ head }) => head))];
    const exact = heads.filter(({ headKind }) => headKind === name.kind);
    return exact.length > 0 ? exact : heads;
  }

  private membershipsOf(member: OwnerNode, listing: readonly Head[]): Membership[] {
    const heads = new Map<Head, Evidence>(listing.map((head) => [head, {}]));
    for (const named of member.namedSets ?? []) {
      if (named.mayBeCopied || named.through) continue;
      const namesakes = this.headsNamed(named);
      // Two installations of a tool can each have a set of this name.
      if (namesakes.some((head) => listing.includes(head))) continue;
      for (const head of namesakes) heads.set(head, named);
    }
    const all = [...heads].map(([head, evidence]) => new MembershipOnTerms(head, member, evidence));
    // Marks outlast their set, so they are not worth a word once another has taken the object in.
    const present = all.filter(({ head }) => !head.holdings.absence?.isCertain);
    return present.length > 0 ? present : all;
  }

  private listersIn(heads: readonly Head[]): Map<string, Head[]> {
    const listers = new Map<string, Head[]>();
    for (const head of heads.filter((each) => !this.runBy(each)))
      for (const id of namedBy(head.holdings)) entryOf(listers, identityOf(id), (): Head[] => []).push(head);
    return listers;
  }

  /** As a rule one head stands for both. Where the set that it runs has its own, the members are that one's. */
  private runBy(head: Head): Head | undefined {
    const others = head.holdings.names.filter(({ kind }) => kind !== head.headKind);
    return others.flatMap((name) => this.headsNamed(name)).find(({ headKind }) => headKind !== head.headKind);
  }
}
