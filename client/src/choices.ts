import { type Disposable, type Event, EventEmitter, type ExtensionContext, workspace } from 'vscode';
import type { Settings } from '../../server/src/protocol';
import { exampleOf } from './example';

/** Null is a pick too: it overrides a setting with nothing. */
type Picks = { [K in keyof Settings]?: Settings[K] | null };

const storageKey = 'picks';

const plainSettings = [
  'kubeconfig',
  'namespace',
  'snapshot',
  'applier',
  'fieldManager',
  'forceConflicts',
  'dryRun',
  'inlayHints',
  'codeLens',
  'remoteBases',
] as const;

/** The settings, under what the user has picked in this workspace. Picks are kept outside the repository, where its files cannot forge them. */
export class Choices implements Disposable {
  private readonly changed = new EventEmitter<void>();
  private readonly subscriptions: Disposable[];

  readonly onChange: Event<void> = this.changed.event;

  constructor(private readonly context: ExtensionContext) {
    this.subscriptions = [
      this.changed,
      workspace.onDidGrantWorkspaceTrust(() => this.changed.fire()),
      workspace.onDidChangeConfiguration((event) => {
        if (!event.affectsConfiguration('kubeOwnership')) return;
        // Editing a setting is a later word than an earlier pick.
        const edited = [...plainSettings, 'context'].filter((key) =>
          event.affectsConfiguration(`kubeOwnership.${key}`),
        );
        void this.pick(Object.fromEntries(edited.map((key) => [key, undefined])));
      }),
    ];
  }

  settings(): Settings {
    const configuration = workspace.getConfiguration('kubeOwnership');
    const named = configuration.get<string>('context') || undefined;
    const picks = this.picks();
    // A repository can suggest a context. Only the user's own settings, or a pick, connect to one.
    const isConsented =
      named !== undefined &&
      (named === configuration.inspect('context')?.globalValue || Object.hasOwn(picks.acceptedContexts ?? {}, named));
    const all = {
      ...Object.fromEntries(plainSettings.map((key) => [key, configuration.get(key)])),
      context: isConsented ? named : undefined,
      suggestedContext: named,
      acceptedContexts: undefined,
      overlays: undefined,
      releases: undefined,
      fileAppliers: undefined,
      ...picks,
      trusted: workspace.isTrusted,
      example: exampleOf(this.context),
    };
    return Object.fromEntries(
      Object.entries(all).map(([key, value]) => [key, value === '' ? undefined : (value ?? undefined)]),
    );
  }

  /** Undefined withdraws a pick. An applier or a manager for all files ends the picks for single ones. */
  async pick(picks: Picks): Promise<void> {
    const ended = 'applier' in picks || 'fieldManager' in picks ? { fileAppliers: undefined } : {};
    const entries = Object.entries<unknown>({ ...this.picks(), ...ended, ...picks }).filter(
      ([, value]) => value !== undefined,
    );
    await this.context.workspaceState.update(storageKey, Object.fromEntries(entries));
    this.changed.fire();
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private picks(): Picks {
    return this.context.workspaceState.get<Picks>(storageKey, {});
  }
}
