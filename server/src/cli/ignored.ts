import type { Command } from 'commander';
import { type ClusterFlags, withClusterFlags, withEngine } from './cluster-options';
import { ignoredJson, ignoredLines } from './ignored-report';
import { referenceOf, withNameArgument } from './object-argument';
import { exitStatus, printAll, printJson } from './terminal';

interface IgnoredFlags extends ClusterFlags {
  rules?: string[];
}

export function addIgnoredCommand(program: Command): void {
  const command = program
    .command('ignored')
    .description("print the fields of a live object that Argo CD's ignore rules cover")
    .argument('<object>', 'KIND/NAME')
    .option(
      '--rules <file>',
      "a file with an Application or argocd-cm, in place of the cluster's; repeatable",
      (file, files?: string[]) => [...(files ?? []), file],
    );
  withClusterFlags(withNameArgument(command)).action(
    async (first: string, name: string | undefined, flags: IgnoredFlags) => {
      const ignored = await withEngine(flags, (engine) =>
        engine.ignoredFields(referenceOf(first, name), flags.namespace, flags.rules ?? []),
      );
      if (flags.format === 'json') printJson(ignoredJson(ignored));
      else printAll(ignoredLines(ignored));
      if (ignored.unread.length > 0) process.exitCode = exitStatus.unchecked;
    },
  );
}
