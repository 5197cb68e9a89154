import path from 'node:path';
import { Failure } from '../core/failure';
import type { Origin } from '../core/origin';
import { type Inputs, Revision } from '../core/revisions';
import type { EditorSettings } from '../core/settings-schema';
import type { ApplierChoice } from '../core/tools/plan';
import { isBelow } from '../workspace/disk';
import type { Rules } from '../workspace/project';
import { mergeSettings } from './settings';

/** What a command line says. Running a command is the consent to the context that it names, or else the current one. */
export interface Flags extends Partial<ApplierChoice> {
  kubeconfig?: string;
  context?: string;
  /** The further contexts that a repository's rules may send files to. */
  alsoContext?: readonly string[];
  namespace?: string;
  snapshot?: string;
  remoteBases?: boolean;
  dryRun?: boolean;
  /** Only the change since the merge base with this commit. */
  since?: string;
  /** As for `helm upgrade`. */
  release?: string;
  values?: readonly string[];
  set?: readonly string[];
}

/** How some files are applied. */
export interface ApplySettings {
  choice: ApplierChoice;
  /** For an object that names none. The default is the context's. */
  namespace?: string;
}

export interface Contexts {
  currentContext?: string;
  contexts: readonly { name: string; server: string; namespace?: string }[];
}

/** Why some files are checked nowhere, and the connection that would mend that. */
export interface NoOrigin {
  failure: Failure;
  offer?: { context: string; isSecondary: boolean };
}

const connectionSettings = ['kubeconfig', 'context', 'snapshot', 'acceptedContexts', 'trusted'] as const;

/** Which setting wins, and what the user has consented to. It is the same for an editor and a command line. */
export class Policy {
  private readonly revision = new Revision();
  private current: EditorSettings = {};
  private mistakes: string[] = [];

  /** `flags` are set for a command line. `root` is what a snapshot's path in the settings starts from. */
  constructor(
    private readonly root: () => string | undefined,
    private readonly flags?: Flags,
  ) {}

  settings(inputs?: Inputs): Readonly<EditorSettings> {
    inputs?.add(this.revision);
    return this.current;
  }

  /** Lays what an editor sent over the settings so far, and says what has changed. */
  configure(given: unknown): 'nothing' | 'checks' | 'connections' {
    const { settings, mistakes } = mergeSettings(this.current, given);
    const differs = (key: keyof EditorSettings): boolean =>
      JSON.stringify(settings[key]) !== JSON.stringify(this.current[key]);
    const keys = Object.keys(settings) as (keyof EditorSettings)[];
    if (!keys.some(differs) && mistakes.join() === this.mistakes.join()) return 'nothing';
    const change = connectionSettings.some(differs) ? 'connections' : 'checks';
    [this.current, this.mistakes] = [settings, mistakes];
    this.revision.advance();
    return change;
  }

  get kubeconfig(): string | undefined {
    return (this.flags ?? this.current).kubeconfig;
  }

  /** In a workspace that the user does not trust, no connection is made and no program runs. */
  get isTrusted(): boolean {
    return this.current.trusted !== false;
  }

  get allowsRemoteBases(): boolean {
    return (this.flags ?? this.current).remoteBases ?? false;
  }

  get isCommandLine(): boolean {
    return this.flags !== undefined;
  }

  get namespaceFlag(): string | undefined {
    return this.flags?.namespace;
  }

  /** With absolute paths. */
  get helmFlags(): { release?: string; values: string[]; assignments: readonly string[] } {
    const { release, values = [], set = [] } = this.flags ?? {};
    return { release, values: values.map((file) => path.resolve(this.root() ?? '', file)), assignments: set };
  }

  /** Where the user's change starts. In an editor, it is what has not been committed. */
  get since(): string | undefined {
    return this.flags ? this.flags.since : 'HEAD';
  }

  get allowsDryRuns(): boolean {
    return this.flags ? this.flags.dryRun !== false : this.current.dryRun !== 'never';
  }

