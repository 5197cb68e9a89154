import path from 'node:path';
import type { Finding } from '../core/findings/registry';
import type { Severity } from '../core/findings/remark';
import { type LineIndex, lineIndex } from '../core/manifest/positions';
import { entryOf, groupBy } from '../core/maps';
import { idOf, type ObjectId } from '../core/object';
import { plainText } from '../core/text/escape';
import { listOf } from '../core/text/phrases';
import type { SetId } from '../core/tools/plan';
import {
  changesOf,
  type Excerpt,
  excerptOf,
  isRefused,
  liveOf,
  notesOn,
  outcomeOf,
  type PlacedFinding,
  planOf,
  type Run,
} from '../engine';
import { displayPath, exitStatus, objectLabel } from './terminal';

/** Lines and columns start at 1. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

/** A finding, ready for any format. */
export interface Entry extends Finding, Place {
  endColumn: number;
  object?: ObjectId;
  set?: SetId;
  /** The other lines that have a say in it. */
  related: Place[];
  /** The kustomization that was rendered, where the file lies outside its folder. */
  overlay?: string;
  /** Set where the finding is about a file or folder, not about a line of it. */
  isWholeFile: boolean;
  excerpt?: Excerpt;
  isDrift?: boolean;
}

export interface Report {
  entries: Entry[];
  objects: number;
  /** The objects that the cluster lacks. A wrong namespace shows only here. */
  newObjects: ObjectId[];
  /** Files that hold no manifest. */
  passedOver: number;
  silenced: number;
  /** The overlays that were passed over, because nothing of them is in the cluster. */
  notDeployed: string[];
  /** What the reader should know about how the check was made. */
  notes: string[];
  /** "context lab", "kubectl-server-side as gitops". */
  setting: string[];
  since?: Run['since'];
}

const mostNamed = 3;

export function reportOf(run: Run): Report {
  const { sets, findings, files, passedOver, notDeployed, clusters } = run;
  const objects = sets.flatMap((set) => set.objects);
  const plans = objects.flatMap((result) => planOf(result) ?? []);
  const appliers = new Set(
    plans.map(({ applier, manager, force }) => `${applier} as ${manager}${force ? ' (forced)' : ''}`),
  );
  const overlays = sets.flatMap(({ overlay }) => (overlay ? displayPath(overlay) : []));
  const fromSnapshot = clusters.some(({ kind }) => kind === 'snapshot');
  const absent = objects.filter(
    (result) => result.state !== 'unchecked' && !liveOf(result)?.object && !planOf(result)?.isHook,
  );

  return {
    entries: entriesOf(findings, files),
    objects:
      objects.filter((result) => outcomeOf(result) ?? isRefused(result)).length +
      sets.flatMap(({ removals }) => removals).length,
    newObjects: fromSnapshot ? [] : absent.map(({ manifest }) => idOf(manifest)),
    passedOver,
    silenced: sets.reduce((sum, { silenced }) => sum + silenced, 0),
    notDeployed: notDeployed.map(displayPath),
    since: run.since,
    notes: [
      ...run.notes,
      ...new Set(sets.flatMap(({ notes }) => notes)),
      ...timingNotes(sets),
      ...notesOn(objects, fromSnapshot),
    ],
    setting: [
      ...clusters.map(({ kind, name }) => (kind === 'live' ? `context ${name}` : `snapshot ${displayPath(name)}`)),
      ...(overlays.length > 0 ? [`rendered ${listOf(overlays, mostNamed)}`] : []),
      ...(appliers.size > 0 ? [listOf([...appliers], mostNamed)] : []),
    ],
  };
}

export function statusOf(entries: readonly Entry[], failOn: readonly Severity[]): number {
  if (entries.some(({ code }) => code === 'unchecked')) return exitStatus.unchecked;
  return entries.some(({ severity }) => failOn.includes(severity)) ? exitStatus.findings : exitStatus.clean;
}

/** Overlays stand apart, and each group is in the order of its files and lines. `files` come first, as they were named. */
export function entriesOf(findings: readonly PlacedFinding[], files: readonly string[]): Entry[] {
  const indexes = new Map<string, LineIndex>();
  const placeOf = ({ file, text, anchor }: Pick<PlacedFinding, 'file' | 'text' | 'anchor'>): Place => {
    const { line, character } = entryOf(indexes, text, () => lineIndex(text)).positionAt(anchor.start);
    return { file: displayPath(file), line: line + 1, column: character + 1 };
  };
  const entryFor = (placed: PlacedFinding): Entry => {
    const { file, text, anchor, result, from, related, inValues, isOutage, ...finding } = placed;
    const place = placeOf(placed);
    const overlay = finding.object && from?.overlay;
    return {
      ...finding,
      ...place,
      endColumn: place.column + anchor.end - anchor.start,
      isWholeFile: anchor.end === 0,
      related: related.map(placeOf),
      overlay: overlay && !file.startsWith(overlay + path.sep) ? displayPath(overlay) : undefined,
      excerpt: excerptOf(placed, anchor.start - place.column + 1),
    };
  };
  const ranks = new Map([...new Set(files)].map((file, index) => [file, index]));
  const rankOf = ({ file }: PlacedFinding): number => ranks.get(file) ?? (path.isAbsolute(file) ? ranks.size : -1);
  const byPlace = (a: PlacedFinding, b: PlacedFinding): number =>
    a.file === b.file ? a.anchor.start - b.anchor.start : rankOf(a) - rankOf(b) || (a.file < b.file ? -1 : 1);
  const groups = groupBy(findings, (finding) => (finding.from ? finding.from.overlay : finding));
  const entries = [...groups.values()].flatMap((group) => group.toSorted(byPlace).map(entryFor));
  const repeats = groupBy(entries, ({ file, line, column, code, message, object, overlay }) =>
    JSON.stringify([file, line, column, code, message, object, overlay]),
  );
  return [...repeats.values()].map(([first]) => first);
}

/** "Deployment shop/web via overlays/prod". */
export function subjectLabel({ object, overlay }: Pick<Entry, 'object' | 'overlay'>): string {
  return object ? objectLabel(object) + (overlay ? ` via ${plainText(overlay)}` : '') : '';
}

/** When the sets that a controller applies will change. */
function timingNotes(sets: Run['sets']): string[] {
  const changing = sets.filter((set) => set.timing && changesOf(set).length > 0);
  return [...groupBy(changing, ({ timing }) => timing)].map(
    ([timing = '', group]) =>
      `Takes effect ${timing}: ${listOf(
        group.map(({ name }) => name),
        mostNamed,
      )}.`,
  );
}
