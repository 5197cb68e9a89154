import path from 'node:path';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { messageOf } from '../core/failure';
import { isBehind, isDisconnected, isFailing, placeProblem, statusOf } from '../engine';
import { ChangeList } from './changes';
import type { ServerContext } from './context';
import { Debouncer } from './debouncer';
import { DiagnosticsBoard } from './diagnostics-board';
import { notify } from './messages';
import { OpenFile, type View } from './open-file';
import { isEditable, nameOf } from './uris';
import { WorkspaceCheck } from './workspace-check';

/** In milliseconds. The edited file has no delay: these pace only other files, and what sends a request. */
const pauses = { others: 200, dryRun: 400, engine: 25, disk: 100, firstRetry: 2000, routine: 30_000 };

/** The open documents, and when those that are outdated are checked again: on an edit, a save, a change, a timer. */
export class OpenFiles {
  readonly workspaceCheck: WorkspaceCheck;
  readonly changes: ChangeList;
  private readonly board: DiagnosticsBoard;
  private readonly files = new Map<string, OpenFile>();
  private readonly timers = new Debouncer();
  private readonly changedOnDisk = new Set<string>();
  private retryPause = pauses.firstRetry;

  /** `onShown` is called whenever a file's results have been shown or withdrawn. */
  constructor(
    private readonly context: Omit<ServerContext, 'files'>,
    private readonly onShown: () => void,
  ) {
    this.board = new DiagnosticsBoard(context.connection, (name) => this.files.get(name)?.document);
    this.workspaceCheck = new WorkspaceCheck(context, this.board);
    this.changes = new ChangeList(context, () => [...this.files.values()].some((file) => file.isEditedSinceSave));
  }

  get(uri: string): OpenFile | undefined {
    return this.files.get(nameOf(uri));
  }

  open(document: TextDocument): void {
    const file = new OpenFile(document, {
      engine: this.context.engine,
      asksAgain: this.context.asksAgain,
      show: (view) => this.show(view),
      report: (error) => this.showFault(document, error),
    });
    this.files.set(file.name, file);
    this.setText(file.name, document.getText());
    this.announce(document);
    file.dryRun('ask');
  }

  edit(uri: string): void {
    const file = this.get(uri);
    if (!file) return;
    this.setText(file.name, file.document.getText());
    if (!isEditable(uri)) return file.dryRun('ask');
    file.isEditedSinceSave = true;
    this.timers.soon(`edit ${uri}`, () => file.recheck());
    if (this.context.engine.settings.dryRun === 'onType')
      this.timers.restart(`dry run ${uri}`, pauses.dryRun, () => file.dryRun('ask'));
  }

  async save(uri: string): Promise<void> {
    const file = this.get(uri);
    if (!file) return;
    file.isEditedSinceSave = false;
    this.diskChanged([uri]);
    if (!file.shown?.link && !file.shown?.overlay && !file.shown?.chart) return;
    await this.refresh(isFailing(file.shown) ? 'afresh' : 'thorough');
  }

  close(uri: string): void {
    const file = this.get(uri);
    if (!file) return;
    file.close();
    this.files.delete(file.name);
    this.setText(file.name, undefined);
    this.board.remove(file.name);
    this.workspaceCheck.update();
  }

  diskChanged(uris: readonly string[]): void {
    for (const uri of uris) this.changedOnDisk.add(nameOf(uri));
    this.timers.once('disk', pauses.disk, () => void this.reread());
  }

  engineChanged(): void {
    this.timers.once('engine', pauses.engine, () => this.dryRunOutdated());
  }

  async refresh(depth: 'routine' | 'thorough' | 'afresh'): Promise<void> {
    await this.context.engine.refresh(depth);
    this.dryRunOutdated();
  }

  /** What was found under other settings goes at once, before the new results are in. */
  startOver(): void {
    this.workspaceCheck.discard();
    this.changes.startOver();
    this.board.clear();
    for (const file of this.files.values()) {
      this.announce(file.document);
      file.startOver();
    }
    this.onShown();
  }

  dispose(): void {
    this.timers.dispose();
    this.workspaceCheck.discard();
    this.changes.dispose();
    for (const file of this.files.values()) file.close();
  }

  /** One file's text can be a part of what others are checked with. */
  private setText(name: string, text: string | undefined): void {
    this.context.engine.setText(name, text);
    if (path.isAbsolute(name)) this.changes.update();
    this.timers.restart('others', pauses.others, () => {
      for (const file of this.files.values()) if (file.isOutdated) file.recheck();
    });
  }

  /** A saved file is always put to the server, whose answers are cached. One being edited keeps only what it had. */
  private dryRunOutdated(): void {
    this.changes.updateIfOutdated();
    for (const file of this.files.values())
      if (file.isDryRunOutdated) file.dryRun(file.isEditedSinceSave ? 'renew' : 'ask');
  }

  private async reread(): Promise<void> {
    const { engine } = this.context;
    const changed = [...this.changedOnDisk];
    this.changedOnDisk.clear();
    await engine.filesChanged(changed);
    // An editor that reloads a file, as after a checkout, reports that as an edit.
    for (const file of changed.flatMap((name) => this.files.get(name) ?? [])) {
      const { version } = file.document;
      const isReloaded =
        file.isEditedSinceSave && (await engine.isSaved(file.name)) && file.document.version === version;
      if (!isReloaded) continue;
      file.isEditedSinceSave = false;
      file.dryRun('ask');
    }
    this.dryRunOutdated();
    this.workspaceCheck.update();
  }

  private announce({ uri }: TextDocument, problem?: string): void {
    const { connection, hasOwnInterface } = this.context;
    const state = problem ? 'unchecked' : 'checking';
    if (hasOwnInterface)
      notify(connection, 'kubeOwnership/status', { uri, state, problem, objects: [], appliers: [], notes: [] });
  }

  /** A fault of ours must not leave a file looking clean either. */
  private showFault(document: TextDocument, error: unknown): void {
    const [file, message] = [nameOf(document.uri), `Not checked, because of an internal error: ${messageOf(error)}`];
    this.context.connection.console.error(`${document.uri}: ${message}`);
    this.board.showFault(
      file,
      document.version,
      placeProblem({ message, file, text: '', anchor: { start: 0, end: 0 } }),
    );
    this.announce(document, message);
  }

  private show(view: View): void {
    const { connection, hasOwnInterface } = this.context;
    const { uri, link, overlay, chart, release, obstacle } = view;
    this.board.show(view, hasOwnInterface);
    if (hasOwnInterface) {
      const { offer, origin } = link ?? {};
      notify(connection, 'kubeOwnership/status', { uri, ...statusOf(view), offer, origin, overlay, chart, release });
    }
    if (isBehind(view)) notify(connection, 'kubeOwnership/contentChanged', { uri });
    if (!link && !obstacle && !overlay && !chart) return;
    this.onShown();
    if (!isDisconnected(view)) this.scheduleRefresh(isFailing(view));
  }

  /** Watches tell of changes to objects. This finds the rest, and retries what failed, ever more slowly. */
  private scheduleRefresh(isFailing: boolean): void {
    if (isFailing) {
      this.timers.once('retry', this.retryPause, () => {
        this.retryPause = Math.min(this.retryPause * 2, pauses.routine);
        void this.refresh('routine');
      });
      return;
    }
    this.timers.once('routine', pauses.routine, () => {
      if (this.timers.isPending('retry')) return;
      this.retryPause = pauses.firstRetry;
      void this.refresh('routine');
      // A file that rests on no cluster is not shown again, but what it has read can still change on disk.
      if (this.files.size > 0) this.scheduleRefresh(false);
    });
  }
}
