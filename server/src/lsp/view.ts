import type { TextDocument } from 'vscode-languageserver-textdocument';
import { Failure } from '../core/failure';
import type { ManifestFile } from '../core/manifest/manifest';
import { idOf } from '../core/object';
import { duration } from '../core/text/phrases';
import type { Assessment } from '../engine/assessment';
import { notesOn } from '../engine/notes';
import { type Review, type ReviewOptions, withoutRepeats } from '../engine/review';
import { type PlacedFinding, problem } from '../engine/source';
import type { Reading } from '../engine/workbench';
import type { FileStatus } from '../protocol';
import type { Link } from './session';

/** One version of an open file, read and linked to its cluster but not yet checked. */
export interface Draft extends Reading {
  /** The file's path, or its URI if it has none. */
  name: string;
  /** A copy that later edits do not change. */
  document: TextDocument;
  parsed: ManifestFile;
  /** None where there is nothing to check. */
  link?: Link;
  options: Omit<ReviewOptions, 'confirming'>;
}

/** The same, checked. */
export interface View extends Draft {
  review: Review;
}

/** Each object written in the file, with the offset where it starts and what we know about it. */
export function objectsIn({ name, parsed, source, review }: View): { start: number; assessment: Assessment }[] {
  return parsed.manifests.flatMap((manifest) => {
    const subject = source.at(name, manifest.locate(['metadata']).anchor.start)[0]?.subject;
    const assessment = subject && review.assessments.get(subject);
    const start = Math.min(...['apiVersion', 'kind', 'metadata'].map((key) => manifest.locate([key]).anchor.start));
    return assessment ? { start, assessment } : [];
  });
}

/** An editor that shows our status needs no squiggle to say that it is not connected. */
export function findingsToShow(view: View, hasOwnInterface: boolean): PlacedFinding[] {
  const { name, parsed, source, review, obstacle, link } = view;
  if (source.isLive) return [];
  const atTop = (message: string): PlacedFinding =>
    problem(message, name, parsed.text, parsed.manifests[0]?.locate([]).anchor ?? parsed.unreadable[0]?.span);

  if (obstacle) return hasOwnInterface ? [] : [atTop(obstacle)];
  if (hasOwnInterface && isDisconnected(link)) return review.findings.filter(({ subject }) => !subject);
  const staleness = stalenessOf(view);
  return [...withoutRepeats(review.findings), ...(staleness ? [atTop(staleness)] : [])];
}

export function statusOf(view: View): FileStatus {
  const { document, link, review, obstacle, overlay, chart, parsed } = view;
  const assessments = [...review.assessments.values()];
  const own =
    overlay && parsed.manifests.length > 0 ? objectsIn(view).map(({ assessment }) => assessment) : assessments;
  const problem =
    obstacle ??
    stalenessOf(view) ??
    assessments.find(({ failure }) => failure)?.failure?.message ??
    review.findings.find(({ code }) => code === 'unchecked')?.message;
  const appliers = assessments.flatMap(({ plan }) =>
    plan ? { applier: plan.applier, manager: plan.manager, force: plan.force } : [],
  );

  return {
    uri: document.uri,
    state: isDisconnected(link) ? 'disconnected' : problem ? 'unchecked' : link ? 'checked' : 'idle',
    problem,
    offer: link?.offer,
    origin: link?.origin,
    objects: own.map(({ manifest }) => idOf(manifest)),
    appliers: [...new Map(appliers.map((each) => [JSON.stringify(each), each])).values()],
    notes: notesOn(assessments, link?.origin !== undefined && 'snapshot' in link.origin),
    overlay,
    chart,
  };
}

export function isDisconnected(link: Link | undefined): boolean {
  return link?.engine instanceof Failure && link.engine.reason === 'not-connected';
}

function stalenessOf({ review }: View): string | undefined {
  const stale = [...review.assessments.values()].find(({ live }) => live?.stale)?.live?.stale;
  return (
    stale && `Out of date: what is shown is from ${duration(Date.now() - stale.since)} ago. ${stale.failure.message}`
  );
}
