import type { Connection } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { messageOf } from '../core/failure';
import { problem, type Unsaved } from '../engine/source';
import { Workbench } from '../engine/workbench';
import { Debouncer } from './debouncer';
import { diagnosticsByFile, withTemplates } from './diagnostics';
import { DiagnosticsBoard } from './diagnostics-board';
import { Drafts } from './drafts';
import { notify } from './messages';
import { OpenFile } from './open-file';
import type { Session } from './session';
import { nameOf, schemeOf } from './uris';
import { findingsToShow, isDisconnected, statusOf, type View } from './view';

/** In milliseconds. The local model has no delay: these pace only what runs a program or sends a request. */
const pauses = { render: 200, dryRun: 400, cluster: 25, disk: 200, firstRetry: 2000, routine: 30_000 };

/** The open documents, and when each is checked again: on an edit, a save, a change in the cluster, a timer. */
export class OpenFiles {
  readonly workbench: Workbench;
  readonly drafts: Drafts;
  readonly board: DiagnosticsBoard;
  private readonly files = new Map<string, OpenFile>();
  private readonly timers = new Debouncer();
  private retryPause = pauses.firstRetry;

  /** `onShown` is called whenever a file's results have been shown. */
  constructor(
    private readonly connection: Connection,
    private readonly session: Session,
    private readonly onShown: () => void,
  ) {
    this.workbench = new Workbench({
      roots: session.options.roots,
      env: session.options.env,
      unsaved: () => this.texts(),
    });
    this.drafts = new Drafts(session, this.workbench);
    this.board = new DiagnosticsBoard(connection, (name) => this.files.get(name)?.document);
  }

  get(uri: string): OpenFile | undefined {
    return this.files.get(nameOf(uri));
  }

  texts(): Unsaved {
    const onDisk = [...this.files.values()].filter(({ document }) => schemeOf(document.uri) === 'file');
    return new Map(onDisk.map(({ name, document }) => [name, document.getText()]));
  }

  open(document: TextDocument): void {
    const file = new OpenFile(document, {
      session: this.session,
      drafts: this.drafts,
      show: (view) => this.show(view),
      report: (error) => this.showFault(document, error),
    });
    this.files.set(file.name, file);
    this.announce(document);
    file.confirm('ask');
  }

  edit(uri: string): void {
    const file = this.get(uri);
    if (!file) return;
    this.board.retract(file.name);
    file.isEditedSinceSave = true;
    file.invalidate();
    if (Workbench.shapesOthers(file.name)) {
      this.diskChanged();
    } else if (file.shown?.overlay) {
      this.timers.restart('render', pauses.render, () => this.renderAgain());
    } else if (schemeOf(uri) === 'file' || schemeOf(uri) === 'untitled') {
      this.timers.soon(`edit ${uri}`, () => file.refresh());
    } else {
      file.confirm('ask');
    }
    this.ignoreRulesChanged(file);
    if (this.session.settings.dryRun === 'onType')
      this.timers.restart(`dry run ${uri}`, pauses.dryRun, () => file.confirm('ask'));
  }

  async save(uri: string): Promise<void> {
    const file = this.get(uri);
    if (!file?.shown?.link && !file?.shown?.overlay) return;
    file.isEditedSinceSave = false;
    this.workbench.forget();
    await this.session.revalidate(isFailing(file.shown) ? 'afresh' : 'thorough');
    this.recheckAll();
  }

  close(uri: string): void {
    const file = this.get(uri);
    if (!file) return;
    file.close();
    this.files.delete(file.name);
    this.drafts.forget(uri);
    this.board.post(file.name, new Map());
    this.ignoreRulesChanged(file);
    // Its unsaved text may have been a part of what others are checked with.
    if (file.shown?.overlay || Workbench.shapesOthers(file.name)) this.diskChanged();
  }

  diskChanged(uris: readonly string[] = []): void {
    for (const uri of uris) this.board.retract(nameOf(uri));
    this.timers.restart('disk', pauses.disk, () => void this.reread());
  }

  clusterChanged(): void {
    this.timers.once('cluster', pauses.cluster, () => this.recheckAll());
  }

  /** What was found under other settings goes at once, before the new results are in. */
  startOver(): void {
    this.workbench.forget();
    this.board.clear();
    for (const file of this.files.values()) this.announce(file.document);
    this.recheckAll('ask');
  }

