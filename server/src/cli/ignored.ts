import type { Command } from 'commander';
import { type ClusterFlags, withClusterFlags } from './cluster-options';

export interface IgnoredFlags extends ClusterFlags {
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
  withClusterFlags(command).action(async (reference: string, flags: IgnoredFlags) =>
    (await import('./ignored-report')).reportIgnored(reference, flags),
  );
}
