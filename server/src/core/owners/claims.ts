import { groupKindOf } from '../object';
import { countOf, listOf } from '../text/phrases';
import { type Destiny, lostIn, namespacesAmong } from './fates';
import type { OwnerGraph } from './graph';
import { type OwnerNode, titleOf } from './node';
import { tieOf } from './ties';

const claimKind = 'PersistentVolumeClaim';
const mostNamed = 10;

/** " in shop", where the warnings span namespaces. */
type Placing = (node: OwnerNode) => string;

export function isClaimNode(node: OwnerNode): boolean {
  return tieOf(node) === 'mount';
}

/** What a deletion does to stored data: the claims that are lost, those that may be, and those that stay. */
export function claimWarnings(graph: OwnerGraph, destinies: readonly Destiny[]): string[] {
  const lost = lostIn(destinies);
  const lostNamespaces = namespacesAmong(lost);
  const statefulSets = destinies.filter((destiny) => lost.has(destiny.node) && destiny.node.status?.claimTemplates);
  const claims = statefulSets.length > 0 ? graph.nodes().filter(isClaimNode) : [];
  const lostClaims = [...lost].filter(isClaimNode);
  const namespaces = new Set([...lostClaims, ...statefulSets.map(({ node }) => node)].map((each) => each.namespace));
  const placeOf: Placing = ({ namespace }) => (namespaces.size > 1 && namespace ? ` in ${namespace}` : '');
  return [
    ...lossWarning(graph, lostClaims, placeOf),
    ...[...lost].flatMap(unreadWarning),
    ...statefulSets.flatMap((destiny) => {
      const own = claims.filter((claim) => isClaimOf(destiny.node, claim));
      const subject = `The volume claims of ${titleOf(destiny.node)}${placeOf(destiny.node)}`;
      if (own.length > 0 || !graph.mayLack(claimKind)) return stayingNote(subject, destiny, own, lost);
      return blindWarning(subject, destiny, lostNamespaces.has(destiny.node.namespace));
    }),
  ];
}

function lossWarning(graph: OwnerGraph, lost: readonly OwnerNode[], placeOf: Placing): string[] {
  if (lost.length === 0) return [];
  const volumes = graph.nodes().filter((node) => tieOf(node) === 'binding');
  const policies = new Map(volumes.map((volume) => [volume.name, volume.status?.reclaimPolicy]));
  const dataOf = ({ status }: OwnerNode) => {
    if (status && !status.volumeName) return 'no volume yet';
    const policy = policies.get(status?.volumeName ?? '');
    if (policy === 'Retain') return 'its volume is retained';
    return policy ? 'its data is deleted too' : 'its data too, unless the reclaim policy is Retain';
  };
  const claims = lost.map((claim) => `${claim.name}${placeOf(claim)} (${dataOf(claim)})`);
  return [`${countOf(lost.length, 'volume claim')} will be lost: ${listOf(claims, mostNamed)}.`];
}

function unreadWarning(head: OwnerNode): string[] {
  const names = (head.unreadMembers ?? []).filter((id) => groupKindOf(id) === claimKind).map(({ name }) => name);
  if (names.length === 0) return [];
  return [
    `${countOf(names.length, 'volume claim')} of ${titleOf(head)} could not be read, and may be lost: ${listOf(names, mostNamed)}.`,
  ];
}

function stayingNote(
  subject: string,
  destiny: Destiny,
  claims: readonly OwnerNode[],
  lost: ReadonlySet<OwnerNode>,
): string[] {
  const names = claims.filter((claim) => !lost.has(claim)).map(({ name }) => name);
  return names.length > 0 ? [staying(subject, destiny, names.sort())] : [];
}

/** The StatefulSet's own spec tells of the claims that cannot be seen. */
function blindWarning(subject: string, destiny: Destiny, losesNamespace: boolean): string[] {
  const { node, isOrphaning } = destiny;
  const { claimTemplates = [], ordinals = [], deletesClaims } = node.status ?? {};
  const names = claimTemplates.flatMap((template) => ordinals.map((ordinal) => `${template}-${node.name}-${ordinal}`));
  const unread = 'They could not be read, so this goes by its spec.';
  if (!losesNamespace && (!deletesClaims || isOrphaning)) return [`${staying(subject, destiny, names)} ${unread}`];
  const why = losesNamespace ? 'with their namespace' : '(whenDeleted: Delete)';
  return [`${subject} will be lost ${why}${named(names)}. ${unread}`];
}

function staying(subject: string, { node, isOrphaning }: Destiny, names: readonly string[]): string {
  const why = !node.status?.deletesClaims ? ' (whenDeleted: Retain)' : isOrphaning ? ', orphaned' : '';
  return `${subject} stay${why}${named(names)}.`;
}

function named(names: readonly string[]): string {
  return names.length > 0 ? `: ${listOf(names, mostNamed)}` : '';
}

/** Any ordinal counts, since a claim outlasts a scale-down. */
function isClaimOf({ namespace, name, status }: OwnerNode, claim: OwnerNode): boolean {
  const stem = claim.name.replace(/-\d+$/, '');
  const isNamed = stem !== claim.name && status?.claimTemplates?.some((template) => stem === `${template}-${name}`);
  return claim.namespace === namespace && isNamed === true;
}
