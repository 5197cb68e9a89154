import { commands, type Disposable, type QuickPickItem, QuickPickItemKind, window, workspace } from 'vscode';
import { applierNames, changesOf, editorCommands, type Pick } from '../../server/src/protocol';
import type { Choices } from './choices';
import { command } from './command';
import type { Server } from './server';
import { labelText, messageOf, releaseLabel } from './text';

interface Entry extends QuickPickItem {
  run?: () => unknown;
}

const applierDescriptions: Record<(typeof applierNames)[number] | 'auto', string> = {
  auto: 'Whichever tool has been applying each object',
  'kubectl-server-side': 'kubectl apply --server-side',
  'kubectl-client-side': 'kubectl apply',
  'helm-server-side': 'Helm 4',
  'helm-client-side': 'Helm 3, or a release that it installed',
  'argocd-server-side': 'Argo CD with ServerSideApply=true',
  'argocd-client-side': "Argo CD's default",
  flux: "Flux's kustomize-controller",
  'server-side': 'One plain apply request, as from Terraform or a controller',
};

/** The commands that change what files are checked against. */
export function registerMenus(server: Server, choices: Choices): Disposable[] {
  const menus = new Menus(server, choices);
  return [
    command(editorCommands.pick, (pick: Pick) => menus.apply(pick)),
    command(editorCommands.connect, () => menus.chooseSource()),
    command(editorCommands.chooseOverlay, () => menus.chooseOverlay()),
    command(editorCommands.chooseRelease, () => menus.chooseRelease()),
    command('kubeOwnership.showMenu', () => menus.main()),
    command('kubeOwnership.disconnect', () => menus.disconnect()),
  ];
}

class Menus {
  constructor(
    private readonly server: Server,
    private readonly choices: Choices,
  ) {}

  async apply({ context, isSecondary, ...pick }: Pick): Promise<void> {
    if (!context) return this.choices.pick(changesOf(pick, this.choices.settings()));

    const { acceptedContexts } = this.choices.settings();
    if (!workspace.isTrusted) return void commands.executeCommand('workbench.trust.manage');
    const { contexts } = await this.server.request('kubeOwnership/contexts', {});
    const server = contexts.find(({ name }) => name === context)?.server ?? '';
    const wasAccepted = acceptedContexts?.[context] === server;
    await this.choices.pick({
      acceptedContexts: { ...acceptedContexts, [context]: server },
      ...(isSecondary ? {} : { context, snapshot: null }),
    });
    if (wasAccepted) await this.server.request('kubeOwnership/reconnect', {});
  }

  main(): Promise<void> {
    const { context, snapshot, namespace, applier = 'auto', fieldManager, forceConflicts } = this.choices.settings();
    const { overlay, release } = this.server.activeStatus ?? {};
    const entry = (label: string, value: string, run: () => unknown): Entry => ({
      label,
      description: labelText(value),
      run,
    });
    return show(
      this.server.activeStatus?.problem ?? 'What to check against. Rules in .kube-ownership.yaml outrank these.',
      [
        entry('$(server) Context', snapshot ? `snapshot ${snapshot}` : (context ?? 'not connected'), () =>
          this.chooseSource(),
        ),
        entry('$(symbol-namespace) Namespace', namespace ?? "the context's", () =>
          this.ask('namespace', "For objects that name none. Leave it empty for the context's."),
        ),
        entry('$(tools) Applier', applier, () => this.chooseApplier()),
        entry('$(person) Field manager', fieldManager ?? "the tool's own", () =>
          this.ask('fieldManager', "The name that the files are applied under. Leave it empty for the tool's own."),
        ),
        entry('$(zap) Force conflicts', forceConflicts ? 'on' : 'off', () =>
          this.choices.pick({ forceConflicts: !forceConflicts }),
        ),
        ...(overlay && overlay.all.length > 1
          ? [
              entry('$(layers) Overlay', overlay.chosen ? workspace.asRelativePath(overlay.chosen) : 'none', () =>
                this.chooseOverlay(),
              ),
            ]
          : []),
        ...(release && release.all.length > 1
          ? [entry('$(package) Release', releaseLabel(release.chosen) || 'none', () => this.chooseRelease())]
          : []),
        { label: '', kind: QuickPickItemKind.Separator },
        entry('$(refresh) Reconnect', 'read everything again', () =>
          this.server.request('kubeOwnership/reconnect', {}),
        ),
        entry('$(debug-disconnect) Disconnect', '', () => this.disconnect()),
      ],
    );
  }

  async chooseSource(): Promise<void> {
    const known = await this.server.request('kubeOwnership/contexts', {}).catch(messageOf);
    const contexts = typeof known === 'string' ? [] : known.contexts;
    await show(typeof known === 'string' ? known : 'Connect to a context. Nothing is ever written to it.', [
      ...contexts.map(({ name, server }) => ({
        label: labelText(name),
        description: labelText(server),
        run: () => this.apply({ context: name }),
      })),
      { label: '', kind: QuickPickItemKind.Separator },
      {
        label: '$(file) Snapshot file…',
        description: 'output of kubectl get --show-managed-fields',
        run: () => this.chooseSnapshot(false),
      },
      { label: '$(folder) Snapshot folder…', run: () => this.chooseSnapshot(true) },
      {
        label: '$(gear) Another kubeconfig…',
        run: () => commands.executeCommand('workbench.action.openSettings', 'kubeOwnership.kubeconfig'),
      },
    ]);
  }

  chooseOverlay(): Promise<void> {
    const { all = [], deployed = [] } = this.server.activeStatus?.overlay ?? {};
    if (all.length === 0) throw new Error('No Kustomize overlay uses the file in the active editor.');
    const entries = all.map((overlay) => ({
      label: labelText(workspace.asRelativePath(overlay)),
      description: deployed.includes(overlay) ? 'deployed' : undefined,
      run: () => this.apply({ overlay }),
    }));
    return show('The overlay to check this file with', entries);
  }

  chooseRelease(): Promise<void> {
    const { all = [] } = this.server.activeStatus?.release ?? {};
    if (all.length === 0) throw new Error('No Helm release uses the file in the active editor.');
    const entries = all.map((release) => ({
      label: labelText(releaseLabel(release)),
      description: labelText(workspace.asRelativePath(release.chart)),
      run: () => this.apply({ release }),
    }));
    return show('The release to check this file as', entries);
  }

  disconnect(): Promise<void> {
    return this.choices.pick({ context: null, snapshot: null, acceptedContexts: undefined });
  }

  private async chooseSnapshot(isFolder: boolean): Promise<void> {
    const [chosen] =
      (await window.showOpenDialog({
        canSelectFiles: !isFolder,
        canSelectFolders: isFolder,
        openLabel: 'Use Snapshot',
      })) ?? [];
    if (chosen) await this.choices.pick({ snapshot: chosen.fsPath });
  }

  private chooseApplier(): Promise<void> {
    const entries = (['auto', ...applierNames] as const).map((applier) => ({
      label: applier,
      description: applierDescriptions[applier],
      run: () => this.apply({ applier }),
    }));
    return show('The tool that applies these files', entries);
  }

  private async ask(key: 'namespace' | 'fieldManager', prompt: string): Promise<void> {
    const value = await window.showInputBox({ prompt, value: this.choices.settings()[key] });
    if (value !== undefined) await this.choices.pick({ [key]: value.trim() || null });
  }
}

async function show(placeHolder: string, entries: Entry[]): Promise<void> {
  await (await window.showQuickPick(entries, { title: 'Kube Ownership', placeHolder }))?.run?.();
}
