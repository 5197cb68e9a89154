import { groupBy } from '../../core/maps';
import type { OwnerNode } from '../../core/owners/node';
import type { Mark } from '../../core/owners/row-marks';
import type { Row } from '../../core/owners/rows';
import type { Hold } from '../../core/owners/terminating';
import { plainText } from '../../core/text/escape';
import { allFinalizers, holdsOf, objectIdOf, rootRows, titleOf, type Tree } from '../../engine';
import { colours } from '../terminal';
import { reportLines } from './sections';

/** Deeper rows give their depth as a number, or a long chain would print as a triangle of blanks. */
const deepestIndent = 20;
const mostHolds = 20;

export function treeLines(tree: Tree, now: number, unfolded = false): string[] {
  const { target, namespace, terminating, family } = tree;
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
  let [hasFolds, hasMembers] = [false, false];

  push(rootRows(family, { now, focus: new Set(target && [target]), unfolded, namespace }), 0, '');
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { row, depth, indent, isLast } = next;
    const { node, children } = row;
    const isRepeat = node && children && drawn.has(node);
    const marks: Mark[] = isRepeat ? [...row.marks, { text: 'dependents shown above', tone: 'plain' }] : row.marks;
    const fork = `${isLast ? '└' : '├'}${row.isMember ? '┄' : '─'}`;
    const branch = depth === 0 ? '' : `${indent}${fork} ${depth > deepestIndent ? `[${depth}] ` : ''}`;
    const style = !node ? colours.dim : node === target ? colours.bold : String;
    lines.push(`${colours.dim(branch)}${style(plainText(row.label))}  ${marksOf(marks)}`.trimEnd());
    hasFolds ||= !node;
    hasMembers ||= row.isMember === true;
    if (!node || !children || isRepeat) continue;
    drawn.add(node);
    push(children(), depth + 1, depth === 0 || depth >= deepestIndent ? indent : indent + (isLast ? '   ' : '│  '));
  }

  return reportLines(
    tree,
    terminating ? [`${plainText(titleOf(terminating))}  ${paint.terminating('Terminating')}`] : [],
    lines.length > 0 ? lines : [plainText(`Nothing was found in namespace ${namespace ?? ''}.`)],
    holdLines(holdsIn(tree), unfolded),
    [
      ...(hasMembers ? ['┄ is a member of the set above it; ─ has an ownerReference to the object above it.'] : []),
      ...(hasFolds ? ['--all shows what is folded.'] : []),
    ].map(colours.dim),
  );
}

/** Flat, as a chain can be deeper than a reader's JSON parser goes. */
export function treeJson(tree: Tree): object {
  const { target, namespace, family, unsearched, fromSnapshot } = tree;
  const identify = (node: OwnerNode) => ({ ...objectIdOf(node), uid: node.uid });
  return {
    target: target && identify(target),
    namespace,
    roots: family.roots.map(({ uid }) => uid),
    objects: family.inOrder().map((node) => ({
      ...identify(node),
      creationTimestamp: node.created,
      deletionTimestamp: node.terminatingSince,
      readiness: node.holdings?.readiness ?? node.status?.readiness,
      finalizers: allFinalizers(node),
      inCycle: family.isInCycle(node),
      owners: family.graph.linksUp(node).map(({ reference, state }) => ({ ...reference, state })),
      memberOf: family.graph.sets.setsOf(node).map(({ head, terms }) => ({
        ...identify(head),
        hasLeft: terms.hasLeft ?? false,
        isRecord: terms.isRecord ?? false,
      })),
      set: node.holdings && { ...node.holdings.id, absence: node.holdings.absence?.text, unread: node.unreadMembers },
      isStandIn: node.isStandIn,
    })),
    heldBy: holdsIn(tree).map(({ node, reason }) => ({ ...identify(node), reason })),
    unsearched,
    fromSnapshot,
  };
}

function holdsIn({ family, terminating }: Tree): Hold[] {
  const nodes = [...(terminating ? [terminating] : []), ...family.inOrder()];
  return holdsOf(
    family.graph,
    nodes.filter(({ terminatingSince }) => terminatingSince),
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
