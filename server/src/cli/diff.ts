import type { Command } from 'commander';
import type { StructuredPatchHunk } from 'diff';
import type { Code } from '../core/findings/registry';
import { idOf, type ObjectId } from '../core/object';
import { plainText } from '../core/text/escape';
import { countOf } from '../core/text/phrases';
import type { Assessment } from '../engine/assessment';
import { type Preview, previewOf } from '../engine/preview';
import type { Review } from '../engine/review';
import { type ApplyFlags, reviewPaths, withApplyFlags } from './apply-options';
import { withClusterFlags } from './cluster-options';
import { jsonFinding } from './formats/json';
import { entryLines } from './formats/text';
import { reportOf, statusOf, subjectLabel } from './report';
import { colours, displayPath, printAll, printJson, sourceText } from './terminal';

/** Finding the shortest diff takes time by the square of this. Beyond it, the whole object is shown as replaced. */
const mostEdits = 2000;

const refusals: Code[] = ['conflict', 'rejected', 'owner-multiple-controllers'];

interface Change extends Preview {
  object: ObjectId;
  /** The kustomization that it was rendered from. */
  overlay?: string;
  /** Where conflicts are the cause, `after` is what forcing would give. */
  refused: boolean;
}

export function addDiffCommand(program: Command): void {
  const command = program
    .command('diff')
    .description('show the live objects beside what the apply will make of them, owners included')
    .argument('<path...>', 'files, folders, or - for standard input');
  withApplyFlags(withClusterFlags(command)).action(async (paths: string[], flags: ApplyFlags) => {
    const run = await reviewPaths(paths, flags);
    const { entries, notes } = reportOf(run);
    const obstacles = entries.filter(
      ({ severity, code }) => severity === 'error' || code === 'unchecked' || code === 'not-in-snapshot',
    );
    const previews = run.reviews.flatMap(changesIn);

    if (flags.format === 'json') {
      printJson({ objects: previews, findings: obstacles.map(jsonFinding), notes });
    } else {
      const hunks = await Promise.all(previews.filter(differs).map(unifiedDiff));
      printAll([
        ...hunks.flat(),
        ...entryLines(obstacles),
        summary(previews, run.reviews),
        ...notes.map((note) => colours.dim(plainText(note))),
      ]);
    }
    process.exitCode = statusOf(obstacles, ['error']);
  });
}

function changesIn({ assessments, source }: Review): Change[] {
  const overlay = source.overlay && displayPath(source.overlay);
  return [...assessments.values()].flatMap((assessment) => {
    const preview = previewOf(assessment);
    return preview ? { object: idOf(assessment.manifest), overlay, refused: isRefused(assessment), ...preview } : [];
  });
}

function isRefused({ findings }: Assessment): boolean {
  return findings.some(({ code }) => refusals.includes(code));
}

function differs({ before, after }: Change): boolean {
  return before !== after;
}

function summary(previews: readonly Change[], reviews: readonly Review[]): string {
  const refused = reviews.flatMap(({ assessments }) => [...assessments.values()]).filter(isRefused).length;
  const accepted = previews.filter((each) => !each.refused);
  const changed = accepted.filter(differs).length;
  const tally = [
    changed > 0 && `${countOf(changed, 'object')} would change.`,
    accepted.length > changed && `${countOf(accepted.length - changed, 'object')} would stay the same.`,
    refused > 0 && `${countOf(refused, 'object')} would be refused.`,
  ];
  return colours.bold(tally.filter(Boolean).join(' ') || 'Nothing was compared.');
}

async function unifiedDiff({ object, overlay, before, after, afterLabel }: Change): Promise<string[]> {
  const { structuredPatch } = await import('diff');
  const paint = (line: string): string =>
    line.startsWith('+') ? colours.green(line) : line.startsWith('-') ? colours.red(line) : line;
  const patch = structuredPatch('', '', before, after, undefined, undefined, { maxEditLength: mostEdits });
  const hunks = (patch?.hunks ?? [replacement(before, after)]).flatMap(
    ({ oldStart, oldLines, newStart, newLines, lines }) => [
      colours.cyan(`@@ -${oldLines === 0 ? 0 : oldStart},${oldLines} +${newStart},${newLines} @@`),
      ...lines.map((line) => paint(sourceText(line))),
    ],
  );
  const label = subjectLabel({ object, overlay });
  return [
    colours.bold(`--- ${label} (${before === '' ? 'absent' : 'live'})`),
    colours.bold(`+++ ${label} (${plainText(afterLabel)})`),
    ...hunks,
    '',
  ];
}

function replacement(before: string, after: string): StructuredPatchHunk {
  const marked = (text: string, sign: string): string[] =>
    text
      .split('\n')
      .slice(0, -1)
      .map((line) => sign + line);
  const [removed, added] = [marked(before, '-'), marked(after, '+')];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: [...removed, ...added] };
}
