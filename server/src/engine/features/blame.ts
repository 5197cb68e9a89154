import { attribute, leavesOf } from '../../core/blame/attribution';
import { displayForm, printed } from '../../core/blame/display';
import type { Comparison } from '../../core/blame/field-report';
import { explainManager } from '../../core/blame/known-managers';
import { ownersByLine } from '../../core/blame/lines';
import { type Manager, managersOf } from '../../core/fields/managers';
import { formatPath } from '../../core/fields/path';
import type { Manifest } from '../../core/manifest/manifest';
import { type LineIndex, lineIndex } from '../../core/manifest/positions';
import { entryOf } from '../../core/maps';
import type { KubeObject } from '../../core/object';
import { holdsSecrets } from '../../core/secrets';
import { failureOf, type ObjectResult } from '../results';
import type { Run } from '../run';
import { comparisonOf } from './comparison';
import { quotableText } from './quotable';

/** One object to show with its owners. */
export interface Sheet {
  object: KubeObject;
  /** None if it is not in the cluster. */
  comparison?: Comparison;
  result?: ObjectResult;
  file?: string;
  overlay?: string;
  /** None if it is to be printed afresh. */
  written?: { text: string; index: LineIndex; manifest: Manifest };
}

export interface BlamedLine {
  /** In the file, from 1. None where the object is printed afresh. */
  number?: number;
  text: string;
  owners: readonly Manager[];
}

/** Leaves out the objects that could not be looked up. */
export async function sheetsOf({ sets }: Run): Promise<Sheet[]> {
  const sheets: Sheet[] = [];
  const indexes = new Map<string, LineIndex>();
  for (const { objects, overlay } of sets) {
    for (const result of objects) {
      const comparison = await comparisonOf(result);
      if (!comparison && failureOf(result)) continue;
      const { object } = result.rendered;
      const { file, text, manifest } = result.rendered.locate([]);
      const isQuotable = manifest?.object === object && !holdsSecrets(object);
      const written = isQuotable ? { text, manifest, index: entryOf(indexes, text, () => lineIndex(text)) } : undefined;
      sheets.push({ object: result.manifest, comparison, result, file, overlay, written });
    }
  }
  return sheets;
}

/** None for an object that is not in the cluster, or too large to print. */
export function linesOf({ object, comparison, written }: Sheet): BlamedLine[] | undefined {
  if (!comparison) return undefined;
  const { text, manifest } = written ?? printed(displayForm(object));
  if (!manifest) return undefined;
  const index = written?.index ?? lineIndex(text);
  const owners = ownersByLine(attribute({ ...comparison, manifest: manifest.object }), manifest, index);
  const start = index.positionAt(manifest.span.start);
  // Only the object's own text: a neighbour on the same line can be a Secret.
  const own = ' '.repeat(Math.min(start.character, 80)) + quotableText(text, manifest.span, manifest);
  const lines = own.trimEnd().split(/\r\n?|\n/);
  return lines.map((line, offset) => ({
    number: written && start.line + offset + 1,
    text: line,
    owners: owners.get(start.line + offset) ?? [],
  }));
}

export function fieldsOf({
  comparison,
  written,
}: Sheet): { path: string; line?: number; owners: readonly Manager[] }[] {
  return (comparison ? leavesOf(attribute(comparison)) : []).map(({ path, pointer, owners }) => ({
    path: formatPath(path),
    line: written && written.index.positionAt(written.manifest.locate(pointer).anchor.start).line + 1,
    owners,
  }));
}

/** Each manager, with a sentence on what it is. */
export function legendOf({ comparison }: Sheet): { manager: Manager; explanation: string }[] {
  return managersOf(comparison?.live).map((manager) => ({ manager, explanation: explainManager(manager) }));
}
