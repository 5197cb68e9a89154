import { Failure } from '../../core/failure';
import { managersOf } from '../../core/fields/managers';
import type { Code } from '../../core/findings/registry';
import { groupBy } from '../../core/maps';
import { idOf, type ObjectId } from '../../core/object';
import { outOfDate, type Provenance } from '../../core/provenance';
import { countOf } from '../../core/text/phrases';
import type { DocumentResult } from '../check-document';
import { topOf } from '../documents';
import { placeProblem } from '../placement';
import { failureOf, type ObjectResult, type PlacedFinding, planOf } from '../results';
import { notesOn } from './notes';
import { isRefused } from './preview';
import { provenanceOf } from './provenance';

// What an editor shows of a document as a whole.

const counted: [Code, string][] = [
  ['conflict', 'conflict'],
  ['rejected', 'rejection'],
  ['overwrite', 'overwrite'],
  ['reverts-to-default', 'revert'],
  ['field-deleted', 'deletion'],
  ['not-applied', 'lost value'],
  ['restarts-pods', 'restart'],
  ['field-contested', 'contested field'],
];

/** An object that is written in a document. */
export interface Written {
  /** The offset of its first line. */
  start: number;
  id: ObjectId;
  result: ObjectResult;
}

export interface DocumentStatus {
  /** `idle` is a document with nothing to check. */
  state: 'idle' | 'checked' | 'unchecked' | 'disconnected';
  /** Why the document, or a part of it, is not checked. */
  problem?: string;
  provenance?: Provenance;
  isHalfTyped?: boolean;
  objects: ObjectId[];
  refused: ObjectId[];
  appliers: { applier: string; manager: string; force: boolean }[];
  notes: string[];
}

export function objectsWrittenIn({ name, syntax, loaded, objects }: DocumentResult): Written[] {
  const results = new Map(objects.map((result) => [result.rendered, result]));
  return syntax.manifests.flatMap((manifest) => {
    const [field] = loaded?.rendered.fieldsAt(name, manifest.locate(['metadata']).anchor.start) ?? [];
    const result = field && results.get(field.rendered);
    const start = Math.min(...['apiVersion', 'kind', 'metadata'].map((key) => manifest.locate([key]).anchor.start));
    return result ? { start, id: idOf(result.manifest), result } : [];
  });
}

/** "3 managers, 1 conflict". None for an object that could not be looked up. */
export function summaryOf(result: ObjectResult): string | undefined {
  if (result.state === 'unchecked') return undefined;
  const { live, findings } = result;
  const names = new Set(managersOf(live.object).map(({ name }) => name));
  const counts = counted.flatMap(([code, noun]) => {
    const count = findings.filter((finding) => finding.code === code).length;
    return count > 0 ? countOf(count, noun) : [];
  });
  const isPartial = findings.some(({ code }) => code === 'unchecked');
  const caveat = live.stale ? [outOfDate] : isPartial ? ['not fully checked'] : [];
  return [live.object ? countOf(names.size, 'manager') : 'New object', ...counts, ...caveat].join(', ');
}

export function statusOf(document: DocumentResult): DocumentStatus {
  const { link, obstacle, objects, findings, syntax, loaded } = document;
  const provenance = provenanceOf(document);
  const problem =
    obstacle ??
    provenance?.staleness ??
    objects.map(failureOf).find(Boolean)?.message ??
    findings.find(({ code }) => code === 'unchecked')?.message;
  const appliers = objects.flatMap((result) => {
    const plan = planOf(result);
    return plan ? { applier: plan.applier, manager: plan.manager, force: plan.force } : [];
  });
  return {
    state: isDisconnected(document) ? 'disconnected' : problem ? 'unchecked' : link ? 'checked' : 'idle',
    problem,
    provenance,
    isHalfTyped:
      syntax.unreadable.length > 0 || (objects.length === 0 && Boolean(loaded?.problems.length)) || undefined,
    objects: objects.map(({ manifest }) => idOf(manifest)),
    refused: objects.filter(isRefused).map(({ manifest }) => idOf(manifest)),
    appliers: [...new Map(appliers.map((each) => [JSON.stringify(each), each])).values()],
    notes: [...document.notes, ...notesOn(objects, link?.origin !== undefined && 'snapshot' in link.origin)],
  };
}

/** An editor that shows the status needs no squiggle to say that it is not connected. */
export function findingsToShow(document: DocumentResult, showsStatus: boolean): PlacedFinding[] {
  const { name, text, findings, obstacle, isLive } = document;
  if (isLive) return [];
  const anchor = (document.chart ? undefined : document.syntax.manifests[0]?.locate([]).anchor) ?? topOf(document);
  const atTop = (message: string): PlacedFinding => placeProblem({ message, file: name, text, anchor });

  if (obstacle) return showsStatus ? [] : [atTop(obstacle)];
  if (showsStatus && isDisconnected(document)) return findings.filter(({ result }) => !result);
  const staleness = provenanceOf(document)?.staleness;
  return [...withoutRepeats(findings), ...(staleness ? [atTop(staleness)] : [])];
}

/** Keeps the first of the `unchecked` findings that give the same reason, and says how many more it stands for. */
export function withoutRepeats(findings: readonly PlacedFinding[]): PlacedFinding[] {
  const groups = groupBy(findings, (each) =>
    each.code === 'unchecked' && each.result && !each.path ? each.message : each,
  );
  return [...groups.values()].map(([first, ...rest]) =>
    rest.length === 0
      ? first
      : { ...first, message: `${first.message} (${rest.length + 1} objects are not checked for this reason.)` },
  );
}

export function isDisconnected({ link }: DocumentResult): boolean {
  return link?.cluster instanceof Failure && link.cluster.reason === 'not-connected';
}

export function isFailing({ objects }: DocumentResult): boolean {
  return objects.some(failureOf);
}

/** Whether a read-only document shows an older live object or render than there is. */
export function isBehind({ isLive, isBehind: isRenderBehind = false, objects }: DocumentResult): boolean {
  const hasMovedOn = (result: ObjectResult): boolean =>
    result.state !== 'unchecked' &&
    result.live.object?.metadata.resourceVersion !== result.manifest.metadata.resourceVersion;
  return isLive ? objects.some(hasMovedOn) : isRenderBehind;
}
