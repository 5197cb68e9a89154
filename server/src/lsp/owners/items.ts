import type { OwnerNode } from '../../core/owners/node';
import type { Outline, OutlineRow } from '../../core/owners/outline';
import type { Tone } from '../../core/owners/rows';
import { plainText } from '../../core/text/escape';
import { ageOf } from '../../core/text/phrases';
import {
  allFinalizers,
  type ClusterInfo,
  compare,
  type DeletionPreview,
  describeCoverage,
  describeFinalizer,
  objectIdOf,
  type OwnerView,
  sharedWarnings,
  titleOf,
} from '../../engine';
import type { DeletionPage, Origin, OwnerItem } from '../../protocol';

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
  }));
}

export function noticeOf({ outage }: OwnerView, cluster: ClusterInfo): string | undefined {
  if (outage) return plainText(`Out of date, and retrying. ${outage.message}`);
  return describeCoverage({ unsearched: [], fromSnapshot: cluster.kind === 'snapshot' })[0];
}

export function deletionPage(preview: DeletionPreview, source: string): DeletionPage {
  const { target, policies } = preview;
  const shared = sharedWarnings(policies);
  return {
    title: plainText(titleOf(target)),
    place: plainText(target.namespace ? `Namespace ${target.namespace} of ${source}` : source),
    policies: policies.map(({ objects, warnings, ...policy }) => ({
      ...policy,
      warnings: warnings.filter((warning) => !shared.includes(warning)).map(plainText),
    })),
    rows: compare(policies).map(({ label, members, cells }) => ({
      label: plainText(label),
      members: members?.map(plainText),
      cells: cells.map((cell) => ({ ...cell, reason: plainText(cell.reason) })),
    })),
    warnings: [...shared, ...describeCoverage(preview)].map(plainText),
  };
}

function tooltipOf({ label, marks, node, role, detail }: OutlineRow, now: number): string[] {
  const summary = detail ?? marks.map(({ text }) => text).join(', ');
  return [label, summary, ...(node && !role ? factsOf(node, now) : [])].filter(Boolean);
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
