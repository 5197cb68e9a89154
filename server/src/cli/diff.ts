import type { Command } from 'commander';
import { plainText } from '../core/text/escape';
import { countOf, listOf } from '../core/text/phrases';
import { type Action, isChanging, type ObjectChange, objectChangesIn, type Preview, type Run } from '../engine';
import { type ApplyFlags, checkPaths, withApplyFlags } from './apply-options';
import { withClusterFlags } from './cluster-options';
import { ifAny, jsonFinding } from './formats/json';
import { entryLines, notDeployedSentence, nothingDoneSentence } from './formats/text';
import { hunkLines } from './hunks';
import { type Report, reportOf, statusOf, subjectLabel } from './report';
import { colours, displayPath, exitStatus, objectLabel, print, printAll, printJson } from './terminal';

interface Change extends ObjectChange {
  /** The kustomization that it was rendered from. */
  overlay?: string;
}

interface DiffFlags extends ApplyFlags {
  exitCode?: boolean;
}

export function addDiffCommand(program: Command): void {
  const command = program
    .command('diff')
    .description('show the live objects beside what the apply will make of them, owners included')
    .argument('<path...>', 'files, folders, or - for standard input');
  withApplyFlags(withClusterFlags(command, ['text', 'json', 'markdown']))
    .option('--exit-code', 'exit with 1 if anything but a hook would change')
    .action(async (paths: string[], flags: DiffFlags) => {
      const run = await checkPaths(paths, flags);
      const whole = reportOf(run);
      const entries = whole.entries.filter(
        ({ severity, code }) => severity === 'error' || code === 'unchecked' || code === 'not-in-snapshot',
      );
      const [report, changes] = [{ ...whole, entries }, changesIn(run)];

      if (flags.format === 'json') printJson(jsonDiff(changes, report));
      else if (flags.format === 'text') printAll(await textDiff(changes, report));
      else print(await (await import('./formats/markdown')).markdownReport(whole, run.sets));

      const differs = flags.exitCode === true && changes.some(isChanging);
      process.exitCode = statusOf(entries, ['error']) || (differs ? exitStatus.findings : exitStatus.clean);
    });
}

function changesIn({ sets }: Run): Change[] {
  return sets.flatMap((set) => {
    const overlay = set.overlay && displayPath(set.overlay);
    return objectChangesIn(set).map((change) => ({ ...change, overlay }));
  });
}

function jsonDiff(changes: readonly Change[], { entries, notDeployed, notes, since }: Report): object {
  const objects = changes.flatMap((change) => {
    const { preview, set, overlay, isDrift } = change;
    return preview ? { ...preview, set, overlay, drift: isChanging(change) ? isDrift : undefined } : [];
  });
  return { objects, findings: entries.map(jsonFinding), notDeployed: ifAny(notDeployed), notes, since };
}

async function textDiff(changes: readonly Change[], report: Report): Promise<string[]> {
  const diffs = changes
    .filter(isChanging)
    .map(async (change) => (change.preview ? unifiedDiff(change, change.preview) : []));
  return [
    ...(await Promise.all(diffs)).flat(),
    ...entryLines(report.entries),
    summary(changes, report),
    ...report.notes.map((note) => colours.dim(plainText(note))),
  ];
}

function summary(changes: readonly Change[], report: Report): string {
  const accepted = changes.filter(({ refused }) => !refused);
  const withAction = (...actions: Action[]): Change[] =>
    accepted.filter(({ action }) => action && actions.includes(action));
  const counts = {
    change: withAction('create', 'update').length,
    'be deleted and created anew': withAction('recreate').length,
    'be deleted': withAction('delete').length,
    'be left behind': withAction('leave').length,
    'stay the same': withAction('none').length,
    'be refused': changes.length - accepted.length,
  };
  const tally = Object.entries(counts).flatMap(([fate, count]) =>
    count > 0 ? `${countOf(count, 'object')} would ${fate}.` : [],
  );
  const named = (some: readonly Change[], noun: string, verb: string): string[] =>
    some.length > 0
      ? [
          `${countOf(some.length, noun)} would ${verb}: ${listOf(
            some.map(({ object }) => objectLabel(object)),
            5,
          )}.`,
        ]
      : [];
  return [
    colours.bold(tally.join(' ') || nothingDoneSentence(report, 'compared')),
    ...named(
      accepted.filter(({ preview }) => preview?.restarts),
      'workload',
      'restart',
    ),
    ...named(withAction('hook'), 'hook', 'run'),
    ...(report.notDeployed.length > 0 ? [notDeployedSentence(report.notDeployed)] : []),
  ].join(' ');
}

async function unifiedDiff(change: Change, preview: Preview): Promise<string[]> {
  const paint = (line: string): string => {
    const colour = { '@': colours.cyan, '+': colours.green, '-': colours.red }[line.charAt(0)];
    return colour ? colour(line) : line;
  };
  const label = subjectLabel(change);
  const marks = [preview.restarts && 'restarts its Pods', change.isDrift && 'not from this change'].filter(Boolean);
  return [
    colours.bold(`--- ${label} (${preview.before === '' ? 'absent' : 'live'})`),
    colours.bold(`+++ ${label} (${[plainText(preview.afterLabel), ...marks].join('; ')})`),
    ...(await hunkLines(preview)).map(paint),
    '',
  ];
}
