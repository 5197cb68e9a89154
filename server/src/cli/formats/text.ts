import type { Severity } from '../../core/findings/finding';
import { plainText } from '../../core/text/escape';
import { countOf, listOf } from '../../core/text/phrases';
import type { Entry, Report } from '../report';
import { colours, objectLabel } from '../terminal';

const paint: Record<Severity, (text: string) => string> = {
  error: colours.red,
  warning: colours.yellow,
  information: colours.blue,
};
const widestExcerpt = 160;

export function textReport(report: Report): string[] {
  return [...entryLines(report.entries), summary(report), ...report.notes.map((note) => colours.dim(plainText(note)))];
}

/** Objects that went unchecked for one reason share one entry. */
export function entryLines(entries: readonly Entry[]): string[] {
  const groups = new Map<Entry | string, Entry[]>();
  for (const entry of entries) {
    const key = entry.code === 'unchecked' && entry.object && !entry.path ? entry.message : entry;
    if (!groups.get(key)?.push(entry)) groups.set(key, [entry]);
  }
  return [...groups.values()].flatMap(([first, ...rest]) => (first ? [...describe(first, rest.length), ''] : []));
}

function describe(entry: Entry, repeats: number): string[] {
  const { file, line, column, severity, code, object, message } = entry;
  const subject = object
    ? `  ${objectLabel(object)}${repeats > 0 ? ` and ${countOf(repeats, 'more object')}` : ''}`
    : '';
  return [
    `${colours.bold(`${plainText(file)}:${line}:${column}`)}  ${paint[severity](`${severity}[${code}]`)}${colours.dim(subject)}`,
    ...(code === 'unchecked' && !entry.path ? [] : excerpt(entry)),
    `  ${plainText(message)}`,
  ];
}

function excerpt({ excerpt, severity }: Entry): string[] {
  if (!excerpt) return [];
  const { text, line, start, end } = excerpt;
  const from = end > widestExcerpt ? Math.max(0, start - 20) : 0;
  const shown = (a: number, b: number): string => plainText(text.slice(a, b).replaceAll('\t', ' '));
  const gutter = (label: string): string => colours.dim(`  ${label.padStart(String(line).length)} |`);
  return [
    `${gutter(String(line))} ${shown(from, from + widestExcerpt)}`,
    `${gutter('')} ${' '.repeat(widthOf(shown(from, start)))}${paint[severity]('^'.repeat(Math.max(1, widthOf(shown(start, Math.min(end, from + widestExcerpt))))))}`,
  ];
}

/** Terminal cells: two for East Asian scripts and emoji. */
function widthOf(text: string): number {
  return text.replace(/[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}]/gu, '  ').length;
}

function summary({ entries, objects, passedOver, silenced, setting }: Report): string {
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
  const sentences = [
    objects === 0
      ? colours.bold('Nothing was checked.')
      : `${colours.bold(`${found.length > 0 ? listOf(found) : 'No findings'} in ${countOf(objects, 'object')}`)}${where}.`,
    unchecked > 0 && objects > 0 && colours.bold(`${unchecked} could not be checked.`),
    silenced > 0 && `${silenced} silenced.`,
    passedOver > 0 && `${countOf(passedOver, 'file')} without manifests passed over.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
