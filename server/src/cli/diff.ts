import type { Command } from 'commander';
import type { StructuredPatchHunk } from 'diff';
import { plainText } from '../core/text/escape';
import { countOf, listOf } from '../core/text/phrases';
import type { SetId } from '../core/tools/plan';
import { isRefused, type Preview, previewOf, previewOfRemoval, type SetResult } from '../engine';
import { type ApplyFlags, checkPaths, withApplyFlags } from './apply-options';
import { withClusterFlags } from './cluster-options';
import { ifAny, jsonFinding } from './formats/json';
import { entryLines, notDeployedSentence } from './formats/text';
import { reportOf, statusOf, subjectLabel } from './report';
import { colours, displayPath, objectLabel, printAll, printJson, sourceText } from './terminal';

/** Finding the shortest diff takes time by the square of this. Beyond it, the whole object is shown as replaced. */
const mostEdits = 2000;

interface Change extends Preview {
  set: SetId;
  /** The kustomization that it was rendered from. */
  overlay?: string;
}

export function addDiffCommand(program: Command): void {
  const command = program
    .command('diff')
    .description('show the live objects beside what the apply will make of them, owners included')
    .argument('<path...>', 'files, folders, or - for standard input');
  withApplyFlags(withClusterFlags(command)).action(async (paths: string[], flags: ApplyFlags) => {
    const run = await checkPaths(paths, flags);
    const { entries, notes, notDeployed } = reportOf(run);
    const obstacles = entries.filter(
      ({ severity, code }) => severity === 'error' || code === 'unchecked' || code === 'not-in-snapshot',
    );
    const previews = run.sets.flatMap(changesIn);

    if (flags.format === 'json') {
      printJson({ objects: previews, findings: obstacles.map(jsonFinding), notDeployed: ifAny(notDeployed), notes });
    } else {
      const hunks = await Promise.all(previews.filter(isShown).map(unifiedDiff));
      printAll([
        ...hunks.flat(),
        ...entryLines(obstacles),
        summary(previews, run.sets, notDeployed),
        ...notes.map((note) => colours.dim(plainText(note))),
      ]);
    }
    process.exitCode = statusOf(obstacles, ['error']);
  });
}

function changesIn(set: SetResult): Change[] {
  const overlay = set.overlay && displayPath(set.overlay);
  const applied = set.objects.flatMap((result) => {
    const preview = previewOf(result);
    return preview ? { ...preview, set: set.setOf(result), overlay } : [];
  });
  return [...applied, ...set.removals.map((removal) => ({ ...previewOfRemoval(removal), set: removal.set, overlay }))];
}

function isShown({ action, before, after }: Change): boolean {
  if (action === 'hook') return false;
  return before !== after || action === 'recreate' || action === 'leave';
}

function summary(previews: readonly Change[], sets: readonly SetResult[], notDeployed: readonly string[]): string {
  const accepted = previews.filter(({ refused }) => !refused);
  const withAction = (...actions: Change['action'][]): Change[] =>
    accepted.filter(({ action }) => actions.includes(action));
  const applied = withAction('none', 'create', 'update');
  const counts = {
    change: applied.filter(isShown).length,
    'be deleted and created anew': withAction('recreate').length,
    'be deleted': withAction('delete').length,
    'be left behind': withAction('leave').length,
    'stay the same': applied.filter((change) => !isShown(change)).length,
    'be refused': sets.flatMap(({ objects }) => objects).filter(isRefused).length,
  };
  const tally = Object.entries(counts).flatMap(([fate, count]) =>
    count > 0 ? `${countOf(count, 'object')} would ${fate}.` : [],
  );
  const hooks = withAction('hook').map(({ object }) => objectLabel(object));
  const apart = hooks.length > 0 ? ` ${countOf(hooks.length, 'hook')} would run: ${listOf(hooks, 5)}.` : '';
  const passedOver = notDeployed.length > 0 ? ` ${notDeployedSentence(notDeployed)}` : '';
  return colours.bold(tally.join(' ') || 'Nothing was compared.') + apart + passedOver;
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
