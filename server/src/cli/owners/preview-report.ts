import type { PolicyPreview } from '../../core/owners/preview';
import { plainText } from '../../core/text/escape';
import { agree, type Cell, compare, type DeletionPreview, noticesOf, titleOf } from '../../engine';
import { colours } from '../terminal';
import { reportLines } from './sections';

/** One very long name must not push every row's columns off the screen. */
const widestColumn = 60;
const paints = { deleted: colours.red, terminating: colours.yellow, orphaned: colours.cyan, kept: colours.green };

export function previewLines(preview: DeletionPreview, unfolded = false): string[] {
  const { target, policies } = preview;
  const place = target.namespace ? ` in namespace ${target.namespace}` : '';
  const isAgreed = agree(policies);
  const shown = isAgreed ? policies.slice(0, 1) : policies;
  const nameOf = (cascade: string) =>
    isAgreed
      ? colours.bold('With any --cascade')
      : `${colours.bold(cascade)}${cascade === 'background' ? ' (the default)' : ''}`;
  return reportLines(
    preview,
    [colours.bold(plainText(`Deleting ${titleOf(target)}${place} would do this:`))],
    noticesOf(policies).map(({ text }) => `${colours.yellow('!')} ${plainText(text)}`),
    table(shown, unfolded, !isAgreed),
    ...shown.map(({ cascade, summary, guarantee, command }) => [
      `${nameOf(cascade)}: ${summary}`,
      `  ${colours.cyan(plainText(command))}`,
      `  ${guarantee}`,
    ]),
  );
}

/** The first policy at the top level; all that were previewed under `policies`. */
export function previewJson({ target, policies, unsearched, fromSnapshot }: DeletionPreview): object {
  const all = policies.length > 1 ? { policies, policiesAgree: agree(policies) } : {};
  return { target, ...policies[0], unsearched, fromSnapshot, ...all };
}

/** One policy has room for every reason. Side by side, those that a reader would not guess become footnotes. */
function table(policies: PolicyPreview[], unfolded: boolean, hasHeading: boolean): string[] {
  const isAlone = policies.length === 1;
  const footnotes = new Map<string, number>();
  const textOf = ({ text, reason, isPlain }: Cell) => {
    if (isAlone || isPlain) return text;
    const number = footnotes.get(reason) ?? footnotes.size + 1;
    footnotes.set(reason, number);
    return `${text} [${number}]`;
  };
  const rows = compare(policies, unfolded).map(({ label, cells }) => [
    { text: plainText(label), paint: String },
    ...cells.map((cell) => ({ text: textOf(cell), paint: paints[cell.fate] })),
    ...(isAlone ? cells.map(({ reason }) => ({ text: plainText(reason), paint: colours.dim })) : []),
  ]);
  const heading = ['', ...policies.map(({ cascade }) => cascade)].map((text) => ({ text, paint: colours.bold }));
  const notes = [...footnotes].map(([reason, number]) => `[${number}] ${plainText(reason)}`);
  return [...aligned(hasHeading ? [heading, ...rows] : rows), ...(notes.length > 0 ? ['', ...notes] : [])];
}

function aligned(rows: { text: string; paint: (text: string) => string }[][]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, { text }] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, Math.min(widestColumn, text.length));
  const padding = (text: string, column: number) => ' '.repeat(3 + Math.max(0, (widths[column] ?? 0) - text.length));
  return rows.map((row) =>
    row
      .map(({ text, paint }, column) => paint(text) + padding(text, column))
      .join('')
      .trimEnd(),
  );
}
