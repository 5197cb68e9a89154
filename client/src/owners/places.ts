import { type Memento, type QuickPickItem, QuickPickItemKind, window } from 'vscode';
import type { ViewSubject } from '../../../server/src/protocol';
import type { Server } from '../server';
import { labelText } from '../text';
import type { Showing } from './tree';

const keys = { browsed: 'owners.browsed', recent: 'owners.recentNamespaces' };
const mostRecent = 5;

type Choice = QuickPickItem & { subject?: ViewSubject };

/** What the user browses, and has browsed. It outlasts a reload, but is no consent: the server asks for that anew. */
export class Places {
  constructor(
    private readonly server: Server,
    private readonly memory: Memento,
  ) {}

  get browsed(): Showing | undefined {
    return this.memory.get<Showing>(keys.browsed);
  }

  remember(place: Showing | undefined): void {
    void this.memory.update(keys.browsed, place);
    if (!place || !('namespace' in place.subject)) return;
    const recent = new Set([place.subject.namespace, ...this.recent]);
    void this.memory.update(keys.recent, [...recent].slice(0, mostRecent));
  }

  /** `file` is the manifest that the tree would follow. */
  async pick(file = this.server.activeStatus): Promise<Showing | undefined> {
    const origin = file?.origin;
    const all = await this.server.request('kubeOwnership/owners/namespaces', { origin });
    const offered = new Set<string>();
    const section = (label: string, names: readonly string[]): Choice[] => {
      const fresh = [...new Set(names)].filter((name) => !offered.has(name));
      for (const name of fresh) offered.add(name);
      const choices = fresh.map((namespace) => ({ label: labelText(namespace), subject: { namespace } }));
      return fresh.length > 0 ? [{ label, kind: QuickPickItemKind.Separator }, ...choices] : [];
    };
    // A list of one is what a user gets who may not list namespaces.
    const recent = this.recent.filter((name) => all.length === 1 || all.includes(name));
    const choice = await window.showQuickPick<Choice>(
      [
        ...section('in the open file', file?.objects.flatMap(({ namespace }) => namespace ?? []) ?? []),
        ...section('recent', recent),
        ...section('namespaces', all),
        { label: '', kind: QuickPickItemKind.Separator },
        {
          label: 'Cluster scope',
          description: 'searches all namespaces for dependents',
          subject: { clusterScope: true },
        },
        { label: 'Another namespace…', alwaysShow: true },
      ],
      { placeHolder: 'What to browse' },
    );
    if (!choice) return undefined;
    if (choice.subject) return { origin, subject: choice.subject };
    const namespace = (await window.showInputBox({ prompt: 'The namespace to browse' }))?.trim();
    return namespace ? { origin, subject: { namespace } } : undefined;
  }

  private get recent(): string[] {
    return this.memory.get<string[]>(keys.recent, []);
  }
}
