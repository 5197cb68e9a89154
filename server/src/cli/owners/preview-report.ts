import type { Colors } from 'picocolors/types';
import { type Cell, compare, sharedWarnings } from '../../core/owners/comparison';
import { titleOf } from '../../core/owners/node';
import type { PolicyPreview } from '../../core/owners/preview';
import { groupBy } from '../../core/owners/walk';
import { plainText } from '../../core/text/escape';
import { listOf } from '../../core/text/phrases';
import type { DeletionPreview } from '../../engine/owners/owners';
import { coverageLines } from './coverage';

/** One very long name must not push every row's columns off the screen. */
const widestColumn = 60;

export function previewText(preview: DeletionPreview, colors: Colors, unfolded: boolean): string {
  const { target, policies } = preview;
  const place = target.namespace ? ` in namespace ${target.namespace}` : '';
  const sections = [
    [colors.bold(plainText(`Deleting ${titleOf(target)}${place} would do this:`))],
    table(policies, colors, unfolded),
    sharedWarnings(policies).map((warning) => `${colors.yellow('!')} ${plainText(warning)}`),
    ...policies.map(({ cascade, summary, guarantee, warnings, command }) => [
      `${colors.bold(cascade)}${cascade === 'background' ? " (kubectl's default)" : ''}: ${summary}`,
      ...warnings
        .filter((warning) => !sharedWarnings(policies).includes(warning))
        .map((warning) => `  ${colors.yellow('!')} ${plainText(warning)}`),
      `  ${colors.cyan(command)}`,
      `  ${guarantee}`,
    ]),
    coverageLines(preview, colors),
  ];
  return `${sections
    .filter((section) => section.length > 0)
    .map((section) => section.join('\n'))
    .join('\n\n')}\n`;
}

/** The first policy at the top level; all that were previewed under `policies`. */
export function previewJson({ target, policies, unsearched }: DeletionPreview): object {
  return { target, ...policies[0], unsearched, ...(policies.length > 1 ? { policies } : {}) };
}

function table(policies: PolicyPreview[], colors: Colors, unfolded: boolean): string[] {
  const rows = compare(policies, unfolded).map((row) => ({ ...row, label: plainText(row.label) }));
  const widthOf = (texts: string[]) =>
    Math.min(
      widestColumn,
      texts.reduce((most, { length }) => Math.max(most, length), 0),
    ) + 3;
  const labelWidth = widthOf(rows.map(({ label }) => label));
  const widths = policies.map(({ cascade }, column) =>
    widthOf([cascade, ...rows.map(({ cells }) => cells[column]?.text ?? '')]),
  );
  const paint = { deleted: colors.red, terminating: colors.yellow, orphaned: colors.cyan, kept: colors.green };
  const gap = (text: string, width = 0) => ' '.repeat(Math.max(2, width - text.length));

  const heading = policies.map(({ cascade }, column) => cascade + gap(cascade, widths[column])).join('');
  return [
    colors.dim(`${' '.repeat(labelWidth)}${heading}`.trimEnd()),
    ...rows.flatMap(({ label, cells }) => {
      const line =
        label +
        gap(label, labelWidth) +
        cells.map(({ fate, text }, column) => paint[fate](text) + gap(text, widths[column])).join('');
      if (policies.length === 1) return line + colors.dim(plainText(cells[0]?.reason ?? ''));
      return [line.trimEnd(), ...surprises(policies, cells).map((reason) => colors.dim(`  ${plainText(reason)}`))];
    }),
  ];
}

/** Side by side, there is room only for the reasons that a reader would not guess. */
function surprises(policies: PolicyPreview[], cells: Cell[]): string[] {
  const notable = cells.flatMap(({ reason, isPlain }, column) =>
    isPlain ? [] : { reason, cascade: policies[column]?.cascade ?? '' },
  );
  return [...groupBy(notable, ({ reason }) => reason)].map(([reason, under]) =>
    under.length === policies.length ? reason : `${listOf(under.map(({ cascade }) => cascade))}: ${reason}`,
  );
}
