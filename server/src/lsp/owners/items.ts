import type { OwnerNode } from '../../core/owners/node';
import type { Outline, OutlineRow } from '../../core/owners/outline';
import type { Tone } from '../../core/owners/row-marks';
import { plainText } from '../../core/text/escape';
import { ageOf } from '../../core/text/phrases';
import {
  allFinalizers,
  type ClusterInfo,
  describeCoverage,
  describeFinalizer,
  objectIdOf,
  type OwnerView,
  titleOf,
} from '../../engine';
import type { Origin, OwnerItem } from '../../protocol';
import { narrowRowOf } from './narrow';

const gravestFirst: Tone[] = ['terminating', 'broken', 'not-ready', 'ready', 'guarded'];

export function itemsUnder(outline: Outline, path: string[], origin: Origin): OwnerItem[] {
  const now = Date.now();
  return outline.children(path, now).map((row) => ({
    path: [...path, row.key],
    label: plainText(row.label),
    description: plainText(row.marks.map(({ text }) => text).join(' · ')),
    tooltip: tooltipOf(row, now).map(plainText).join('\n'),
    role: row.role ?? (row.node ? 'object' : 'fold'),
    tone: gravestFirst.find((tone) => row.marks.some((mark) => mark.tone === tone)) ?? 'plain',
    children: !row.children ? 'none' : outline.startsOpen(row) ? 'open' : 'closed',
    target: row.node && { origin, object: objectIdOf(row.node) },
    narrow: narrowRowOf(row),
    isMember: row.isMember,
    isSet: row.node?.holdings && true,
    isStandIn: row.node?.isStandIn,
    isAbsent: row.node?.holdings?.absence && true,
  }));
}

export function noticeOf({ outage }: OwnerView, cluster: ClusterInfo): string | undefined {
  if (outage) return plainText(`Out of date, and retrying. ${outage.message}`);
  return describeCoverage({ unsearched: [], fromSnapshot: cluster.kind === 'snapshot' })[0];
}

function tooltipOf({ label, marks, node, role, detail, above, isMember }: OutlineRow, now: number): string[] {
  const summary = detail ?? marks.map(({ text }) => text).join(', ');
  const membership = isMember && above ? `A member of ${titleOf(above)}, with no ownerReference to it` : '';
  return [label, summary, membership, ...(node && !role && !node.isStandIn ? factsOf(node, now) : [])].filter(Boolean);
}

function factsOf(node: OwnerNode, now: number): string[] {
  const { apiVersion, namespace, uid, terminatingSince, references } = node;
  const stuckFor = ageOf(terminatingSince, now);
  return [
    `${apiVersion}, ${namespace ? `namespace ${namespace}` : 'cluster-scoped'}, uid ${uid}`,
    ...(stuckFor ? [`Terminating for ${stuckFor}`] : []),
    ...references.map(
      (reference) =>
        `${reference.controller ? 'Controlled' : 'Owned'} by ${titleOf(reference)}` +
        (reference.blockOwnerDeletion ? ', whose foreground deletion waits for it (blockOwnerDeletion)' : ''),
    ),
    ...allFinalizers(node).map((finalizer) => `Finalizer ${describeFinalizer(finalizer)}`),
  ];
}
