import type { Comparison } from '../core/blame/field-report';
import { asFailure, Failure } from '../core/failure';
import type { Span } from '../core/manifest/manifest';
import type { ObjectId } from '../core/object';
import type { Origin } from '../core/origin';
import { Inputs, Revision } from '../core/revisions';
import type { EditorSettings } from '../core/settings-schema';
import { Workspace } from '../workspace/workspace';
import { checkDocument, type DocumentResult } from './check-document';
import type { ClusterHandle, ConnectedCluster } from './connected-cluster';
import { Connections } from './connections';
import { type Document, type DocumentId, Documents } from './documents';
import type { Eagerness } from './dry-runs';
import { type Remedy, remediesFor } from './features/fixes';
import { hoverAt } from './features/hover';
import type { IgnoredFields } from './features/ignored-fields';
import type { ManifestPlace } from './features/manifest-places';
import { chartOf, contentOf } from './features/read-only-documents';
import { Follower } from './follower';
import { type Contexts, type Flags, Policy } from './policy';
import type { PlacedFinding } from './results';
import { checkPaths, type Run, type RunOptions } from './run';
import type { Services } from './services';

export interface EngineOptions {
  /** The workspace's folders, or the one that a command runs in. */
  roots: readonly string[];
  env: NodeJS.ProcessEnv;
  /** Set for a command line. An editor calls `configure`. */
  flags?: Flags;
  /** Called when a result may have become outdated by itself, as when a cluster changes. */
  onChange?: () => void;
}

/** `routine` on a timer; `thorough` when the user saves; `afresh` when they do so to get past a failure. */
export type Depth = 'routine' | 'thorough' | 'afresh';

export interface DocumentCheck {
  result: Promise<DocumentResult>;
  /** Whether anything that it has read has changed since. */
  isOutdated(): boolean;
  /** For the result that is shown: keeps its live objects fresh, in place of those of the document's earlier result. */
  follow(result: DocumentResult): void;
}

/** The same for the uncommitted changes in a folder. */
export interface ChangeCheck {
  result: Promise<Run>;
  isOutdated(): boolean;
  follow(): void;
}

/** All that an editor or a command line can ask. They feed it texts and settings; it notices what those outdate. */
export class Engine {
  private readonly services: Services;
  private readonly documents: Documents;
  private readonly follower: Follower;

  constructor({ roots, env, flags, onChange }: EngineOptions) {
    const refreshes = { routine: new Revision(), thorough: new Revision() };
    const workspace = new Workspace(roots, env, refreshes, () => onChange?.());
    const policy = new Policy(() => workspace.roots()[0], flags);
    const connections = new Connections(policy, { env, refreshes, onChange });
    this.services = { workspace, policy, connections, refreshes };
    this.documents = new Documents(this.services);
    this.follower = new Follower(connections);
  }

  // What comes in.

  get settings(): Readonly<EditorSettings> {
    return this.services.policy.settings();
  }

  /** Lays what an editor sent over the settings so far, and says whether anything changed. */
  configure(given: unknown): boolean {
    const change = this.services.policy.configure(given);
    if (change === 'connections') this.disconnect();
    return change !== 'nothing';
  }

  get roots(): readonly string[] {
    return this.services.workspace.roots();
  }

  set roots(folders: readonly string[]) {
    this.services.workspace.setRoots(folders);
  }

  /** The text that stands in for a file or a pipe. Undefined when the editor closes the document. */
  setText(name: string, text: string | undefined): void {
    this.services.workspace.files.setText(name, text);
    if (text === undefined) this.follower.unfollow(name);
  }

  async isSaved(file: string): Promise<boolean> {
    return (await this.services.workspace.files.reader(new Inputs()).unsavedText(file)) === undefined;
  }

  /** With no paths, any file may have. */
  filesChanged(paths: readonly string[]): Promise<void> {
    return this.services.workspace.files.rescan(paths.length > 0 ? paths : undefined);
  }

  /** Looks again at whatever no watch tells us about. */
  async refresh(depth: Depth): Promise<void> {
    const { workspace, connections, refreshes } = this.services;
    this.follower.settle();
    connections.retry();
    if (depth === 'afresh') for (const cluster of connections.all) cluster.startAfresh();
    await Promise.all([workspace.files.rescan(), ...connections.all.map(({ objects }) => objects.poll())]);
    refreshes.routine.advance();
    if (depth !== 'routine') refreshes.thorough.advance();
  }

  // Connections.

  /** Reads the kubeconfig, and contacts nothing. */
  contexts(): Contexts | Failure {
    return this.services.connections.contexts();
  }

