import { buffer } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { applierNames, decodeText, type Flags, type Run, standardInput } from '../engine';
import { type ClusterFlags, withEngine } from './cluster-options';

export type ApplyFlags = ClusterFlags<string> & Flags;

/** The flags of every command that reads files. */
export function withFileFlags(command: Command): Command {
  return command
    .option(
      '--also-context <name>',
      'a further context that .kube-ownership.yaml may send files to; repeatable',
      collect,
    )
    .option('--remote-bases', 'fetch remote bases, and declared charts')
    .option('--release <name>', 'the Helm release that a chart, or piped output, is checked as', releaseName)
    .option('--values <file>', 'a values file, as for helm upgrade; repeatable', collect)
    .option('--set <key=value>', 'a value, as for helm upgrade; repeatable', collect);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function releaseName(name: string): string {
  if (/^[a-z0-9]([-.a-z0-9]{0,51}[a-z0-9])?$/.test(name)) return name;
  throw new InvalidArgumentError('A release name has at most 53 lower-case letters, digits, dots and dashes.');
}

/** The flags that say how files are applied. */
export function withApplyFlags(command: Command): Command {
  return withFileFlags(command)
    .addOption(
      new Option(
        '--applier <tool>',
        "the tool that applies the files; auto, the default, reads it from each object's history",
      ).choices(['auto', ...applierNames]),
    )
    .option('--field-manager <name>', "the manager that it applies as (default: the tool's own)", managerName)
    .option('--force-conflicts', 'the apply is forced')
    .option('--since <ref>', 'only what the change since the merge base with this commit or branch does', gitRef)
    .option('--no-dry-run', "use only the local model, and never ask for the server's dry run");
}

function gitRef(ref: string): string {
  if (ref === '') throw new InvalidArgumentError('It is empty. See whether a variable is unset.');
  return ref;
}

function managerName(name: string): string {
  if (name === '' || name.length > 128) throw new InvalidArgumentError('A manager has 1 to 128 characters.');
  return name;
}

/** Reads, renders and checks the paths of a command line. */
export function checkPaths(paths: readonly string[], flags: ApplyFlags): Promise<Run> {
  return withEngine(flags, async (engine) => {
    if (flags.since) return engine.checkChange(paths, flags.since);
    if (paths.includes('-')) engine.setText(standardInput, decodeText(await buffer(process.stdin)));
    return engine.check(paths, { isNamed: true });
  });
}
