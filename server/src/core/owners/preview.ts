import { type Destination, destinationFlags } from '../destination';
import { groupBy } from '../maps';
import { groupOf, type ObjectId } from '../object';
import { shellCommand } from '../text/escape';
import { countOf } from '../text/phrases';
import type { Policy } from './policy';
import { claimWarnings, guaranteeOf } from './consequences';
import { type Destiny, destiniesOf, type Fate } from './fates';
import type { OwnerGraph } from './graph';
import { isUndeletable } from './namespaces';
import { objectIdOf, type OwnerNode, titleOf } from './node';
import { recreationWarning } from './recreation';

export interface PreviewedObject extends ObjectId, Omit<Destiny, 'node'> {
  uid: string;
}

/** What deleting one object under one policy will do. */
export interface PolicyPreview {
  cascade: Policy;
  /** The target first. */
  objects: PreviewedObject[];
  /** "4 deleted, 1 orphaned". */
  summary: string;
  /** What the command's return does and does not promise. */
  guarantee: string;
  warnings: string[];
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
    objects: destinies.map(({ node, ...destiny }) => ({ ...objectIdOf(node), uid: node.uid, ...destiny })),
    summary: fates.flatMap((fate) => (byFate.has(fate) ? `${byFate.get(fate)?.length ?? 0} ${fate}` : [])).join(', '),
    guarantee: guaranteeOf(graph, target, cascade, destinies),
    warnings: [
      ...claimWarnings(graph, destinies),
      ...(isUndeletable(target)
        ? [`The API server refuses to delete ${titleOf(target)}.`]
        : recreationWarning(graph, target, destinies)),
      ...(racing > 0 ? [raceWarning] : []),
    ],
    command: deleteCommand(target, cascade, destination),
  };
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
