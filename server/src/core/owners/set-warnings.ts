import { identityOf } from '../sets/identity';
import { type Destiny, isLost, lostIn } from './fates';
import type { OwnerGraph } from './graph';
import { type OwnerNode, titleOf } from './node';

// What the fates in a preview do not tell of a set.

/** The spared members that may go all the same. */
export function doubtWarnings(graph: OwnerGraph, destinies: readonly Destiny[]): string[] {
  const lost = lostIn(destinies);
  return [...lost]
    .flatMap((head) => graph.sets.membersOf(head))
    .flatMap(({ member, terms: { doubt } }) =>
      doubt && !lost.has(member) ? `${titleOf(member)} may be deleted all the same: ${doubt}` : [],
    );
}

/** The sets that lose what their tool needs before it is done with them. With a finalizer, that waits for them. */
export function stallWarnings(destinies: readonly Destiny[]): string[] {
  const lost = destinies.filter(isLost);
  const byIdentity = new Map(lost.map((destiny) => [identityOf(destiny.node), destiny]));
  return lost.flatMap(({ node, step = Infinity }) => {
    const { needs } = node.holdings ?? {};
    const needed = needs && byIdentity.get(identityOf(needs));
    if (!needed || needed.node.finalizers.length > 0 || (needed.step ?? Infinity) > step) return [];
    return `${titleOf(node)} will probably stay Terminating, with its members: deleting them takes ${titleOf(needed.node)}, which goes first.`;
  });
}

/** For one of the records in which a tool keeps a set that has no object of its own. */
export function recordWarning(graph: OwnerGraph, target: OwnerNode): string[] {
  return graph.sets.setsOf(target).flatMap(({ head, terms }) => {
    if (!terms.isRecord || !head.isStandIn || head.holdings.absence) return [];
    const isOnly = graph.sets.membersOf(head).filter((each) => each.terms.isRecord).length === 1;
    return isOnly
      ? `It is the only record of ${titleOf(head)}. Without it, the release is forgotten, and its objects stay.`
      : [];
  });
}
