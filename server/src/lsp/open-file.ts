import { TextDocument } from 'vscode-languageserver-textdocument';
import { Failure } from '../core/failure';
import type { ManifestFile } from '../core/manifest/manifest';
import { readingManifests } from '../core/manifest/read';
import type { Confirming } from '../engine/confirmations';
import type { Engine } from '../engine/engine';
import { review } from '../engine/review';
import type { Drafts } from './drafts';
import type { Session } from './session';
import { inSlices } from './slices';
import { nameOf } from './uris';
import type { Draft, View } from './view';

/** A dry run that answers within this time is waited for, so that its findings do not replace others a moment later. */
const patienceMilliseconds = 250;

export interface FileHost {
  session: Session;
  drafts: Drafts;
  show(view: View): void;
  report(error: unknown): void;
}

/** One version of a document, and what it holds. */
interface Parsed {
  document: TextDocument;
  file: ManifestFile;
}

/** One open document, and its results. Only the results for its latest text and settings are ever shown. */
export class OpenFile {
  readonly name: string;
  /** What was last shown. */
  shown?: View;
  isEditedSinceSave = false;

  private parsing?: Promise<Parsed>;
  private drafting?: Promise<Draft>;
  private viewing?: Promise<View>;
  private following?: Engine;
  private followed: Parameters<Engine['follow']>[1] = [];
  private wanted?: 'ask' | 'renew';
  private isConfirming = false;
  private isClosed = false;

  constructor(
    readonly document: TextDocument,
    private readonly host: FileHost,
  ) {
    this.name = nameOf(document.uri);
  }

  draft(): Promise<Draft> {
    return (this.drafting ??= this.read());
  }

  /** The latest results. They take no dry run, and no request once the objects are loaded. */
  view(): Promise<View> {
    return (this.viewing ??= this.check('recall'));
  }

  /** Marks the results as outdated, without working out new ones yet. */
  invalidate(): void {
    this.drafting = this.viewing = undefined;
  }

  /** Works out the results afresh, and shows them. */
  refresh(): void {
    this.viewing = undefined;
    const viewing = this.view();
    viewing
      .then((view) => {
        if (this.viewing !== viewing || this.isClosed) return;
        this.follow(view);
        this.host.show((this.shown = view));
      })
      .catch((error: unknown) => this.host.report(error));
  }

  /** Gets the server's word, then shows it. Calls made meanwhile become one further round. */
  confirm(eagerness: 'ask' | 'renew'): void {
    this.wanted = this.wanted === 'ask' ? 'ask' : eagerness;
    if (this.isConfirming) this.refresh();
    else this.confirmWhileWanted().catch((error: unknown) => this.host.report(error));
  }

  close(): void {
    this.isClosed = true;
    this.following?.follow(this.name, []);
  }

  private async confirmWhileWanted(): Promise<void> {
    this.isConfirming = true;
    const impatience = setTimeout(() => this.refresh(), patienceMilliseconds);
    try {
      for (let eagerness; (eagerness = this.wanted) && !this.isClosed;) {
        this.wanted = undefined;
        await this.check(eagerness);
        this.refresh();
      }
    } finally {
      clearTimeout(impatience);
      this.isConfirming = false;
    }
  }

  private async read(): Promise<Draft> {
    this.parsing = this.parseAfter(this.parsing);
    const { document, file } = await this.parsing;
    return this.host.drafts.of(document, file);
  }

  /** One parse runs at a time and takes the latest text, so the edits made during a long one cost one more. */
  private async parseAfter(earlier: Promise<Parsed> | undefined): Promise<Parsed> {
    const previous = await earlier?.catch(() => undefined);
    const { uri, languageId, version } = this.document;
    const text = this.document.getText();
    const file = await inSlices(readingManifests(text, previous?.file));
    return { document: TextDocument.create(uri, languageId, version, text), file };
  }

  private async check(eagerness: Confirming): Promise<View> {
    const draft = await this.draft();
    const confirming = this.host.session.confirming(eagerness);
    const options = { ...draft.options, confirming, isTyping: eagerness === 'recall' };
    return { ...draft, review: await review(draft.source, draft.link?.engine, options) };
  }

  /** While a document is half typed, its object is missing from the results; its watch and history should outlast that. */
  private follow({ link, review, source }: View): void {
    const engine = link?.engine instanceof Failure ? undefined : link?.engine;
    const addresses = [...review.assessments.values()].flatMap(({ address }) => (address?.name ? address : []));
    if (source.problems.length > 0 && this.following && (!engine || engine === this.following)) {
      this.following.follow(this.name, [...this.followed, ...addresses]);
      return;
    }
    this.followed = addresses;
    if (this.following !== engine) this.following?.follow(this.name, []);
    engine?.follow(this.name, addresses);
    this.following = engine;
  }
}
