import { identityOf } from '../sets/identity';
import type { OwnerGraph } from './graph';
import type { OwnerNode } from './node';
import { components, reachable } from './walk';

/** Some objects, with all that is above them and all that is below them. */
export function relativesOf(graph: OwnerGraph, nodes: OwnerNode[]): Set<OwnerNode> {
  const owners = reachable(nodes, (node) => graph.above(node));
  return new Set([...owners, ...reachable(nodes, (node) => graph.below(node))]);
}

/** A part of the graph, arranged so that it can be drawn as a tree although it may have cycles. */
export class Family {
  /** The objects without an owner or a set, and one member of each cycle that has none. */
  readonly roots: OwnerNode[];
  private readonly leaders: Map<OwnerNode, OwnerNode>;
  /** The order and the owner in which a walk from the roots first meets each member. */
  private readonly met = new Map<OwnerNode, { turn: number; under?: OwnerNode }>();
  private services?: Set<string>;

  constructor(
    readonly graph: OwnerGraph,
    readonly members: ReadonlySet<OwnerNode>,
  ) {
    const owners = (node: OwnerNode) => graph.above(node).filter((owner) => members.has(owner));
    this.leaders = components(members, (node) => this.below(node), owners);
    const owned = [...members].filter((node) => owners(node).some((owner) => !this.shareCycle(owner, node)));
    const ownedLeaders = new Set(owned.map((node) => this.leaders.get(node)));
    this.roots = [...new Set(this.leaders.values())].filter((leader) => !ownedLeaders.has(leader));

    for (const root of this.roots) this.met.set(root, { turn: this.met.size });
    for (const under of this.met.keys())
      for (const node of this.below(under)) if (!this.met.has(node)) this.met.set(node, { turn: this.met.size, under });
  }

  below(node: OwnerNode): OwnerNode[] {
    return this.graph.below(node).filter((dependent) => this.members.has(dependent));
  }

  hasServiceFor({ namespace, name }: OwnerNode): boolean {
    this.services ??= new Set([...this.members].filter(({ kind }) => kind === 'Service').map(identityOf));
    return this.services.has(identityOf({ apiVersion: 'v1', kind: 'Service', namespace, name }));
  }

  /** The members, each after an owner of it. */
  inOrder(): OwnerNode[] {
    return [...this.met.keys()];
  }

  isInCycle(node: OwnerNode): boolean {
    return this.graph.above(node).some((owner) => this.shareCycle(owner, node));
  }

  /** Whether drawing this dependent under this owner leads back up the tree. */
  closesCycle(owner: OwnerNode, dependent: OwnerNode): boolean {
    const turnOf = (node: OwnerNode) => this.met.get(node)?.turn ?? 0;
    return this.shareCycle(owner, dependent) && turnOf(dependent) <= turnOf(owner);
  }

  /** The shortest way from a root down to a member. */
  lineTo(node: OwnerNode): OwnerNode[] {
    return [...reachable([node], (step) => [this.met.get(step)?.under ?? step])].reverse();
  }

  private shareCycle(a: OwnerNode, b: OwnerNode): boolean {
    return this.leaders.get(a) === this.leaders.get(b);
  }
}
