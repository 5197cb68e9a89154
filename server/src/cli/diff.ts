import type { Command } from 'commander';
import { idOf, type ObjectId } from '../core/object';
import { plainText } from '../core/text/escape';
import { countOf } from '../core/text/phrases';
import { type Preview, previewOf } from '../engine/preview';
import { type ApplyFlags, reviewPaths, withApplyFlags } from './apply-options';
import { statusOf } from './check';
import { withClusterFlags } from './cluster-options';
import { jsonFinding } from './formats/json';
import { entryLines } from './formats/text';
import { reportOf } from './report';
import { colours, objectLabel, printAll, printJson } from './terminal';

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
    const previews = run.reviews
      .flatMap((review) => [...review.assessments.values()])
      .flatMap((assessment) => {
        const preview = previewOf(assessment);
        return preview ? { object: idOf(assessment.manifest), ...preview } : [];
      });

    if (flags.format === 'json') {
      printJson({ objects: previews, findings: obstacles.map(jsonFinding), notes });
    } else {
      const changed = previews.filter(({ before, after }) => before !== after);
      const hunks = await Promise.all(changed.map(unifiedDiff));
      const summary = `${changed.length} of ${countOf(previews.length, 'object')} would change.`;
      printAll([
        ...hunks.flat(),
        ...entryLines(obstacles),
        ...(previews.length > 0 ? [summary] : []),
        ...notes.map((note) => colours.dim(plainText(note))),
      ]);
    }
    process.exitCode = statusOf(obstacles, ['error']);
  });
}

async function unifiedDiff({ object, before, after, afterLabel }: Preview & { object: ObjectId }): Promise<string[]> {
  const { structuredPatch } = await import('diff');
  const paint = (line: string): string =>
    line.startsWith('+') ? colours.green(line) : line.startsWith('-') ? colours.red(line) : line;
  const hunks = structuredPatch('', '', before, after).hunks.flatMap(
    ({ oldStart, oldLines, newStart, newLines, lines }) => [
      colours.cyan(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
      ...lines.map((line) => paint(plainText(line))),
    ],
  );
  const label = objectLabel(object);
  return [colours.bold(`--- ${label} (live)`), colours.bold(`+++ ${label} (${plainText(afterLabel)})`), ...hunks, ''];
}
