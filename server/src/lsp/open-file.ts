import { setTimeout as sleep } from 'node:timers/promises';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Document, DocumentCheck, DocumentResult, Engine } from '../engine';
import { documentIdOf, nameOf } from './uris';

/** A dry run that answers within this time is waited for, so that its findings do not replace others a moment later. */
const patienceMilliseconds = 250;

export interface FileHost {
  engine: Engine;
  /** Whether the editor can be told to ask for hints and lenses again. */
  asksAgain: boolean;
  show(view: View): void;
  report(error: unknown): void;
}

/** The positions of one version of a document, which later edits do not change. */
interface Positioned {
  uri: string;
  version: number;
  lines: Pick<TextDocument, 'positionAt' | 'offsetAt'>;
}

export type View = DocumentResult & Positioned;

interface Round {
  check: DocumentCheck;
  view: Promise<View>;
  version: number;
}

/** One open document, and its results. Only the results for its latest text and settings are ever shown. */
export class OpenFile {
  readonly name: string;
  /** What was last shown. */
  shown?: View;
  isEditedSinceSave = false;

  /** The round that is shown, or about to be. */
  private latest?: Round;
  private lastDryRun?: Round;
  private wanted?: 'ask' | 'renew';
  private isAsking = false;
  private isClosed = false;
  /** Set from a change of settings until the first result under the new ones. */
  private isSwitching = false;

  constructor(
    readonly document: TextDocument,
    private readonly host: FileHost,
  ) {
    this.name = nameOf(document.uri);
  }

  get isOutdated(): boolean {
    return this.latest !== undefined && !this.isCurrent(this.latest);
  }

  /** Whether the server could have something new to say. */
  get isDryRunOutdated(): boolean {
    return this.isOutdated || !this.lastDryRun || this.lastDryRun.check.isOutdated();
  }

  /** The document and its set, without waiting for any prediction. */
  async read(): Promise<Document & Positioned> {
    const { version } = this.document;
    return this.positioned(await this.host.engine.read(documentIdOf(this.document.uri)), version);
  }

  /** The latest results. They take no dry run, and no request once the objects are loaded. */
  view(): Promise<View> {
    return (this.latest && this.isCurrent(this.latest) ? this.latest : this.start('recall')).view;
  }

  /**
   * The same, or `pending` while a new context is slow to answer. An editor goes on showing its last answer until it
   * gets another, and that one is about the old context.
   */
  viewUnlessPending(): Promise<View | 'pending'> {
    if (!this.isSwitching || !this.host.asksAgain) return this.view();
    return Promise.race([this.view(), sleep(patienceMilliseconds, 'pending' as const, { ref: false })]);
  }

  /** Works out the results afresh, and shows them. */
  recheck(): void {
    try {
      this.show(this.start('recall'));
    } catch (error) {
      this.host.report(error);
    }
  }

  /** Gets the server's word, then shows it. Calls made meanwhile become one further round. */
  dryRun(eagerness: 'ask' | 'renew'): void {
    this.wanted = this.wanted === 'ask' ? 'ask' : eagerness;
    if (this.isAsking) this.recheck();
    else this.askWhileWanted().catch((error: unknown) => this.isClosed || this.host.report(error));
  }

  /** A result that is on its way was worked out under other settings, and is not shown. */
  startOver(): void {
    this.latest = undefined;
    this.isSwitching = this.shown?.link !== undefined;
    this.dryRun('ask');
  }

  close(): void {
    this.isClosed = true;
  }

  private async askWhileWanted(): Promise<void> {
    this.isAsking = true;
    const impatience = setTimeout(() => this.recheck(), patienceMilliseconds);
    try {
      while (this.wanted && !this.isClosed) {
        const round = (this.lastDryRun = this.start(this.wanted));
        this.wanted = undefined;
        await round.view;
        if (this.isCurrent(round)) this.show(round);
        else this.recheck();
      }
    } finally {
      clearTimeout(impatience);
      this.isAsking = false;
    }
  }

  private start(eagerness: 'ask' | 'renew' | 'recall'): Round {
    const { uri, version } = this.document;
    const check = this.host.engine.checkDocument(documentIdOf(uri), eagerness);
    return { check, version, view: check.result.then((result) => this.positioned(result, version)) };
  }

  private show(round: Round): void {
    this.latest = round;
    const isWanted = (): boolean => this.latest === round && !this.isClosed;
    round.view
      .then((view) => {
        if (!isWanted() || round.version !== this.document.version) return;
        round.check.follow(view);
        this.isSwitching = false;
        this.host.show((this.shown = view));
      })
      .catch((error: unknown) => isWanted() && this.host.report(error));
  }

  private isCurrent({ check, version }: Round): boolean {
    return version === this.document.version && !check.isOutdated();
  }

  private positioned<T extends Document>(read: T, version: number): T & Positioned {
    const { uri, languageId } = this.document;
    return { ...read, uri, version, lines: TextDocument.create(uri, languageId, version, read.text) };
  }
}