  dispose(): void {
    this.timers.dispose();
    for (const file of this.files.values()) file.close();
  }

  /** A saved file is always put to the server, whose answers are cached. One being edited keeps only what it had. */
  private recheckAll(whileEdited: 'ask' | 'renew' = 'renew'): void {
    for (const file of this.files.values()) {
      file.invalidate();
      file.confirm(file.isEditedSinceSave ? whileEdited : 'ask');
    }
  }

  private async reread(): Promise<void> {
    // An editor that reloads a file, as after a checkout, reports that as an edit.
    for (const file of [...this.files.values()].filter(({ isEditedSinceSave }) => isEditedSinceSave)) {
      const { version } = file.document;
      const isSaved = await this.workbench.isOnDisk(file.name, file.document.getText());
      if (isSaved && file.document.version === version) file.isEditedSinceSave = false;
    }
    this.workbench.forget();
    this.recheckAll();
  }

  private renderAgain(): void {
    this.workbench.forgetRenders();
    for (const file of this.files.values()) {
      if (!file.shown?.overlay) continue;
      file.invalidate();
      file.refresh();
    }
  }

  /** An edit to an Application or to argocd-cm bears on every object that Argo CD syncs. */
  private ignoreRulesChanged({ name, document }: OpenFile): void {
    if (!this.workbench.ruleFiles.dependsOn(name, document.getText())) return;
    this.timers.restart('ignore rules', pauses.disk, () => {
      for (const file of this.files.values()) {
        if (![...(file.shown?.review.assessments.values() ?? [])].some(({ sync }) => sync)) continue;
        file.invalidate();
        file.refresh();
      }
    });
  }

  private announce(document: TextDocument, problem?: string): void {
    if (!this.session.options.hasOwnInterface) return;
    notify(this.connection, 'kubeOwnership/status', {
      uri: document.uri,
      state: problem ? 'unchecked' : 'checking',
      problem,
      objects: [],
      appliers: [],
      notes: [],
    });
  }

  /** A fault of ours must not leave a file looking clean either. */
  private showFault(document: TextDocument, error: unknown): void {
    const [name, message] = [nameOf(document.uri), `Not checked, because of an internal error: ${messageOf(error)}`];
    this.connection.console.error(`${document.uri}: ${message}`);
    this.board.post(name, diagnosticsByFile([problem(message, name)]));
    this.announce(document, message);
  }

  private show(view: View): void {
    const { name, document, source, link } = view;
    const { hasOwnInterface } = this.session.options;
    const diagnostics = diagnosticsByFile(findingsToShow(view, hasOwnInterface));
    const own = withTemplates(diagnostics.get(name) ?? [], document, this.drafts.templatesOf(document.uri));
    this.board.retract(name);
    this.board.post(name, new Map([...diagnostics, [name, own]]));
    if (hasOwnInterface) notify(this.connection, 'kubeOwnership/status', statusOf(view));
    if (!link && !view.obstacle) return;

    if (source.isLive && isBehind(view)) notify(this.connection, 'kubeOwnership/contentChanged', { uri: document.uri });
    this.onShown();
    if (!isDisconnected(link)) this.scheduleRevalidation(isFailing(view));
  }

  /** Watches tell of changes to objects. This finds the rest, and retries what failed, ever more slowly. */
  private scheduleRevalidation(isFailing: boolean): void {
    const revalidate = (): void => void this.session.revalidate('routine').then(() => this.recheckAll());
    if (!isFailing) {
      this.timers.once('routine', pauses.routine, () => {
        if (this.timers.isPending('retry')) return;
        this.retryPause = pauses.firstRetry;
        revalidate();
      });
      return;
    }
    this.timers.once('retry', this.retryPause, () => {
      this.retryPause = Math.min(this.retryPause * 2, pauses.routine);
      revalidate();
    });
  }
}

function isBehind({ review }: View): boolean {
  return [...review.assessments.values()].some(
    ({ manifest, live }) => live && live.object?.metadata.resourceVersion !== manifest.metadata.resourceVersion,
  );
}

function isFailing({ review }: View): boolean {
  return [...review.assessments.values()].some(({ failure }) => failure);
}
