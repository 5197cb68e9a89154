import type { Finding } from '../core/findings/finding';
import { type LineIndex, lineIndex } from '../core/manifest/positions';
import { idOf, type ObjectId } from '../core/object';
import { holdsSecrets, hidden } from '../core/secrets';
import { notesOn } from '../engine/notes';
import type { Review } from '../engine/review';
import type { PlacedFinding } from '../engine/source';
import type { Run } from './apply-options';
import { displayPath } from './terminal';

/** A finding, ready for any format. Lines and columns start at 1. */
export interface Entry extends Finding {
  file: string;
  line: number;
  column: number;
  endColumn: number;
  object?: ObjectId;
  /** The source line, where it is safe to quote. */
  excerpt?: { text: string; line: number; start: number; end: number };
}

export interface Report {
  entries: Entry[];
  objects: number;
  /** Files that hold no manifest. */
  passedOver: number;
  silenced: number;
  /** What the reader should know about how the check was made. */
  notes: string[];
  /** "context lab", "kubectl-server-side as gitops". */
  setting: string[];
}

export function reportOf({ reviews, sources }: Run): Report {
  const assessments = reviews.flatMap((review) => [...review.assessments.values()]);
  const plans = assessments.flatMap(({ plan }) => plan ?? []);
  const entries = reviews.flatMap(entriesOf);
  const seen = new Set<string>();
  const isFirst = ({ file, line, column, code, message, object }: Entry): boolean =>
    seen.size !== seen.add(JSON.stringify([file, line, column, code, message, object])).size;

  return {
    entries: entries.filter(isFirst),
    objects: assessments.filter(({ outcome }) => outcome).length,
    passedOver: reviews.filter(({ source }) => source.subjects.length + source.problems.length === 0).length,
    silenced: reviews.reduce((sum, { silenced }) => sum + silenced, 0),
    notes: notesOn(
      assessments,
      sources.some(({ kind }) => kind === 'snapshot'),
    ),
    setting: [
      ...sources.map(({ kind, name }) => (kind === 'live' ? `context ${name}` : `snapshot ${displayPath(name)}`)),
      ...new Set(plans.map(({ applier, manager, force }) => `${applier} as ${manager}${force ? ', forced' : ''}`)),
    ],
  };
}

function entriesOf({ findings, assessments, source }: Review): Entry[] {
  const indexes = new Map<string, LineIndex>();
  const secretFiles = new Map<string, PlacedFinding['anchor'][]>();
  for (const subject of source.subjects.filter(({ object }) => holdsSecrets(object))) {
    const { file, text, manifest } = subject.locate([]);
    secretFiles.set(file, [...(secretFiles.get(file) ?? []), manifest?.span ?? { start: 0, end: text.length }]);
  }

  const entries = findings.map((placed): Entry => {
    const { file, text, anchor, subject, ...finding } = placed;
    const index = indexes.get(text) ?? lineIndex(text);
    indexes.set(text, index);
    const { line, character } = index.positionAt(anchor.start);
    const end = character + anchor.end - anchor.start;
    const lineText = index.lineText(line);
    const lineStart = anchor.start - character;
    const touchesSecret = secretFiles
      .get(file)
      ?.some(({ start, end }) => start <= lineStart + lineText.length && end > lineStart);
    // What could not be read may be a Secret too.
    const quoted = !subject
      ? undefined
      : touchesSecret || holdsSecrets(subject.object)
        ? keyOnly(lineText, character, end)
        : lineText;
    const manifest = subject && assessments.get(subject)?.manifest;
    return {
      ...finding,
      file: displayPath(file),
      ...(source.isRendered
        ? { line: 1, column: 1, endColumn: 1 }
        : { line: line + 1, column: character + 1, endColumn: end + 1 }),
      object: manifest && idOf(manifest),
      excerpt: quoted === undefined ? undefined : { text: quoted, line: line + 1, start: character, end },
    };
  });
  return entries.sort((a, b) =>
    a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1,
  );
}

/** Of a Secret's line, only an indented key is shown. */
function keyOnly(line: string, start: number, end: number): string | undefined {
  if (line.slice(0, start).trim() !== '' || line[end] !== ':' || line.slice(start, end).includes('=')) return undefined;
  return `${line.slice(0, end)}:${line.slice(end + 1).trim() === '' ? '' : ` ${hidden}`}`;
}
