import { commands, type Disposable, TabInputText, window } from 'vscode';
import { type FileStatus, schemes } from '../../../server/src/protocol';
import type { Server } from '../server';
import type { Places } from './places';
import type { OwnerTree, Showing } from './tree';

/** A half-typed namespace is not worth a search. */
const typingMilliseconds = 600;

/** Decides what the tree shows: the objects of the active editor, or else the place that the user is browsing. */
export class Navigator implements Disposable {
  private browsed?: Showing;
  private followed?: FileStatus;
  /** What the tree was last told to show. None if it has to be told again. */
  private shown?: string;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly server: Server,
    private readonly tree: OwnerTree,
    private readonly places: Places,
  ) {
    if (places.browsed) this.browse(places.browsed);
  }

  /** The manifest that it follows, or would if nothing were browsed. */
  get file(): FileStatus | undefined {
    return this.followed;
  }

  /** Without a place, goes back to following the editor. */
  browse(place?: Showing): void {
    this.browsed = place;
    this.places.remember(place);
    void commands.executeCommand('setContext', 'kubeOwnership.owners.isBrowsing', place !== undefined);
    this.update();
  }

  editorChanged(): void {
    const status = this.server.activeStatus;
    const editor = window.activeTextEditor;
    const isSameFile = status !== undefined && status.uri === this.followed?.uri;
    // Looking at a live object or a preview, which the tree itself opens, leaves the tree as it is.
    const isAside =
      !editor || (!isSameFile && !['file', 'untitled', schemes.chart].includes(editor.document.uri.scheme));
    if (isAside && this.followed && isInATab(this.followed.uri)) return;
    const isHalfTyped = isSameFile && status.state === 'unchecked' && status.objects.length === 0;
    if (status?.state === 'checking' || isHalfTyped) return;

    const isTyping = isSameFile && this.followed?.state !== 'disconnected';
    this.followed = status;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.update(), isTyping ? typingMilliseconds : 0);
  }

  visibilityChanged(): void {
    this.shown = undefined;
    if (this.tree.view.visible) this.update();
    else this.tree.pause();
  }

  /** What was shown belongs to a connection that is gone. A new status of the file will say what replaces it. */
  connectionClosed(): void {
    this.shown = undefined;
    this.tree.clear();
    if (this.browsed) this.browse({ subject: this.browsed.subject });
  }

  update(afresh = false): void {
    const { followed, tree } = this;
    const isDisconnected = followed?.state === 'disconnected';
    const ofFile =
      followed?.origin && !isDisconnected && followed.objects.length > 0
        ? { origin: followed.origin, subject: { objects: followed.objects } }
        : undefined;
    const showing = this.browsed ?? ofFile;
    const key = JSON.stringify(showing ?? [followed?.state, followed?.problem]);
    if (!tree.view.visible || (key === this.shown && !afresh)) return;
    this.shown = key;
    void commands.executeCommand('setContext', 'kubeOwnership.owners.isDisconnected', isDisconnected);
    if (!showing) return tree.clear(isDisconnected ? undefined : followed?.problem);
    void tree.show(showing, afresh).then(({ hasFailed }) => {
      if (hasFailed) this.shown = undefined;
    });
  }

  dispose(): void {
    clearTimeout(this.timer);
  }
}

function isInATab(uri: string): boolean {
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.some(({ input }) => input instanceof TabInputText && input.uri.toString() === uri);
}
