import { groupBy } from '../../core/maps';
import type { OwnerNode } from '../../core/owners/node';
import type { Mark, Row } from '../../core/owners/rows';
import type { Hold } from '../../core/owners/terminating';
import { plainText } from '../../core/text/escape';
import { allFinalizers, holdsOf, objectIdOf, rootRows, titleOf, type Tree } from '../../engine';
import { colours } from '../terminal';
import { reportLines } from './sections';

/** Deeper rows give their depth as a number, or a long chain would print as a triangle of blanks. */
const deepestIndent = 20;
const mostHolds = 20;

export function treeLines(tree: Tree, now: number, unfolded = false): string[] {
  const { target, family } = tree;
  const paint = {
    plain: colours.dim,
    guarded: colours.cyan,
    ready: colours.green,
    'not-ready': colours.yellow,
    terminating: colours.red,
    broken: colours.red,
  };
  const marksOf = (marks: Mark[]) =>
    marks.map(({ text, tone }) => paint[tone](plainText(text))).join(colours.dim(' · '));

  const lines: string[] = [];
  const drawn = new Set<OwnerNode>();
  const stack: { row: Row; depth: number; indent: string; isLast: boolean }[] = [];
  const push = (rows: Row[], depth: number, indent: string) =>
    rows.toReversed().forEach((row, index) => stack.push({ row, depth, indent, isLast: index === 0 }));
  let hasFolds = false;

  push(rootRows(family, { now, focus: new Set([target]), unfolded }), 0, '');
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { row, depth, indent, isLast } = next;
    const { node, children } = row;
    const isRepeat = node && children && drawn.has(node);
    const marks: Mark[] = isRepeat ? [...row.marks, { text: 'dependents shown above', tone: 'plain' }] : row.marks;
    const branch = depth === 0 ? '' : `${indent}${isLast ? '└─' : '├─'} ${depth > deepestIndent ? `[${depth}] ` : ''}`;
    const style = node === target ? colours.bold : node ? String : colours.dim;
    lines.push(`${colours.dim(branch)}${style(plainText(row.label))}  ${marksOf(marks)}`.trimEnd());
    hasFolds ||= !node;
    if (!node || !children || isRepeat) continue;
    drawn.add(node);
    push(children(), depth + 1, depth === 0 || depth >= deepestIndent ? indent : indent + (isLast ? '   ' : '│  '));
  }

  return reportLines(
    tree,
    lines,
    holdLines(holdsIn(tree), unfolded),
    hasFolds ? [colours.dim('--all shows what is folded.')] : [],
  );
}

/** Flat, as a chain can be deeper than a reader's JSON parser goes. */
export function treeJson(tree: Tree): object {
  const { target, family, unsearched, fromSnapshot } = tree;
  const identify = (node: OwnerNode) => ({ ...objectIdOf(node), uid: node.uid });
  return {
    target: identify(target),
    roots: family.roots.map(({ uid }) => uid),
    objects: family.inOrder().map((node) => ({
      ...identify(node),
      creationTimestamp: node.created,
      deletionTimestamp: node.terminatingSince,
      readiness: node.status?.readiness,
      finalizers: allFinalizers(node),
      inCycle: family.isInCycle(node),
      owners: family.graph.linksUp(node).map(({ reference, state }) => ({ ...reference, state })),
    })),
    heldBy: holdsIn(tree).map(({ node, reason }) => ({ ...identify(node), reason })),
    unsearched,
    fromSnapshot,
  };
}

function holdsIn({ family }: Tree): Hold[] {
  return holdsOf(
    family.graph,
    family.inOrder().filter(({ terminatingSince }) => terminatingSince),
  );
}

function holdLines(holds: Hold[], unfolded: boolean): string[] {
  if (holds.length === 0) return [];
  const holders = [...groupBy(holds, ({ node }) => node)];
  const shown = unfolded ? holders : holders.slice(0, mostHolds);
  return [
    colours.bold('Why is this Terminating?'),
    ...shown.flatMap(([node, own]) => [
      `  ${plainText(titleOf(node))}`,
      ...own.map(({ reason }) => `    ${plainText(reason)}`),
    ]),
    ...(shown.length < holders.length ? [`  and ${holders.length - shown.length} more, which --all shows`] : []),
  ];
}
