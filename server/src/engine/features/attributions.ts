import { attribute, type Attribution, leavesOf, subtreesOf } from '../../core/blame/attribution';
import { ownersByLine } from '../../core/blame/lines';
import { type Manager, sameWriter } from '../../core/fields/managers';
import { isItemKey, type Path } from '../../core/fields/path';
import type { Pointer } from '../../core/json';
import type { Span } from '../../core/manifest/manifest';
import { type LineIndex, lineIndex } from '../../core/manifest/positions';
import { entryOf, groupBy } from '../../core/maps';
import type { Location } from '../../core/sets/rendered';
import { writerLabel, writersLabel } from '../../core/text/wording';
import type { DocumentResult } from '../check-document';
import { type ObjectResult, planOf } from '../results';
import { comparisonOf } from './comparison';

// Who owns each line of a document. Lines start at 0.

interface Attributed {
  result: ObjectResult;
  attribution: Attribution;
}

export async function blameLines(
  document: DocumentResult,
): Promise<{ line: number; managers: { name: string; label: string }[] }[]> {
  await document.loaded?.rendered.tracing?.trace('all', 'later');
  const lines = lineIndex(document.text);
  const all = (await attributionsOf(document.objects)).flatMap((attributed) => {
    const { manifest } = attributed.result.rendered.locate([]);
    const owned =
      manifest && !document.overlay
        ? [...ownersByLine(attributed.attribution, manifest, lines)]
        : partsIn(document, attributed, lines).map(({ line, owners }) => [line, owners] as const);
    return owned.flatMap(([line, owners]) =>
      owners.map((owner) => ({ line, name: owner.name, label: writerLabel(owner) })),
    );
  });
  // One line of a patch or a values file can feed many objects.
  return [...groupBy(all, ({ line }) => line)].map(([line, owners]) => ({
    line,
    managers: [...groupBy(owners, ({ label }) => label).values()].map(([{ name, label }]) => ({ name, label })),
  }));
}

/** "owned by hotfix", for the objects that reach into `range`. With `others`, the applier itself is left out. */
export async function ownerHints(
  document: DocumentResult,
  range: Span,
  whose: 'others' | 'all',
): Promise<{ line: number; label: string }[]> {
  const lines = lineIndex(document.text);
  const isInRange = ({ rendered }: ObjectResult): boolean => {
    const span = document.overlay ? undefined : rendered.locate([]).manifest?.span;
    return !span || (span.start <= range.end && span.end >= range.start);
  };
  const attributions = await attributionsOf(document.objects.filter(isInRange));
  const ownOf = ({ result }: Attributed): readonly Manager[] => (whose === 'all' ? [] : (planOf(result)?.own ?? []));
  const { tracing } = document.loaded?.rendered ?? {};
  const hasHint = (each: Attributed): boolean =>
    leavesOf(each.attribution).some(({ path, owners }) => hintOn(path, owners, ownOf(each)));
  if (tracing && attributions.some(hasHint)) await tracing.trace('all', 'later');

  const labels = new Map<number, Set<string>>();
  for (const attributed of attributions) {
    for (const { line, owners, path } of partsIn(document, attributed, lines)) {
      const label = hintOn(path, owners, ownOf(attributed));
      if (label) entryOf(labels, line, () => new Set()).add(label);
    }
  }
  return [...labels].map(([line, texts]) => ({ line, label: [...texts].join('; ') }));
}

async function attributionsOf(objects: readonly ObjectResult[]): Promise<Attributed[]> {
  const attributed = objects.map(async (result) => {
    const comparison = await comparisonOf(result);
    return comparison ? [{ result, attribution: attribute(comparison) }] : [];
  });
  return (await Promise.all(attributed)).flat();
}

/** The owned parts that are written in this file. A rendered subtree can span files, so there it goes field by field. */
function partsIn(
  { name, overlay, chart }: DocumentResult,
  { result: { rendered }, attribution }: Attributed,
  lines: LineIndex,
): (Attribution & { line: number })[] {
  const placesOf = (pointer: Pointer): Location[] => {
    if (!chart) return [rendered.locate(pointer)];
    const all = [rendered.locate(pointer), ...(rendered.relatedTo?.(pointer) ?? [])];
    return all.filter(({ anchor, value }) => anchor.end > 0 && (!value || value.inField !== undefined));
  };
  return (overlay || chart ? leavesOf : subtreesOf)(attribution).flatMap((part) =>
    (part.owners.length > 0 ? placesOf(part.pointer) : [])
      .filter(({ file }) => file === name)
      .map(({ anchor }) => ({ ...part, line: lines.positionAt(anchor.start).line })),
  );
}

function hintOn(path: Path, owners: readonly Manager[], own: readonly Manager[]): string | undefined {
  const others = owners.filter((owner) => !own.some((entry) => sameWriter(entry, owner)));
  if (others.length === 0) return undefined;
  if (others.length === owners.length) return `owned by ${writersLabel(others)}`;
  // Whoever touches a list item shares its key, which says nothing.
  return isItemKey(path) ? undefined : `shared with ${writersLabel(others)}`;
}
