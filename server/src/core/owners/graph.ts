import { groupKindOf, type ObjectId, type OwnerReference } from '../object';
import type { Holdings } from '../sets/holdings';
import { isHead, Memberships } from './memberships';
import { type OwnerNode, titleOf } from './node';
import type { Unsearched } from './unsearched';

/**
 * What a reference comes to. The collector deletes an object whose owners are all `missing`,
 * and gives up on one that has an `unserved` or a `wrong-scope` reference. `unread` is our own ignorance.
 */
export type LinkState = 'valid' | 'missing' | 'unserved' | 'wrong-scope' | 'unread';

export interface Link {
  dependent: OwnerNode;
  reference: OwnerReference;
  /** The object with that uid, even where the rest of the reference is wrong. */
  owner?: OwnerNode;
  state: LinkState;
}

/** Objects, linked by uid, and the sets that they are in. */
export class OwnerGraph {
  /** The API groups, each with its version, that did not say which kinds they have. */
  unavailableGroups: readonly string[] = [];
  /** What may be missing from it. */
  unsearched: readonly Unsearched[] = [];
  fromSnapshot = false;
  areNodesUnread = false;
  private memberships = new Memberships([]);
  /** What the memberships were worked out from. None once an object has come, gone or changed. */
  private linked?: readonly Holdings[];
  private readonly byUid = new Map<string, OwnerNode>();
  private readonly dependents = new Map<string, Set<OwnerNode>>();
  private readonly verdicts = new Map<string, LinkState>();

  get(uid: string): OwnerNode | undefined {
    return this.byUid.get(uid);
  }

  nodes(): OwnerNode[] {
    return [...this.byUid.values()];
  }

  /** As of the last `linkSets`. */
  get sets(): Memberships {
    return this.memberships;
  }

  linkSets(): void {
    const nodes = this.nodes();
    const holdings = nodes.filter(isHead).map((head) => head.holdings);
    const { linked } = this;
    if (linked?.length === holdings.length && holdings.every((each, index) => each === linked[index])) return;
    this.memberships = new Memberships(nodes);
    this.linked = holdings;
  }

  /** Whether there can be objects of a built-in kind that it does not have. */
  mayLack(kind: string): boolean {
    return this.fromSnapshot || this.unsearched.some((gap) => gap.kind === kind);
  }

  /** Adds an object, or updates it in place, so that a uid keeps one node. Its status stands until it is read again. */
  add(version: OwnerNode): OwnerNode {
    const known = this.byUid.get(version.uid);
    this.remove(version.uid);
    this.linked = undefined;
    const node = known ? Object.assign(known, version) : version;
    this.byUid.set(node.uid, node);
    for (const { uid } of node.references) this.dependents.set(uid, (this.dependents.get(uid) ?? new Set()).add(node));
    return node;
  }

  remove(uid: string): void {
    const node = this.byUid.get(uid);
    if (!node) return;
    this.byUid.delete(uid);
    this.linked = undefined;
    for (const reference of node.references) {
      const siblings = this.dependents.get(reference.uid);
      if (siblings?.delete(node) && siblings.size === 0) this.dependents.delete(reference.uid);
    }
  }

  linksUp(dependent: OwnerNode): Link[] {
    return dependent.references.map((reference) => this.link(dependent, reference));
  }

  linksDown(owner: OwnerNode): Link[] {
    return this.dependentsOf(owner).flatMap((dependent) => {
      const reference = dependent.references.find(({ uid }) => uid === owner.uid);
      return reference ? [this.link(dependent, reference)] : [];
    });
  }

  ownersOf(dependent: OwnerNode): OwnerNode[] {
    return dependent.references.flatMap(({ uid }) => this.byUid.get(uid) ?? []);
  }

  dependentsOf(owner: OwnerNode): OwnerNode[] {
    return [...(this.dependents.get(owner.uid) ?? [])];
  }

  /** Its owners, and the heads of its sets. A set that has its own head for a member is not above itself. */
  above(node: OwnerNode): OwnerNode[] {
    const heads = this.sets.setsOf(node).map(({ head }) => head);
    return joined(this.ownersOf(node), heads, node);
  }

  /** Its dependents, and its members. */
  below(node: OwnerNode): OwnerNode[] {
    const members = this.sets.membersOf(node).map(({ member }) => member);
    return joined(this.dependentsOf(node), members, node);
  }

  /** Whether only asking the cluster can settle this link: its owner is not here, or is here in another version. */
  isOpen({ dependent, reference, owner }: Link): boolean {
    return owner?.apiVersion !== reference.apiVersion && !this.verdicts.has(linkKey(dependent, reference));
  }

  settle({ dependent, reference }: Link, state: LinkState): void {
    this.verdicts.set(linkKey(dependent, reference), state);
  }

  private link(dependent: OwnerNode, reference: OwnerReference): Link {
    const owner = this.byUid.get(reference.uid);
    const verdict =
      owner?.apiVersion === reference.apiVersion ? undefined : this.verdicts.get(linkKey(dependent, reference));
    const state = owner && verdict !== 'unserved' ? judge(dependent, reference, owner) : (verdict ?? 'unread');
    return { dependent, reference, owner, state };
  }
}

/** The same for all references that one look-up answers. */
export function linkKey({ namespace }: ObjectId, { apiVersion, kind, name, uid }: OwnerReference): string {
  return [namespace, apiVersion, kind, name, uid].join('\0');
}

export function stopsCollection({ state }: Link): boolean {
  return state === 'unserved' || state === 'wrong-scope';
}

function joined(byReference: OwnerNode[], bySet: OwnerNode[], itself: OwnerNode): OwnerNode[] {
  return bySet.length === 0 ? byReference : [...new Set([...byReference, ...bySet.filter((node) => node !== itself)])];
}

function judge(dependent: OwnerNode, reference: OwnerReference, owner: OwnerNode): LinkState {
  if (owner.namespace && !dependent.namespace) return 'wrong-scope';
  const inReach = !owner.namespace || owner.namespace === dependent.namespace;
  const sameKind = groupKindOf(owner) === groupKindOf(reference);
  return inReach && sameKind && owner.name === reference.name ? 'valid' : 'missing';
}

/** What is wrong with a link, or not known about it. */
export function explainLink({ state, reference }: Link): string {
  const owner = titleOf(reference);
  switch (state) {
    case 'valid':
      return `owned by ${owner}`;
    case 'missing':
      return `dangling: owner ${owner} is gone`;
    case 'unread':
      return `owner ${owner} could not be read`;
    case 'unserved':
      return `never collected: its owner's kind, ${reference.kind} in ${reference.apiVersion}, is not served`;
    case 'wrong-scope':
      return `never collected: it is cluster-scoped and its owner ${owner} is not`;
  }
}
