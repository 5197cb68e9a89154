import { leavesOf, subtreesOf } from '../../core/blame/attribution';
import { type Manager, sameWriter } from '../../core/fields/managers';
import { isItemKey, type Path } from '../../core/fields/path';
import type { Span } from '../../core/manifest/manifest';
import { type LineIndex, lineIndex } from '../../core/manifest/positions';
import { groupBy } from '../../core/maps';
import { countOf } from '../../core/text/phrases';
import { writersLabel } from '../../core/text/wording';
import type { DocumentResult } from '../check-document';
import { type ObjectResult, planOf } from '../results';
import { type Attributed, attributionsOf, isBuilt, partsIn, releasesIn, traceAll } from './attributions';

interface Hint {
  /** From 0. */
  line: number;
  label: string;
}

type Whose = 'others' | 'all';

/** More equal hints on one object than this are said once. */
const mostRepeats = 3;

/** "owned by hotfix", for the objects that reach into `range`. With `others`, the applier itself is left out. */
export async function ownerHints(document: DocumentResult, range: Span, whose: Whose): Promise<Hint[]> {
  const lines = lineIndex(document.text);
  const isInRange = ({ rendered }: ObjectResult): boolean => {
    const span = isBuilt(document) ? undefined : rendered.locate([]).manifest?.span;
    return !span || (span.start <= range.end && span.end >= range.start);
  };
  const attributions = await attributionsOf([
    ...document.objects.filter(isInRange),
    ...releasesIn(document).flatMap(({ objects }) => objects),
  ]);
  const hasHint = ({ result, attribution }: Attributed): boolean =>
    leavesOf(attribution).some(({ path, owners }) => hintOn(path, owners, ownIn(result, whose)));
  if (attributions.some(hasHint)) await traceAll(document);

  const hints = attributions.flatMap((attributed) => hintsOnObject(document, attributed, whose, lines));
  return [...groupBy(hints, ({ line }) => line)].map(([line, here]) => ({
    line,
    label: [...new Set(here.map(({ label }) => label))].join('; '),
  }));
}

function hintsOnObject(document: DocumentResult, attributed: Attributed, whose: Whose, lines: LineIndex): Hint[] {
  const { result, attribution } = attributed;
  const { rendered } = result;
  const labelled = (split: typeof leavesOf) =>
    partsIn(document, rendered, split(attribution), lines).map(({ line, path, owners }) => ({
      line,
      path,
      label: hintOn(path, owners, ownIn(result, whose)),
    }));
  // A rendered subtree can span files, so there it goes field by field.
  const parts = labelled(isBuilt(document) || rendered.isTemplated ? leavesOf : subtreesOf);
  const hints = parts.flatMap(({ line, label }) => (label ? { line, label } : []));
  // A values file has no line for the object.
  if (whose === 'all' || rendered.isTemplated || hints.length < 2) return hints;

  const fields = labelled(leavesOf).filter(({ path }) => !isItemKey(path));
  const name = rendered.locate(['metadata', 'name']);
  return [...groupBy(hints, ({ label }) => label)].flatMap(([label, equals]) => {
    const count = fields.filter((field) => field.label === label).length;
    const isWhole = count === fields.length;
    if (count < 2 || equals.length <= (isWhole ? 1 : mostRepeats)) return equals;
    const line = name.file === document.name ? lines.positionAt(name.anchor.start).line : equals[0].line;
    return { line, label: `${isWhole ? 'all ' : ''}${countOf(count, 'field')} ${label}` };
  });
}

function ownIn(result: ObjectResult, whose: Whose): readonly Manager[] {
  return whose === 'all' ? [] : (planOf(result)?.own ?? []);
}

function hintOn(path: Path, owners: readonly Manager[], own: readonly Manager[]): string | undefined {
  const others = owners.filter((owner) => !own.some((entry) => sameWriter(entry, owner)));
  if (others.length === 0) return undefined;
  if (others.length === owners.length) return `owned by ${writersLabel(others)}`;
  // Whoever touches a list item shares its key, which says nothing.
  return isItemKey(path) ? undefined : `shared with ${writersLabel(others)}`;
}
