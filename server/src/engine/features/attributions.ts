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
import type { DocumentResult, LoadedResult } from '../check-document';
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
  await traceAll(document);
  const objects = [document, ...releasesIn(document)].flatMap((set) => set.objects);
  const lines = lineIndex(document.text);
  const all = (await attributionsOf(objects)).flatMap((attributed) => {
    const { manifest } = attributed.result.rendered.locate([]);
    const owned =
      manifest && !isBuilt(document)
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
    const span = isBuilt(document) ? undefined : rendered.locate([]).manifest?.span;
    return !span || (span.start <= range.end && span.end >= range.start);
  };
  const releases = releasesIn(document);
  const attributions = await attributionsOf([
    ...document.objects.filter(isInRange),
    ...releases.flatMap(({ objects }) => objects),
  ]);
  const ownOf = ({ result }: Attributed): readonly Manager[] => (whose === 'all' ? [] : (planOf(result)?.own ?? []));
  const hasHint = (each: Attributed): boolean =>
    leavesOf(each.attribution).some(({ path, owners }) => hintOn(path, owners, ownOf(each)));
  if (attributions.some(hasHint)) await traceAll(document);

  const labels = new Map<number, Set<string>>();
  for (const attributed of attributions) {
    for (const { line, owners, path } of partsIn(document, attributed, lines)) {
      const label = hintOn(path, owners, ownOf(attributed));
      if (label) entryOf(labels, line, () => new Set()).add(label);
    }
  }
  return [...labels].map(([line, texts]) => ({ line, label: [...texts].join('; ') }));
}

/** The further sets whose charts take values from the document, as from a HelmRelease. */
function releasesIn({ otherResults }: DocumentResult): LoadedResult[] {
  return otherResults.filter(({ loaded }) => loaded.rendered.tracing);
}

async function traceAll(document: DocumentResult): Promise<void> {
  for (const { loaded } of [document, ...releasesIn(document)]) await loaded?.rendered.tracing?.trace('all', 'later');
}

function isBuilt({ overlay, loaded }: DocumentResult): boolean {
  return (overlay ?? loaded?.declaration) !== undefined;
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
  document: DocumentResult,
  { result: { rendered }, attribution }: Attributed,
  lines: LineIndex,
): (Attribution & { line: number })[] {
  const placesOf = (pointer: Pointer): Location[] => {
    if (!rendered.isTemplated) return [rendered.locate(pointer)];
    const all = [rendered.locate(pointer), ...(rendered.relatedTo?.(pointer) ?? [])];
    return all.filter(({ anchor, value }) => anchor.end > 0 && (value ? value.inField !== undefined : document.chart));
  };
  return (isBuilt(document) || rendered.isTemplated ? leavesOf : subtreesOf)(attribution).flatMap((part) =>
    (part.owners.length > 0 ? placesOf(part.pointer) : [])
      .filter(({ file }) => file === document.name)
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
