import { groupBy } from '../maps';
import { countOf, listOf } from '../text/phrases';
import { type Destiny, lostIn } from './fates';
import { foreignFinalizers } from './finalizers';
import type { OwnerGraph } from './graph';
import { type OwnerNode, titleOf, titlesOf } from './node';

/** What a deletion may do beyond the objects that its preview shows, in sentences. */
export function caveatsOf(graph: OwnerGraph, destinies: readonly Destiny[]): string[] {
  const lost = [...lostIn(destinies)];
  return [
    ...lost.flatMap((node) => [...(node.holdings?.caveats ?? []), ...unreadMembers(node)]),
    ...unknownOperators(lost),
    ...unknownNodes(graph, lost),
  ];
}

function unreadMembers(head: OwnerNode): string[] {
  const { unreadMembers: unread = [] } = head;
  if (unread.length === 0) return [];
  const count = countOf(unread.length, 'member');
  return [`${count} of ${titleOf(head)} could not be read, and may go with it: ${titlesOf(unread, 5)}.`];
}

function unknownOperators(lost: readonly OwnerNode[]): string[] {
  const held = lost.flatMap((node) => foreignFinalizers(node).map(({ name }) => ({ name, node })));
  if (held.length === 0) return [];
  const finalizers = [...groupBy(held, ({ name }) => name)].map(([name, group]) => {
    const holders = group.map(({ node }) => node);
    return `${name} on ${titlesOf(holders, 1)}`;
  });
  const named = listOf(finalizers, 4);
  return finalizers.length > 1
    ? [`The finalizers ${named} belong to unknown operators, and hide whatever those delete.`]
    : [`The finalizer ${named} belongs to an unknown operator, and hides whatever that operator deletes.`];
}

function unknownNodes(graph: OwnerGraph, lost: readonly OwnerNode[]): string[] {
  const isUnknown = graph.areNodesUnread && lost.some(({ status }) => status?.needsKubelet);
  return isUnknown ? ['Nodes could not be read. A Pod on one that is not ready stays Terminating.'] : [];
}
