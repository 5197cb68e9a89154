import { countOf, listOf } from '../text/phrases';
import type { Policy } from './policy';
import type { Destiny } from './fates';
import type { OwnerGraph } from './graph';
import { isUndeletable } from './namespaces';
import type { OwnerNode } from './node';
import { tieOf } from './ties';
import { reachable } from './walk';

/** What it means when `kubectl delete` returns. */
export function guaranteeOf(graph: OwnerGraph, target: OwnerNode, policy: Policy, destinies: Destiny[]): string {
  if (isUndeletable(target)) return 'Fails with Forbidden, and nothing is deleted.';
  const [own, ...others] = destinies;
  if (own?.fate === 'terminating')
    return 'Does not return while the target is Terminating. Interrupting it does not undo the deletion.';

  const blocking = (owner: OwnerNode) =>
    graph.linksDown(owner).flatMap(({ dependent, reference }) => (reference.blockOwnerDeletion ? dependent : []));
  const awaited = reachable([target], policy === 'foreground' ? blocking : () => []);
  const holdsContents = tieOf(target) === 'content' || tieOf(target) === 'instance';
  const leaving = others.filter(({ fate }) => fate === 'deleted' || fate === 'terminating');
  const early = leaving.filter(({ node, unreferenced, step = Infinity }) =>
    unreferenced ? holdsContents : awaited.has(node) && step < (own?.step ?? 0),
  ).length;
  const late = leaving.length - early;

  const gone = early > 0 ? `the target and ${countOf(early, 'other object')} are gone` : 'the target is gone';
  const released = destinies.some(({ fate }) => fate === 'orphaned') ? ' and its dependents are released' : '';
  const why = policy === 'foreground' ? ': it waits only for blockOwnerDeletion references' : '';
  const rest = late > 0 ? ` ${countOf(late, 'object')} may still be there${why}.` : '';
  return `Returns once ${gone}${released}.${rest}`;
}

export function claimWarnings(graph: OwnerGraph, destinies: Destiny[]): string[] {
  const lost = destinies.flatMap(({ node, goesInTheEnd, fate }) =>
    (goesInTheEnd || fate === 'terminating') && tieOf(node) === 'mount' ? node : [],
  );
  if (lost.length === 0) return [];
  const policies = new Map(
    graph
      .nodes()
      .filter((node) => tieOf(node) === 'binding')
      .map((volume) => [volume.name, volume.status?.reclaimPolicy]),
  );
  const dataOf = ({ status }: OwnerNode) => {
    if (status && !status.volumeName) return 'no volume yet';
    const policy = policies.get(status?.volumeName ?? '');
    if (policy === 'Retain') return 'its volume is retained';
    return policy ? 'its data is deleted too' : 'its data too, unless the reclaim policy is Retain';
  };
  const claims = listOf(
    lost.map((claim) => `${claim.name} (${dataOf(claim)})`),
    10,
  );
  return [`${countOf(lost.length, 'volume claim')} will be lost: ${claims}.`];
}
