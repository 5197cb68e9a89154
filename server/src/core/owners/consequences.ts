import { countOf } from '../text/phrases';
import type { Policy } from './policy';
import type { Destiny } from './fates';
import type { OwnerGraph } from './graph';
import { isUndeletable } from './namespaces';
import type { OwnerNode } from './node';
import { tieOf } from './ties';
import { reachable } from './walk';

/** What it means when the command returns. */
export function guaranteeOf(graph: OwnerGraph, target: OwnerNode, policy: Policy, destinies: Destiny[]): string {
  if (isUndeletable(target)) return 'Fails with Forbidden, and nothing is deleted.';
  const [own, ...others] = destinies;
  if (own?.fate === 'terminating')
    return 'Does not return while the target is Terminating. Interrupting it does not undo the deletion.';

  const blocking = (owner: OwnerNode) =>
    graph.linksDown(owner).flatMap(({ dependent, reference }) => (reference.blockOwnerDeletion ? dependent : []));
  const { waits, cascade } = target.holdings ?? {};
  const members = waits ? graph.sets.membersOf(target).map(({ member }) => member) : [];
  const awaited = new Set([
    ...reachable([target], policy === 'foreground' ? blocking : () => []),
    ...reachable(members, cascade === 'foreground' ? blocking : () => []),
  ]);
  const holdsContents = tieOf(target) === 'content' || tieOf(target) === 'instance';
  const leaving = others.filter(({ fate }) => fate === 'deleted' || fate === 'terminating');
  const early = leaving.filter(
    ({ node, unreferenced, step = Infinity }) =>
      (unreferenced && holdsContents) || (awaited.has(node) && step < (own?.step ?? 0)),
  ).length;
  const late = leaving.length - early;

  if (target.isStandIn) return 'Returns once the deletions have been requested. The objects may still be there.';
  const gone = early > 0 ? `the target and ${countOf(early, 'other object')} are gone` : 'the target is gone';
  const released = destinies.some(({ fate }) => fate === 'orphaned') ? ' and its dependents are released' : '';
  const why = policy === 'foreground' && !target.holdings ? ': it waits only for blockOwnerDeletion references' : '';
  const rest = late > 0 ? ` ${countOf(late, 'object')} may still be there${why}.` : '';
  return `Returns once ${gone}${released}.${rest}`;
}
