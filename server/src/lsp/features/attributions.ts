import { attribute, type Attribution, leavesOf, subtreesOf } from '../../core/blame/attribution';
import { ownersByLine } from '../../core/blame/lines';
import type { Manager } from '../../core/fields/managers';
import { lineIndex } from '../../core/manifest/positions';
import { plainText } from '../../core/text/escape';
import { truncate } from '../../core/text/phrases';
import { writerLabel } from '../../core/text/wording';
import type { Assessment } from '../../engine/assessment';
import { comparisonOf } from '../../engine/comparison';
import type { Subject } from '../../engine/source';
import type { BlameLine } from '../../protocol';
import type { View } from '../view';

export interface Attributed {
  subject: Subject;
  assessment: Assessment;
  attribution: Attribution;
}

export async function attributionsOf(
  view: View,
  isWanted: (subject: Subject) => boolean = () => true,
): Promise<Attributed[]> {
  const wanted = [...view.review.assessments].filter(([subject]) => isWanted(subject));
  const attributed = wanted.map(async ([subject, assessment]) => {
    const comparison = await comparisonOf(assessment);
    return comparison ? [{ subject, assessment, attribution: attribute(comparison) }] : [];
  });
  return (await Promise.all(attributed)).flat();
}

/** The owned parts that are written in this file, each with its line. An overlay's subtree can span files, so there it goes field by field. */
export function partsInFile(
  { name, document, overlay }: View,
  { subject, attribution }: Attributed,
): (Attribution & { line: number })[] {
  return (overlay ? leavesOf : subtreesOf)(attribution).flatMap((part) => {
    const place = part.owners.length > 0 ? subject.locate(part.pointer) : undefined;
    return place?.file === name ? { ...part, line: document.positionAt(place.anchor.start).line } : [];
  });
}

export async function blameLines(view: View): Promise<BlameLine[]> {
  const lines = lineIndex(view.parsed.text);
  return (await attributionsOf(view)).flatMap((attributed) => {
    const { manifest } = attributed.subject.locate([]);
    const owned =
      manifest && !view.overlay
        ? [...ownersByLine(attributed.attribution, manifest, lines)]
        : partsInFile(view, attributed).map(({ line, owners }) => [line, owners] as const);
    return owned
      .filter(([, owners]) => owners.length > 0)
      .map(([line, owners]) => ({ line, managers: owners.map(shortForm) }));
  });
}

function shortForm(manager: Manager): BlameLine['managers'][number] {
  return { name: manager.name, label: plainText(truncate(writerLabel(manager), 40)) };
}
