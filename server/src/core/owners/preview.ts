import { type Destination, destinationFlags } from '../destination';
import { groupBy } from '../maps';
import { groupOf, type ObjectId } from '../object';
import { shellCommand } from '../text/escape';
import { countOf } from '../text/phrases';
import { caveatsOf } from './caveats';
import { claimWarnings, isClaimNode } from './claims';
import { guaranteeOf } from './consequences';
import { type Destiny, destiniesOf, type Fate } from './fates';
import type { OwnerGraph } from './graph';
import { isUndeletable } from './namespaces';
import { objectIdOf, type OwnerNode, titleOf } from './node';
import type { Policy } from './policy';
import { recreationWarning, restorationWarnings } from './recreation';
import { doubtWarnings, recordWarning, stallWarnings } from './set-warnings';

export interface PreviewedObject extends ObjectId, Omit<Destiny, 'node' | 'isOrphaning'> {
  uid: string;
}

/** What deleting one object under one policy will do. */
export interface PolicyPreview {
  cascade: Policy;
  /** The target first, then the volume claims. */
  objects: PreviewedObject[];
  /** "4 deleted, 1 orphaned". */
  summary: string;
  /** What the command's return does and does not promise. */
  guarantee: string;
  /** Those on volume claims come first. */
  warnings: string[];
  /** What it may do beyond `objects`. */
  caveats: string[];
  command: string;
}

const fates: Fate[] = ['deleted', 'terminating', 'orphaned', 'kept'];

export function previewDeletion(
  graph: OwnerGraph,
  target: OwnerNode,
  cascade: Policy,
  destination: Destination,
): PolicyPreview {
  const destinies = destiniesOf(graph, target, cascade);
  const byFate = groupBy(destinies, ({ fate }) => fate);
  const racing = destinies.filter(({ otherwise }) => otherwise.length > 0).length;
  const raceWarning = `The fate of ${countOf(racing, 'object')} depends on which the garbage collector gets to first.`;
  return {
    cascade,
    objects: claimsFirst(destinies).map(({ node, isOrphaning, ...destiny }) => ({
      ...objectIdOf(node),
      uid: node.uid,
      ...destiny,
    })),
    summary: fates.flatMap((fate) => (byFate.has(fate) ? `${byFate.get(fate)?.length ?? 0} ${fate}` : [])).join(', '),
    guarantee: guaranteeOf(graph, target, cascade, destinies),
    warnings: [
      ...claimWarnings(graph, destinies),
      ...doubtWarnings(graph, destinies),
      ...stallWarnings(destinies),
      ...recordWarning(graph, target),
      ...(isUndeletable(target)
        ? [`The API server refuses to delete ${titleOf(target)}.`]
        : recreationWarning(graph, target, destinies)),
      ...restorationWarnings(graph, target, destinies),
      ...(racing > 0 ? [raceWarning] : []),
    ],
    caveats: caveatsOf(graph, destinies),
    command: target.holdings?.command?.(cascade, destination) ?? deleteCommand(target, cascade, destination),
  };
}

function claimsFirst(destinies: readonly Destiny[]): Destiny[] {
  const others = destinies.slice(1);
  const isClaim = ({ node }: Destiny): boolean => isClaimNode(node);
  return [...destinies.slice(0, 1), ...others.filter(isClaim), ...others.filter((each) => !isClaim(each))];
}

function deleteCommand(
  { apiVersion, resource, namespace, name }: OwnerNode,
  cascade: Policy,
  destination: Destination,
): string {
  const type = [resource.plural, groupOf(apiVersion)].filter(Boolean).join('.');
  const scope = namespace ? ['-n', namespace] : [];
  const words = ['kubectl', 'delete', `${type}/${name}`, `--cascade=${cascade}`, ...scope];
  return `${shellCommand(...words)} ${destinationFlags(destination)}`;
}