  /** Flags outrank a repository's rules, which outrank what was picked for `target`, which outranks the settings for all. */
  applySettings(target: string, rules: Rules): ApplySettings {
    const { flags = {}, current } = this;
    const { fileAppliers = {} } = current;
    const picked = Object.hasOwn(fileAppliers, target) ? fileAppliers[target] : undefined;
    // A manager goes with the applier that it was given for, and means nothing to another.
    const personal: Partial<ApplierChoice> = rules.applier ? {} : { ...current, ...picked };
    const applier = flags.applier ?? rules.applier ?? personal.applier ?? 'auto';
    const ruled: Partial<ApplierChoice> = (rules.applier ?? applier) === applier ? rules : {};
    return {
      namespace: flags.namespace ?? rules.namespace ?? current.namespace,
      choice: {
        applier,
        fieldManager: flags.fieldManager ?? ruled.fieldManager ?? personal.fieldManager,
        forceConflicts: flags.forceConflicts ?? ruled.forceConflicts ?? personal.forceConflicts,
      },
    };
  }

  /** Where a file is checked, or without one, the workspace. Rules can ask for a context, but only the user can allow it. */
  originFor(file: string | undefined, rules: Rules | undefined, read: () => Contexts | Failure): Origin | NoOrigin {
    const { example } = this.current;
    if (example && file && isBelow(file, example.folder)) return { snapshot: example.snapshot };
    if (this.snapshot) return { snapshot: this.snapshot };
    if (!this.isTrusted) return notConnected('Nothing is checked until you trust this workspace.');

    const known = read();
    const main = this.mainContext(known);
    const context = rules?.context ?? main;
    if (context !== undefined) return { context };
    if (known instanceof Failure) return notConnected(known.message);
    const suggestion = this.current.suggestedContext ?? known.currentContext;
    const offered = known.contexts.find(({ name }) => name === suggestion);
    return {
      ...notConnected('Not connected to a cluster, so nothing is checked. Connect to a context, or use a snapshot.'),
      offer: offered && { context: offered.name, isSecondary: false },
    };
  }

  /** None if the user's consent covers the origin now. */
  objectionTo(origin: Origin, read: () => Contexts | Failure): Failure | undefined {
    if (this.mistakes.length > 0) return new Failure('config', `Nothing is checked: ${this.mistakes.join(' ')}`);
    if ('snapshot' in origin) {
      const isInUse = [this.snapshot, this.current.example?.snapshot].includes(origin.snapshot);
      return isInUse ? undefined : new Failure('not-connected', 'That snapshot is no longer in use.');
    }
    const known = read();
    if (known instanceof Failure) return known;
    return this.flags ? this.objectionOfFlags(origin.context, known) : this.objectionOfSettings(origin.context, known);
  }

  private objectionOfFlags(context: string, known: Contexts): Failure | undefined {
    if (context === this.mainContext(known) || this.flags?.alsoContext?.includes(context)) return undefined;
    return new Failure(
      'not-connected',
      `.kube-ownership.yaml sends this file to context "${context}". Pass it as --context or --also-context to check it there.`,
    );
  }

  private objectionOfSettings(context: string, { contexts }: Contexts): Failure | undefined {
    const acceptedServer = new Map(Object.entries(this.current.acceptedContexts ?? {})).get(context);
    const server = contexts.find(({ name }) => name === context)?.server;
    if (!this.isTrusted || (context !== this.current.context && acceptedServer === undefined)) {
      if (server === undefined) return new Failure('kubeconfig', `The kubeconfig has no context named "${context}".`);
      return new Failure('not-connected', `This belongs to context "${context}", which you have not connected to.`);
    }
    if (server === undefined || acceptedServer === undefined || server === acceptedServer) return undefined;
    return new Failure(
      'not-connected',
      `Context "${context}" now leads to ${server}, not to ${acceptedServer}. Connect again to use it.`,
    );
  }

  /** A command line without any context gets the empty name, for which connecting says what is wrong. */
  private mainContext(known: Contexts | Failure): string | undefined {
    if (!this.flags) return this.current.context;
    return this.flags.context ?? (known instanceof Failure ? undefined : known.currentContext) ?? '';
  }

  private get snapshot(): string | undefined {
    if (this.flags) return this.flags.snapshot;
    return this.current.snapshot && path.resolve(this.root() ?? '', this.current.snapshot);
  }
}

function notConnected(message: string): NoOrigin {
  return { failure: new Failure('not-connected', message) };
}
