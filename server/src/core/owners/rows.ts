import { groupBy } from '../maps';
import { groupKindOf } from '../object';
import type { Family } from './family';
import { type Fold, foldOf } from './folds';
import type { Membership } from './memberships';
import { byKindAndName, type OwnerNode, titleOf } from './node';
import { type Mark, mark, marksOf, troublesOf } from './row-marks';

/** One line of the owner tree, in a terminal or in an editor. */
export interface Row {
  /** Unique among its siblings, and the same from one moment to the next. */
  key: string;
  label: string;
  marks: Mark[];
  /** None for a fold. */
  node?: OwnerNode;
  /** What it is drawn under. */
  above?: OwnerNode;
  /** Set where that is a set, and not an owner. */
  isMember?: boolean;
  children?: () => Row[];
}

export interface RowOptions {
  now: number;
  /** These are never folded away. */
  focus: ReadonlySet<OwnerNode>;
  unfolded?: boolean;
  /** The namespace that goes without saying. */
  namespace?: string;
}

type Nodes = [OwnerNode, ...OwnerNode[]];

const longList = 25;
const headOfLongList = 10;
const foldPage = 500;

export function rootRows(family: Family, options: RowOptions): Row[] {
  return new Rows(family, options).under(undefined, family.roots);
}

class Rows {
  private readonly isInOneNamespace: boolean;
  /** An object is drawn under each of its owners, and can have hundreds. */
  private readonly ownMarks = new Map<OwnerNode, Mark[]>();

  constructor(
    private readonly family: Family,
    private readonly options: RowOptions,
  ) {
    this.isInOneNamespace = new Set([...family.members].flatMap(({ namespace }) => namespace ?? [])).size <= 1;
  }

  /** At the top, what is Terminating comes first. Then come sets, then what owns something; folds are last. */
  under(above: OwnerNode | undefined, siblings: readonly OwnerNode[]): Row[] {
    const ranks = new Map(siblings.map((node) => [node, this.rankOf(node, above)]));
    const sorted = siblings.toSorted((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0) || byKindAndName(a, b));
    if (this.options.unfolded) return this.rowsOf(sorted, above);

    const byFold = groupBy(sorted, (node) =>
      this.standsOut(node) ? undefined : foldOf(node, above, this.membershipOf(node, above), this.family),
    );
    const folds = [...byFold].filter(
      (entry): entry is [Fold, Nodes] => entry[1].length >= (entry[0]?.least ?? Infinity),
    );
    const folded = new Set(folds.flatMap(([, nodes]) => nodes));
    // The first two ranks keep their places, ahead of the others of their kinds.
    const lists = groupBy(
      sorted.filter((node) => !folded.has(node)),
      (node) => `${['terminating/', 'sets/'][ranks.get(node) ?? 0] ?? ''}${groupKindOf(node)}`,
    );
    return [
      ...[...lists].flatMap(([key, nodes]) => this.list(key, nodes, above)),
      ...folds.map(([fold, nodes]) => ({
        key: fold.key,
        label: fold.label(nodes.length),
        marks: fold.note ? [mark(fold.note)] : [],
        children: () => this.rowsOf(nodes, above),
      })),
    ];
  }

  private rankOf(node: OwnerNode, above: OwnerNode | undefined): number {
    if (!above && node.terminatingSince) return 0;
    if (node.holdings) return 1;
    return this.family.below(node).length > 0 ? 2 : 3;
  }

  /** Objects of one kind. Of many, those in trouble are shown. A list of sets is what the user has come for. */
  private list(key: string, nodes: Nodes, above: OwnerNode | undefined): Row[] {
    if (nodes.length <= (nodes[0].holdings ? foldPage : longList)) return this.rowsOf(nodes, above);
    const { focus } = this.options;
    const urgencies = new Map(nodes.map((node) => [node, this.urgencyOf(node, above)]));
    nodes.sort((a, b) => (urgencies.get(b) ?? 0) - (urgencies.get(a) ?? 0));
    const shown = Math.max(headOfLongList, nodes.filter((node) => focus.has(node)).length);
    const rest = (start: number): Row[] =>
      start >= nodes.length
        ? []
        : [
            {
              key: `${key}/${start}`,
              label: `${nodes.length - start} more ${pluralOf(nodes[0])}`,
              marks: [],
              children: () => [...this.rowsOf(nodes.slice(start, start + foldPage), above), ...rest(start + foldPage)],
            },
          ];
    return [...this.rowsOf(nodes.slice(0, shown), above), ...rest(shown)];
  }

  private urgencyOf(node: OwnerNode, above: OwnerNode | undefined): number {
    if (this.options.focus.has(node)) return 3;
    if (node.terminatingSince) return 2;
    const membership = this.membershipOf(node, above);
    const isTroubled = membership !== undefined && troublesOf(membership, this.family.graph).length > 0;
    return Number(isTroubled || node.status?.readiness?.ready === false);
  }

  private standsOut(node: OwnerNode): boolean {
    return this.options.focus.has(node) || node.terminatingSince !== undefined;
  }

  private rowsOf(nodes: readonly OwnerNode[], above: OwnerNode | undefined): Row[] {
    return nodes.map((node) => this.rowOf(node, above));
  }

  private rowOf(node: OwnerNode, above: OwnerNode | undefined): Row {
    const { family } = this;
    const membership = this.membershipOf(node, above);
    const row = { key: node.uid, label: this.labelOf(node, above), node, above, isMember: membership !== undefined };
    if (above && family.closesCycle(above, node)) return { ...row, marks: [mark('cycle: see above', 'broken')] };
    const own = this.ownMarks.get(node) ?? marksOf(node, family, this.options.now);
    if (node.references.length > 1) this.ownMarks.set(node, own);
    const { controller, blockOwnerDeletion } = node.references.find(({ uid }) => uid === above?.uid) ?? {};
    const marks = [
      ...(membership ? troublesOf(membership, family.graph) : []),
      ...own,
      ...(controller ? [mark('controller')] : []),
      ...(blockOwnerDeletion ? [mark('blocks owner')] : []),
    ];
    const isLeaf = family.below(node).length === 0;
    return { ...row, marks, children: isLeaf ? undefined : () => this.under(node, family.below(node)) };
  }

  /** A dependent's namespace is its owner's, and is not said again. */
  private labelOf(node: OwnerNode, above: OwnerNode | undefined): string {
    const { namespace } = node;
    const isKnown = this.isInOneNamespace || namespace === this.options.namespace || namespace === above?.namespace;
    return namespace && !isKnown ? `${titleOf(node)} in ${namespace}` : titleOf(node);
  }

  private membershipOf(node: OwnerNode, above: OwnerNode | undefined): Membership | undefined {
    return above?.holdings && this.family.graph.sets.setsOf(node).find(({ head }) => head === above);
  }
}

/** The keys of the rows from a root down to an object, folds included. */
export function pathTo(roots: Row[], line: OwnerNode[]): string[] {
  const path: string[] = [];
  let siblings = roots;
  for (const node of line) {
    const searched = new Map(siblings.map((row) => [row, [row.key]]));
    for (const [row, keys] of searched) {
      if (row.node === node) {
        path.push(...keys);
        siblings = row.children?.() ?? [];
        break;
      }
      if (!row.node) for (const child of row.children?.() ?? []) searched.set(child, [...keys, child.key]);
    }
  }
  return path;
}

/** "NetworkPolicies": the resource's plural, with the kind's capitals. */
function pluralOf({ kind, resource: { plural } }: OwnerNode): string {
  return plural.replace(/./g, (letter, i: number) => (kind[i]?.toLowerCase() === letter ? kind[i] : letter));
}
