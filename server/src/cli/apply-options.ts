import { buffer } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { type ApplierChoice, applierNames } from '../core/tools/plan';
import { asFailure, Failure } from '../core/failure';
import { decodeText } from '../core/manifest/decode';
import { check } from '../engine/check';
import type { Connections } from '../engine/connections';
import type { Engine } from '../engine/engine';
import { gather } from '../engine/gather';
import type { Review } from '../engine/review';
import type { FileRules } from '../engine/source';
import { type ClusterFlags, openEngine, withConnections } from './cluster-options';

export interface ApplyFlags extends ClusterFlags<string>, Partial<ApplierChoice> {
  dryRun: boolean;
  alsoContext?: string[];
  remoteBases?: boolean;
}

/** The flags of every command that reads files. */
export function withFileFlags(command: Command): Command {
  return command
    .option(
      '--also-context <name>',
      'a further context that .kube-ownership.yaml may send files to; repeatable',
      (name, names?: string[]) => [...(names ?? []), name],
    )
    .option('--remote-bases', 'let Kustomize fetch remote bases');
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
    .option('--no-dry-run', "use only the local model, and never ask for the server's dry run");
}

function managerName(name: string): string {
  if (name === '' || name.length > 128) throw new InvalidArgumentError('A manager has 1 to 128 characters.');
  return name;
}

export interface Run {
  reviews: Review[];
  /** The clusters and snapshots that were used. */
  sources: Engine['source'][];
}

/** Reads, renders and checks the paths of a command line. Flags outrank the project's configuration. */
export async function reviewPaths(paths: readonly string[], flags: ApplyFlags): Promise<Run> {
  const input = paths.includes('-') ? decodeText(await buffer(process.stdin)) : undefined;
  return withConnections(flags, async (connections) => {
    const open = (rules: FileRules): Promise<Engine | Failure> => engineFor(rules, flags, connections).catch(asFailure);
    const sources = await gather(paths, {
      root: process.cwd(),
      unsaved: new Map(),
      allowRemote: flags.remoteBases ?? false,
      env: process.env,
      input,
      isNamed: true,
      async namespaceOf(_chart, rules) {
        const engine = await open(rules);
        return (
          flags.namespace ?? rules.namespace ?? (engine instanceof Failure ? undefined : engine.source.defaultNamespace)
        );
      },
    });

    const used = new Set<Engine>();
    const reviews = await check(sources, {
      confirming: flags.dryRun ? 'ask' : 'never',
      settle: ({ rules }) => ({ namespace: flags.namespace ?? rules.namespace, choice: choiceOf(rules, flags) }),
      async engineFor({ rules }) {
        const engine = await open(rules);
        if (engine instanceof Failure) return engine;
        used.add(engine);
        return engine;
      },
    });
    return { reviews, sources: [...used].map(({ source }) => source) };
  });
}

/** A rule's manager goes with the rule's applier, and means nothing to another that a flag names. */
function choiceOf(rules: FileRules, flags: ApplyFlags): ApplierChoice {
  const applier = flags.applier ?? rules.applier ?? 'auto';
  const { fieldManager, forceConflicts }: Partial<ApplierChoice> = (rules.applier ?? applier) === applier ? rules : {};
  return {
    applier,
    fieldManager: flags.fieldManager ?? fieldManager,
    forceConflicts: flags.forceConflicts ?? forceConflicts,
  };
}

/** A repository's files may say which context they belong to, but only the user can say that it is contacted. */
async function engineFor({ context }: FileRules, flags: ApplyFlags, connections: Connections): Promise<Engine> {
  if (!context || flags.snapshot) return openEngine(connections, flags);
  const contexts = connections.contexts();
  if (contexts instanceof Failure) throw contexts;
  if (context === (flags.context ?? contexts.currentContext) || flags.alsoContext?.includes(context))
    return connections.engine(context);
  throw new Failure(
    'not-connected',
    `.kube-ownership.yaml sends this file to context "${context}". Pass it as --context or --also-context to check it there.`,
  );
}
