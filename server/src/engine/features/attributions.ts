import { attribute, type Attribution, leavesOf, parentsOf } from '../../core/blame/attribution';
import { ownersByLine } from '../../core/blame/lines';
import type { Manager } from '../../core/fields/managers';
import type { Pointer } from '../../core/json';
import { type LineIndex, lineIndex } from '../../core/manifest/positions';
import { groupBy } from '../../core/maps';
import type { Location, RenderedObject } from '../../core/sets/rendered';
import { writerLabel } from '../../core/text/wording';
import type { DocumentResult, LoadedResult } from '../check-document';
import type { ObjectResult } from '../results';
import { comparisonOf } from './comparison';

// Who owns each line of a document. Lines start at 0.

export interface Attributed {
  result: ObjectResult;
  attribution: Attribution;
}

export async function blameLines(
  document: DocumentResult,
  withParents: boolean,
): Promise<{ line: number; managers: { name: string; label: string }[] }[]> {
  await traceAll(document);
  const objects = [document, ...releasesIn(document)].flatMap((set) => set.objects);
  const lines = lineIndex(document.text);
  const all = (await attributionsOf(objects)).flatMap((attributed) => {
    const {
      result: { rendered },
      attribution,
    } = attributed;
    const { manifest } = rendered.locate([]);
    const placed = (parts: readonly Attribution[]) => partsIn(document, rendered, parts, lines);
    const ofValues =
      manifest && !isBuilt(document)
        ? [...ownersByLine(attribution, manifest, lines)].map(([line, owners]) => ({ line, owners }))
        : placed(leavesOf(attribution));
    const valuesByLine = groupBy(ofValues, ({ line }) => line);
    // Only a value is traced through a template.
    const ofParents = withParents && !rendered.isTemplated ? placed(parentsOf(attribution)) : [];
    const entry = (line: number, owner: Manager, prefix = '') => ({
      line,
      name: owner.name,
      label: prefix + writerLabel(owner),
    });
    return [
      ...ofValues.flatMap(({ line, owners }) => owners.map((owner) => entry(line, owner))),
      ...ofParents.flatMap(({ line, owners, pointer }) =>
        owners.map((owner) => {
          // A list item shares a line with its first field, which must not look like this owner's.
          const ownsValue = valuesByLine.get(line)?.some((value) => value.owners.includes(owner));
          return entry(line, owner, typeof pointer.at(-1) === 'number' && ownsValue === false ? 'item: ' : '');
        }),
      ),
    ];
  });
  // One line of a patch or a values file can feed many objects.
  return [...groupBy(all, ({ line }) => line)].map(([line, owners]) => ({
    line,
    managers: [...groupBy(owners, ({ label }) => label).values()].map(([{ name, label }]) => ({ name, label })),
  }));
}

/** The further sets whose charts take values from the document, as from a HelmRelease. */
export function releasesIn({ otherResults }: DocumentResult): LoadedResult[] {
  return otherResults.filter(({ loaded }) => loaded.rendered.tracing);
}

export async function traceAll(document: DocumentResult): Promise<void> {
  for (const { loaded } of [document, ...releasesIn(document)]) await loaded?.rendered.tracing?.trace('all', 'later');
}

export function isBuilt({ overlay, loaded }: DocumentResult): boolean {
  return (overlay ?? loaded?.declaration) !== undefined;
}

export async function attributionsOf(objects: readonly ObjectResult[]): Promise<Attributed[]> {
  const attributed = objects.map(async (result) => {
    const comparison = await comparisonOf(result);
    return comparison ? [{ result, attribution: attribute(comparison) }] : [];
  });
  return (await Promise.all(attributed)).flat();
}

/** Those of an object's parts that have owners and are written in this file. */
export function partsIn(
  document: DocumentResult,
  rendered: RenderedObject,
  parts: readonly Attribution[],
  lines: LineIndex,
): (Attribution & { line: number })[] {
  const placesOf = (pointer: Pointer): Location[] => {
    if (!rendered.isTemplated) return [rendered.locate(pointer)];
    const all = [rendered.locate(pointer), ...(rendered.relatedTo?.(pointer) ?? [])];
    return all.filter(({ anchor, value }) => anchor.end > 0 && (value ? value.inField !== undefined : document.chart));
  };
  return parts.flatMap((part) =>
    (part.owners.length > 0 ? placesOf(part.pointer) : [])
      .filter(({ file }) => file === document.name)
      .map(({ anchor }) => ({ ...part, line: lines.positionAt(anchor.start).line })),
  );
}
