import type { Severity } from '../../core/findings/remark';
import { groupBy } from '../../core/maps';
import { plainText } from '../../core/text/escape';
import { countOf, listOf, truncate } from '../../core/text/phrases';
import { type Entry, type Report, subjectLabel } from '../report';
import { colours, objectLabel, sourceText, widthOf } from '../terminal';

const paint: Record<Severity, (text: string) => string> = {
  error: colours.red,
  warning: colours.yellow,
  information: colours.blue,
};
const widestExcerpt = 160;
const leadOfLongLine = 20;

export function textReport(report: Report): string[] {
  return [...entryLines(report.entries), summary(report), ...report.notes.map((note) => colours.dim(plainText(note)))];
}

/** Objects that went unchecked for one reason share one entry. */
export function entryLines(entries: readonly Entry[]): string[] {
  const groups = groupBy(entries, (entry) =>
    entry.code === 'unchecked' && entry.object && !entry.path ? entry.message : entry,
  );
  return [...groups.values()].flatMap(([first, ...rest]) => [...describe(first, rest.length), '']);
}

function describe(entry: Entry, repeats: number): string[] {
  const { file, line, column, isWholeFile, severity, code, message, related } = entry;
  const label = subjectLabel(entry);
  const heading = [
    colours.bold(plainText(file) + (isWholeFile ? '' : `:${line}:${column}`)),
    paint[severity](`${severity}[${code}]`),
    label && colours.dim(repeats > 0 ? `${label} and ${countOf(repeats, 'more object')}` : label),
  ];
  return [
    heading.filter(Boolean).join('  '),
    ...(code === 'unchecked' && !entry.path ? [] : quote(entry)),
    `  ${plainText(message)}`,
    ...(code === 'claimed-twice' ? related : []).map((place) =>
      colours.dim(`  Also at ${plainText(place.file)}:${place.line}`),
    ),
  ];
}

function quote({ excerpt, line, severity }: Entry): string[] {
  if (!excerpt) return [];
  const isFarOut = excerpt.before.length > widestExcerpt / 2;
  const lead = excerpt.before.slice(-leadOfLongLine).replace(/^\p{Surrogate}/u, '');
  const before = sourceText(isFarOut ? `…${lead}` : excerpt.before);
  const marked = sourceText(truncate(excerpt.marked, widestExcerpt / 2));
  const after = sourceText(
    truncate(excerpt.after, Math.max(leadOfLongLine, widestExcerpt - before.length - marked.length)),
  );
  const gutter = (label: string): string => colours.dim(`  ${label.padStart(String(line).length)} |`);
  return [
    `${gutter(String(line))} ${before}${marked}${after}`,
    `${gutter('')} ${' '.repeat(widthOf(before))}${paint[severity]('^'.repeat(widthOf(marked)))}`,
  ];
}

export function summary(report: Report): string {
  const { entries, objects, newObjects, passedOver, silenced, notDeployed, setting } = report;
  const count = (matches: (entry: Entry) => boolean): number => entries.filter(matches).length;
  const tally = (total: number, noun: string): string[] => (total > 0 ? [countOf(total, noun)] : []);
  const found = [
    ...tally(
      count(({ severity }) => severity === 'error'),
      'error',
    ),
    ...tally(
      count(({ severity }) => severity === 'warning'),
      'warning',
    ),
    ...tally(
      count(({ severity, code }) => severity === 'information' && code !== 'unchecked'),
      'note',
    ),
  ];
  const unchecked = count(({ code }) => code === 'unchecked');
  const where = setting.length > 0 ? colours.dim(` (${plainText(setting.join('; '))})`) : '';
  const touched = report.since ? ' of the sets that the change touches' : '';
  const sentences = [
    objects === 0
      ? colours.bold(nothingDoneSentence(report, 'checked'))
      : `${colours.bold(`${found.length > 0 ? listOf(found) : 'No findings'} in ${countOf(objects, 'object')}`)}${touched}${where}.`,
    unchecked > 0 && objects > 0 && colours.bold(`${unchecked} could not be checked.`),
    newObjects.length > 0 && `Not in the cluster yet: ${listOf(newObjects.map(objectLabel), 3)}.`,
    notDeployed.length > 0 && notDeployedSentence(notDeployed),
    silenced > 0 && `${silenced} silenced.`,
    passedOver > 0 && `${countOf(passedOver, 'file')} without manifests passed over.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** For a run without a single object. With no problem either, a change is harmless and not just unchecked. */
export function nothingDoneSentence({ since, entries }: Report, verb: 'checked' | 'compared'): string {
  if (!since || entries.length > 0) return `Nothing was ${verb}.`;
  return since.files > 0 ? 'The change touches nothing that is deployed here.' : 'No file has changed.';
}

export function notDeployedSentence(overlays: readonly string[]): string {
  return `${countOf(overlays.length, 'folder')} not deployed here passed over: ${plainText(listOf(overlays, 3))}.`;
}
