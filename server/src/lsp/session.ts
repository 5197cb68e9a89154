import path from 'node:path';
import { asFailure, Failure } from '../core/failure';
import type { Confirming } from '../engine/confirmations';
import { Connections, type Contexts } from '../engine/connections';
import type { Depth, Engine } from '../engine/engine';
import type { ReviewOptions } from '../engine/review';
import type { FileRules, Source } from '../engine/source';
import type { FileStatus, Origin, Settings } from '../protocol';
import { mergeSettings } from './settings';

/** Where a file is checked, or why nowhere. */
export interface Link {
  engine: Engine | Failure;
  origin?: Origin;
  offer?: FileStatus['offer'];
}

export interface SessionOptions {
  roots: readonly string[];
  env: NodeJS.ProcessEnv;
  hasOwnInterface: boolean;
  /** Something in a cluster or the kubeconfig has changed. */
  onChange: () => void;
}

const connectionSettings = ['kubeconfig', 'context', 'snapshot', 'acceptedContexts', 'trusted'] as const;

/** The user's settings, and the connections that they consent to. No engine is reached but through here. */
export class Session {
  private current: Settings = {};
  private mistakes: string[] = [];
  private opened?: Connections;

  constructor(readonly options: SessionOptions) {}

  get settings(): Readonly<Settings> {
    return this.current;
  }

  get isTrusted(): boolean {
    return this.current.trusted !== false;
  }

  /** Says whether anything changed. */
  configure(given: unknown): boolean {
    const { settings, mistakes } = mergeSettings(this.current, given);
    const differs = (key: keyof Settings): boolean =>
      JSON.stringify(settings[key]) !== JSON.stringify(this.current[key]);
    const hasChanged =
      (Object.keys(settings) as (keyof Settings)[]).some(differs) || mistakes.join() !== this.mistakes.join();
    if (connectionSettings.some(differs)) this.disconnect();
    if (hasChanged) [this.current, this.mistakes] = [settings, mistakes];
    return hasChanged;
  }

  contexts(): Contexts | Failure {
    return this.connections.contexts();
  }

  /** The link for a file, or without one, for the workspace. */
  async link(file?: string, rules?: FileRules): Promise<Link> {
    const { example, context } = this.current;
    if (example && file?.startsWith(example.folder + path.sep)) return this.linkTo({ snapshot: example.snapshot });
    if (this.snapshot) return this.linkTo({ snapshot: this.snapshot });

    const wanted = rules?.context ?? context;
    if (wanted && this.isTrusted) {
      const link = await this.linkTo({ context: wanted });
      const canBeOffered = link.engine instanceof Failure && link.engine.reason === 'not-connected';
      return canBeOffered ? { engine: link.engine, offer: { context: wanted, isSecondary: wanted !== context } } : link;
    }
    if (!this.isTrusted)
      return { engine: new Failure('not-connected', 'Nothing is checked until you trust this workspace.') };
    const contexts = this.contexts();
    if (contexts instanceof Failure) return { engine: new Failure('not-connected', contexts.message) };
    const suggestion = this.current.suggestedContext ?? contexts.currentContext;
    const offered = contexts.contexts.find(({ name }) => name === suggestion)?.name;
    return {
      engine: new Failure(
        'not-connected',
        'Not connected to a cluster, so nothing is checked. Connect to a context, or use a snapshot.',
      ),
      offer: offered === undefined ? undefined : { context: offered, isSecondary: false },
    };
  }

  async linkTo(origin: Origin): Promise<Link> {
    return { origin, engine: await this.engineAt(origin).catch(asFailure) };
  }

  /** Rejects with a Failure unless the user's consent covers the origin now. */
  async engineAt(origin: Origin): Promise<Engine> {
    if (this.mistakes.length > 0) throw new Failure('config', `Nothing is checked: ${this.mistakes.join(' ')}`);
    if ('snapshot' in origin) {
      if ([this.snapshot, this.current.example?.snapshot].includes(origin.snapshot))
        return this.connections.snapshot(origin.snapshot);
      throw new Failure('not-connected', 'That snapshot is no longer in use.');
    }

    const { context } = origin;
    const acceptedServer = new Map(Object.entries(this.current.acceptedContexts ?? {})).get(context);
    const contexts = this.contexts();
    if (contexts instanceof Failure) throw contexts;
    const server = contexts.contexts.find(({ name }) => name === context)?.server;
    if (!this.isTrusted || (context !== this.current.context && acceptedServer === undefined)) {
      if (server === undefined) throw new Failure('kubeconfig', `The kubeconfig has no context named "${context}".`);
      throw new Failure('not-connected', `This belongs to context "${context}", which you have not connected to.`);
    }
    if (server !== undefined && acceptedServer !== undefined && server !== acceptedServer) {
      throw new Failure(
        'not-connected',
        `Context "${context}" now leads to ${server}, not to ${acceptedServer}. Connect again to use it.`,
      );
    }
    return this.connections.engine(context);
  }

  /** A rule outranks what was picked for one source, which outranks the settings for all. */
  settle({ rules, name }: Pick<Source, 'rules' | 'name'>): Pick<ReviewOptions, 'choice' | 'namespace'> {
    const { applier, fieldManager, forceConflicts, namespace, fileAppliers = {} } = this.current;
    const picked = name && Object.hasOwn(fileAppliers, name) ? fileAppliers[name] : undefined;
    const chosen: Settings = rules.applier ? {} : { applier, fieldManager, forceConflicts, ...picked };
    return {
      namespace: rules.namespace ?? namespace,
      choice: {
        applier: rules.applier ?? chosen.applier ?? 'auto',
        fieldManager: rules.fieldManager ?? chosen.fieldManager,
        forceConflicts: rules.forceConflicts ?? chosen.forceConflicts,
      },
    };
  }

  confirming(wanted: Confirming): Confirming {
    return this.current.dryRun === 'never' ? 'never' : wanted;
  }

  async revalidate(depth: Depth): Promise<void> {
    await this.opened?.revalidate(depth);
  }

  disconnect(): void {
    this.opened?.close();
    this.opened = undefined;
  }

  private get snapshot(): string | undefined {
    return this.current.snapshot && path.resolve(this.options.roots[0] ?? '', this.current.snapshot);
  }

  private get connections(): Connections {
    if (!this.opened) {
      this.opened = new Connections(
        { kubeconfig: this.current.kubeconfig, env: this.options.env },
        this.options.onChange,
      );
      this.opened.watch();
    }
    return this.opened;
  }
}
