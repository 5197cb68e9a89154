import {
  CancellationTokenSource,
  commands,
  type Disposable,
  EventEmitter,
  type TreeDataProvider,
  type TreeItem,
  type TreeView,
  window,
} from 'vscode';
import type { Origin, OwnerItem, ViewSubject } from '../../../server/src/protocol';
import type { Server } from '../server';
import { messageOf } from '../text';
import { reporting } from './progress';
import { keyOf, treeItemOf, type TreeRow, withLines } from './tree-item';

export interface Showing {
  origin?: Origin;
  subject: ViewSubject;
}

const viewId = 'kubeOwnership.owners';
const quietMilliseconds = 700;

/** The view itself: it shows what it is told to, and the server watches the cluster only for as long as it does. */
export class OwnerTree implements TreeDataProvider<OwnerItem>, Disposable {
  private readonly changed = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view: TreeView<OwnerItem> = window.createTreeView(viewId, { treeDataProvider: this, showCollapseAll: true });

  /** What the rows belong to. None while there are none. */
  private drawn?: string;
  private showing?: Showing;
  private place = '';
  private notice?: string;
  private loading?: CancellationTokenSource;
  private readonly parents = new WeakMap<OwnerItem, OwnerItem>();

  constructor(private readonly server: Server) {}

  getTreeItem(item: TreeRow): TreeItem {
    return treeItemOf(item, this.drawn ?? '');
  }

  async getChildren(parent?: OwnerItem): Promise<OwnerItem[]> {
    if (!this.drawn) return [];
    const answer = await this.server.request('kubeOwnership/owners/children', { path: parent?.path ?? [] });
    const items = answer.flatMap(withLines);
    // VS Code measures a message that replaces the welcome view as empty, and would let the rows scroll it away.
    if (!parent && !this.loading) this.showNotice(this.notice);
    if (parent) for (const item of items) this.parents.set(item, parent);
    return items;
  }

  getParent(item: OwnerItem): OwnerItem | undefined {
    return this.parents.get(item);
  }

  async show(showing: Showing, afresh: boolean): Promise<{ hasFailed: boolean }> {
    // The server drops the earlier request by itself, and keeps its watches if they are still of use.
    const loading = new CancellationTokenSource();
    this.setLoading(loading);
    const started = Date.now();
    const isSameAgain = JSON.stringify(showing) === JSON.stringify(this.showing);
    this.showing = showing;
    const onProgress = (message: string) => {
      if (this.loading !== loading || Date.now() - started < quietMilliseconds) return;
      this.view.message = `Searched ${message}…`;
      if (!isSameAgain) this.draw(undefined);
    };
    const answer = await window
      .withProgress({ location: { viewId } }, () =>
        reporting(this.server, onProgress, (workDoneToken) =>
          this.server.request('kubeOwnership/owners/show', { ...showing, afresh, workDoneToken }, loading.token),
        ),
      )
      .then(undefined, (error: unknown) => ({ failure: messageOf(error) }));
    if (this.loading !== loading) return { hasFailed: false };

    this.setLoading(undefined);
    const { subject } = showing;
    if ('failure' in answer) {
      this.clear(answer.failure);
    } else {
      const place = placeOf(subject);
      this.place = place ? `${place} in ${answer.source}` : answer.source;
      this.draw(JSON.stringify([answer.source, 'objects' in subject ? undefined : place]));
      this.showNotice(answer.notice);
    }
    return { hasFailed: 'failure' in answer };
  }

  /** The place is in the message, which wraps. A title has room for little more than the extension's name. */
  showNotice(notice: string | undefined): void {
    this.notice = notice;
    if (!this.drawn) return;
    this.view.message = notice ? `${this.place}. ${notice}` : this.place;
  }

  /** Without a message, the welcome view shows. */
  clear(message?: string): void {
    this.pause();
    this.view.message = message;
    this.draw(undefined);
  }

  /** Ends the watches, and leaves the rows, so that VS Code remembers which are expanded. */
  pause(): void {
    this.loading?.cancel();
    this.setLoading(undefined);
    if (this.server.isStarted) this.server.request('kubeOwnership/owners/hide', {}).catch(() => undefined);
  }

  redraw(): void {
    if (this.drawn && this.view.visible && !this.loading) this.changed.fire(undefined);
  }

  async reveal(path: string[]): Promise<void> {
    let item: OwnerItem | undefined;
    for (let depth = 1; depth <= path.length; depth++) {
      item = (await this.getChildren(item)).find((child) => keyOf(child.path) === keyOf(path.slice(0, depth)));
      if (!item) return;
    }
    if (item) await this.view.reveal(item, { focus: true });
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }

  private draw(subject: string | undefined): void {
    if (!subject && !this.drawn) return;
    this.drawn = subject;
    void commands.executeCommand('setContext', 'kubeOwnership.owners.hasRows', subject !== undefined);
    this.changed.fire(undefined);
  }

  private setLoading(loading: CancellationTokenSource | undefined): void {
    void commands.executeCommand('setContext', 'kubeOwnership.owners.isLoading', loading !== undefined);
    this.loading = loading;
  }
}

function placeOf(subject: ViewSubject): string {
  if ('clusterScope' in subject) return 'Cluster scope';
  if ('namespace' in subject) return subject.namespace;
  const namespaces = [...new Set(subject.objects.flatMap(({ namespace }) => namespace ?? []))];
  return namespaces.length > 3 ? `${namespaces.length} namespaces` : namespaces.join(', ');
}
