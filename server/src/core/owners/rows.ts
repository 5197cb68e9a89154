import { groupBy } from '../maps';
import { groupKindOf } from '../object';
import { ageOf, countOf, listOf } from '../text/phrases';
import type { Family } from './family';
import { allFinalizers } from './finalizers';
import { explainLink } from './graph';
import { byKindAndName, type OwnerNode, titleOf } from './node';

export type Tone = 'plain' | 'guarded' | 'ready' | 'not-ready' | 'terminating' | 'broken';

/** A few words about an object, and how much they matter. */
export interface Mark {
  text: string;
  tone: Tone;
}

/** One line of the owner tree, in a terminal or in an editor. */
export interface Row {
  /** Unique among its siblings, and the same from one moment to the next. */
  key: string;
  label: string;
  marks: Mark[];
  /** None for a fold. */
  node?: OwnerNode;
  children?: () => Row[];
}

export interface RowOptions {
  now: number;
  /** These are never folded away. */
  focus: ReadonlySet<OwnerNode>;
  unfolded?: boolean;
}

const longList = 25;
const headOfLongList = 10;
const foldPage = 500;

export function rootRows(family: Family, options: RowOptions): Row[] {
  const namespaces = new Set([...family.members].flatMap(({ namespace }) => namespace ?? []));

  // An object is drawn under each of its owners, and can have hundreds.
  const ownMarks = new Map<OwnerNode, Mark[]>();

  function objectRow(node: OwnerNode, owner?: OwnerNode): Row {
    const label = namespaces.size > 1 && node.namespace ? `${titleOf(node)} in ${node.namespace}` : titleOf(node);
    const row = { key: node.uid, label, node };
    if (owner && family.closesCycle(owner, node)) return { ...row, marks: [mark('cycle: see above', 'broken')] };
    const own = ownMarks.get(node) ?? marksOf(node, family, options.now);
    if (node.references.length > 1) ownMarks.set(node, own);
    const { controller, blockOwnerDeletion } = node.references.find(({ uid }) => uid === owner?.uid) ?? {};
    const marks = [
      ...own,
      ...(controller ? [mark('controller')] : []),
      ...(blockOwnerDeletion ? [mark('blocks owner')] : []),
    ];
    const isLeaf = family.dependentsOf(node).length === 0;
    return { ...row, marks, children: isLeaf ? undefined : () => siblingRows(family.dependentsOf(node), node) };
  }

  function siblingRows(siblings: OwnerNode[], owner?: OwnerNode): Row[] {
    const rowsOf = (nodes: OwnerNode[]) => nodes.map((node) => objectRow(node, owner));
    const owning = new Set(siblings.filter((node) => family.dependentsOf(node).length > 0));
    const sorted = siblings.toSorted((a, b) => Number(owning.has(b)) - Number(owning.has(a)) || byKindAndName(a, b));
    if (options.unfolded) return rowsOf(sorted);

    const standsOut = (node: OwnerNode) => options.focus.has(node) || node.terminatingSince !== undefined;
    const isOld = (node: OwnerNode) =>
      owner !== undefined && node.kind === 'ReplicaSet' && node.status?.idle && !owning.has(node) && !standsOut(node);
    const rest = (nodes: [OwnerNode, ...OwnerNode[]], key: string, start: number): Row => ({
      key: `${key}/${start}`,
      label: `${nodes.length - start} more ${pluralOf(nodes[0])}`,
      marks: [],
      children: () => {
        const end = start + foldPage;
        return [...rowsOf(nodes.slice(start, end)), ...(end < nodes.length ? [rest(nodes, key, end)] : [])];
      },
    });

    return [...groupBy(sorted, (node) => (isOld(node) ? 'old' : groupKindOf(node)))].flatMap(([key, nodes]) => {
      if (key === 'old' && nodes.length > 1)
        return [
          {
            key,
            label: countOf(nodes.length, 'old ReplicaSet'),
            marks: [mark('no Pods')],
            children: () => rowsOf(nodes),
          },
        ];
      if (nodes.length <= longList) return rowsOf(nodes);
      const urgency = (node: OwnerNode) => (standsOut(node) ? 2 : Number(node.status?.readiness?.ready === false));
      nodes.sort((a, b) => Number(options.focus.has(b)) - Number(options.focus.has(a)) || urgency(b) - urgency(a));
      const shown = Math.max(headOfLongList, nodes.filter((node) => options.focus.has(node)).length);
      return [...rowsOf(nodes.slice(0, shown)), ...(shown < nodes.length ? [rest(nodes, key, shown)] : [])];
    });
  }

  return siblingRows(family.roots);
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

/** A narrow sidebar cuts off the end, so what is usual comes last. */
function marksOf(node: OwnerNode, family: Family, now: number): Mark[] {
  const marks: Mark[] = [];
  const { readiness } = node.status ?? {};
  if (node.terminatingSince) marks.push(mark('Terminating', 'terminating'));
  else if (readiness) marks.push(mark(readiness.text, readiness.ready ? 'ready' : 'not-ready'));
  if (family.isInCycle(node)) marks.push(mark('in a cycle', 'broken'));
  for (const link of family.graph.linksUp(node))
    if (link.state !== 'valid') marks.push(mark(explainLink(link), link.state === 'unread' ? 'plain' : 'broken'));
  const age = ageOf(node.created, now);
  if (age) marks.push(mark(age));

  if (node.references.length > 1) marks.push(mark(`${node.references.length} owners`));
  const finalizers = allFinalizers(node).map(({ name }) => name);
  const noun = finalizers.length > 1 ? 'finalizers' : 'finalizer';
  if (finalizers.length > 0) marks.push(mark(`${noun} ${listOf(finalizers, 3)}`, 'guarded'));
  return marks;
}

/** "NetworkPolicies": the resource's plural, with the kind's capitals. */
function pluralOf({ kind, resource: { plural } }: OwnerNode): string {
  return plural.replace(/./g, (letter, i: number) => (kind[i]?.toLowerCase() === letter ? kind[i] : letter));
}

function mark(text: string, tone: Tone = 'plain'): Mark {
  return { text, tone };
}
