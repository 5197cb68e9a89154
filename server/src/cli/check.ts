import { type Command, Option } from 'commander';
import type { Severity } from '../core/findings/remark';
import type { Run } from '../engine';
import { type ApplyFlags, checkPaths, withApplyFlags } from './apply-options';
import { withClusterFlags } from './cluster-options';
import { githubReport } from './formats/github';
import { jsonReport } from './formats/json';
import { sarifReport } from './formats/sarif';
import { textReport } from './formats/text';
import { type Report, reportOf, statusOf } from './report';
import { print, printAll, printJson } from './terminal';

const formats = {
  text: (report: Report) => printAll(textReport(report)),
  json: (report: Report) => printJson(jsonReport(report)),
  sarif: (report: Report) => printJson(sarifReport(report)),
  github: (report: Report) => printAll(githubReport(report)),
  markdown: async (report: Report, { sets }: Run) =>
    print(await (await import('./formats/markdown')).markdownReport(report, sets)),
};

const failing = { error: ['error'], warning: ['error', 'warning'], never: [] } satisfies Record<string, Severity[]>;

interface CheckFlags extends ApplyFlags {
  format: keyof typeof formats;
  failOn: keyof typeof failing;
}

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .description('say what applying the files will really do')
    .argument('<path...>', 'files, folders, or - for standard input');
  withApplyFlags(withClusterFlags(command, Object.keys(formats)))
    .addOption(
      new Option('--fail-on <severity>', 'the least severity that makes the exit status 1')
        .choices(Object.keys(failing))
        .default('error'),
    )
    .action(async (paths: string[], flags: CheckFlags) => {
      const run = await checkPaths(paths, flags);
      const report = reportOf(run);
      await formats[flags.format](report, run);
      process.exitCode = statusOf(report.entries, failing[flags.failOn]);
    });
}
