import type { OwnerGraph } from './graph';
import type { OwnerNode } from './node';
import { components, reachable } from './walk';

/** Some objects, all their owners and all their dependents. */
export function relativesOf(graph: OwnerGraph, nodes: OwnerNode[]): Set<OwnerNode> {
  const owners = reachable(nodes, (node) => graph.ownersOf(node));
  return new Set([...owners, ...reachable(nodes, (node) => graph.dependentsOf(node))]);
}

/** A part of the graph, arranged so that it can be drawn as a tree although it may have cycles. */
export class Family {
  /** The objects without an owner, and one member of each cycle that has none. */
  readonly roots: OwnerNode[];
  private readonly leaders: Map<OwnerNode, OwnerNode>;
  /** The order and the owner in which a walk from the roots first meets each member. */
  private readonly met = new Map<OwnerNode, { turn: number; under?: OwnerNode }>();

  constructor(
    readonly graph: OwnerGraph,
    readonly members: ReadonlySet<OwnerNode>,
  ) {
    const owners = (node: OwnerNode) => graph.ownersOf(node).filter((owner) => members.has(owner));
    this.leaders = components(members, (node) => this.dependentsOf(node), owners);
    const owned = [...members].filter((node) => owners(node).some((owner) => !this.shareCycle(owner, node)));
    const ownedLeaders = new Set(owned.map((node) => this.leaders.get(node)));
    this.roots = [...new Set(this.leaders.values())].filter((leader) => !ownedLeaders.has(leader));

    for (const root of this.roots) this.met.set(root, { turn: this.met.size });
    for (const under of this.met.keys())
      for (const node of this.dependentsOf(under))
        if (!this.met.has(node)) this.met.set(node, { turn: this.met.size, under });
  }

  dependentsOf(node: OwnerNode): OwnerNode[] {
    return this.graph.dependentsOf(node).filter((dependent) => this.members.has(dependent));
  }

  /** The members, each after an owner of it. */
  inOrder(): OwnerNode[] {
    return [...this.met.keys()];
  }

  isInCycle(node: OwnerNode): boolean {
    return this.graph.ownersOf(node).some((owner) => this.shareCycle(owner, node));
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