  /** Without an origin, the one in use. Rejects with a Failure unless the user's consent covers it now. */
  connect(wanted?: Origin): Promise<{ cluster: ClusterHandle; origin: Origin }> {
    return this.reach(wanted);
  }

  /** Drops every connection, with all that was read through it. */
  disconnect(): void {
    this.services.connections.reset();
  }

  close(): void {
    this.services.connections.close();
  }

  // Checks.

  /** Files and folders, and `-` for the text that was set for `standardInput`. */
  async check(paths: readonly string[], options: RunOptions = {}): Promise<Run> {
    this.requireTrust();
    return this.follower.during(checkPaths(paths, options, this.services));
  }

  /** Of those, only the sets that have been touched since the merge base with `ref`. */
  async checkChange(
    paths: readonly string[],
    ref: string,
    options: RunOptions = {},
    inputs = new Inputs(),
  ): Promise<Run> {
    this.services.policy.settings(inputs);
    this.requireTrust();
    const { checkChange } = await import('./since');
    return this.follower.during(checkChange(paths, ref, options, this.services, inputs));
  }

  followChange(root: string, eagerness: Eagerness): ChangeCheck {
    const inputs = new Inputs();
    return {
      result: this.checkChange([root], 'HEAD', { eagerness }, inputs),
      isOutdated: () => inputs.haveChanged,
      follow: () => this.follower.follow(root, inputs, true),
    };
  }

  unfollowChanges(): void {
    for (const root of this.roots) this.follower.unfollow(root);
  }

  checkDocument(id: DocumentId, eagerness: Eagerness): DocumentCheck {
    const inputs = new Inputs();
    const checking = this.documents
      .read(id, inputs)
      .then((document) => checkDocument(document, eagerness, this.services, inputs));
    return {
      result: this.follower.during(checking),
      isOutdated: () => inputs.haveChanged,
      follow: ({ loaded }) => this.follower.follow(id.name, inputs, !loaded?.problems.length),
    };
  }

  // Features.

  /** A document and its set, before anything is predicted. */
  read(id: DocumentId): Promise<Document> {
    return this.documents.read(id, new Inputs());
  }

  hover(document: Document, offset: number): Promise<{ markdown: string; span: Span } | undefined> {
    return this.follower.during(hoverAt(document, offset, this.services, new Inputs()));
  }

  remedies(findings: readonly PlacedFinding[], document: DocumentResult, isEditable: boolean): Promise<Remedy[]> {
    return remediesFor(findings, document, isEditable, this.services);
  }

  contentOf(id: DocumentId): Promise<string> {
    return contentOf(id, this.documents, this.services);
  }

  chartOf(file: string): Promise<NonNullable<DocumentId['chart']>> {
    return chartOf(file, this.services);
  }

  /** Where the first of some live objects that has a manifest is written. */
  async manifestsOf(objects: readonly ObjectId[], origin?: Origin): Promise<ManifestPlace[]> {
    // Not every editor reports changes on disk.
    await this.filesChanged([]);
    const reached = await this.reach(origin).catch(asFailure);
    const { findManifests } = await import('./features/manifest-places');
    return this.follower.during(
      findManifests(objects, reached instanceof Failure ? undefined : reached.cluster, this.services),
    );
  }

  /** A live object by itself. `reference` is `KIND/NAME`. */
  async inspect(reference: string, namespace: string | undefined): Promise<Comparison> {
    const { cluster } = await this.reach();
    return cluster.inspect(await cluster.find(reference, namespace));
  }

  /** What Argo CD's ignore rules cover of a live object. Those in `ruleFiles` stand in for the cluster's. */
  async ignoredFields(
    reference: string,
    namespace: string | undefined,
    ruleFiles: readonly string[],
  ): Promise<IgnoredFields> {
    const { readRuleFiles, ignoredFieldsOf } = await import('./features/ignored-fields');
    const holders = await readRuleFiles(ruleFiles, this.services.workspace);
    return ignoredFieldsOf(await this.inspect(reference, namespace), holders, (await this.reach()).cluster);
  }

  private requireTrust(): void {
    if (!this.services.policy.isTrusted)
      throw new Failure('not-connected', 'Nothing is checked until you trust this workspace.');
  }

  private async reach(wanted?: Origin): Promise<{ cluster: ConnectedCluster; origin: Origin }> {
    const { connections } = this.services;
    const { cluster, origin } = await (wanted ? connections.linkTo(wanted) : connections.linkFor());
    if (cluster instanceof Failure) throw cluster;
    return { cluster, origin: origin ?? { context: cluster.info.name } };
  }
}
