import path from 'node:path';
import type { Finding } from '../core/findings/registry';
import type { Severity } from '../core/findings/remark';
import { type LineIndex, lineIndex } from '../core/manifest/positions';
import { entryOf } from '../core/maps';
import { idOf, type ObjectId } from '../core/object';
import { plainText } from '../core/text/escape';
import { listOf } from '../core/text/phrases';
import { holdsNothing } from '../engine/gather';
import { notesOn } from '../engine/notes';
import type { Review } from '../engine/review';
import type { Run } from './apply-options';
import { type Excerpt, excerptOf } from './excerpt';
import { displayPath, exitStatus, objectLabel } from './terminal';

/** A finding, ready for any format. Lines and columns start at 1. */
export interface Entry extends Finding {
  file: string;
  line: number;
  column: number;
  endColumn: number;
  object?: ObjectId;
  /** The kustomization that was rendered, where the file lies outside its folder. */
  overlay?: string;
  /** Set where the finding is about a file or folder, not about a line of it. */
  isWholeFile: boolean;
  excerpt?: Excerpt;
}

export interface Report {
  entries: Entry[];
  objects: number;
  /** The objects that the cluster lacks. A wrong namespace shows only here. */
  newObjects: ObjectId[];
  /** Files that hold no manifest. */
  passedOver: number;
  silenced: number;
  /** What the reader should know about how the check was made. */
  notes: string[];
  /** "context lab", "kubectl-server-side as gitops". */
  setting: string[];
}

const mostNamed = 3;

export function reportOf({ reviews, sources }: Run): Report {
  const assessments = reviews.flatMap((review) => [...review.assessments.values()]);
  const plans = assessments.flatMap(({ plan }) => plan ?? []);
  const appliers = new Set(
    plans.map(({ applier, manager, force }) => `${applier} as ${manager}${force ? ' (forced)' : ''}`),
  );
  const overlays = reviews.flatMap(({ source }) => (source.overlay ? displayPath(source.overlay) : []));
  const entries = reviews.flatMap(entriesOf);
  const seen = new Set<string>();
  const isFirst = ({ file, line, column, code, message, object, overlay }: Entry): boolean =>
    seen.size !== seen.add(JSON.stringify([file, line, column, code, message, object, overlay])).size;

  return {
    entries: entries.filter(isFirst),
    objects: assessments.filter(({ outcome }) => outcome).length,
    newObjects: sources.some(({ kind }) => kind === 'snapshot')
      ? []
      : assessments.filter(({ live }) => live && !live.object).map(({ manifest }) => idOf(manifest)),
    passedOver: reviews.filter(({ source }) => holdsNothing(source)).length,
    silenced: reviews.reduce((sum, { silenced }) => sum + silenced, 0),
    notes: notesOn(
      assessments,
      sources.some(({ kind }) => kind === 'snapshot'),
    ),
    setting: [
      ...sources.map(({ kind, name }) => (kind === 'live' ? `context ${name}` : `snapshot ${displayPath(name)}`)),
      ...(overlays.length > 0 ? [`rendered ${listOf(overlays, mostNamed)}`] : []),
      ...(appliers.size > 0 ? [listOf([...appliers], mostNamed)] : []),
    ],
  };
}

export function statusOf(entries: readonly Entry[], failOn: readonly Severity[]): number {
  if (entries.some(({ code }) => code === 'unchecked')) return exitStatus.unchecked;
  return entries.some(({ severity }) => failOn.includes(severity)) ? exitStatus.findings : exitStatus.clean;
}

function entriesOf({ findings, assessments, source: { overlay } }: Review): Entry[] {
  const indexes = new Map<string, LineIndex>();
  const entries = findings.map((placed): Entry => {
    const { file, text, anchor, subject, ...finding } = placed;
    const index = entryOf(indexes, text, () => lineIndex(text));
    const { line, character } = index.positionAt(anchor.start);
    const manifest = subject && assessments.get(subject)?.manifest;
    return {
      ...finding,
      file: displayPath(file),
      line: line + 1,
      column: character + 1,
      endColumn: character + 1 + anchor.end - anchor.start,
      isWholeFile: anchor.end === 0,
      object: manifest && idOf(manifest),
      overlay: overlay && manifest && !file.startsWith(overlay + path.sep) ? displayPath(overlay) : undefined,
      excerpt: excerptOf(placed, anchor.start - character),
    };
  });
  return entries.sort((a, b) =>
    a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1,
  );
}

/** "Deployment shop/web via overlays/prod". */
export function subjectLabel({ object, overlay }: Pick<Entry, 'object' | 'overlay'>): string {
  return object ? objectLabel(object) + (overlay ? ` via ${plainText(overlay)}` : '') : '';
}
