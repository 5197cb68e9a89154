import type { Cluster } from '../cluster/cluster';
import { compareContext, type Kubeconfig, loadKubeconfig, watchKubeconfig } from '../cluster/kubeconfig';
import { asFailure, Failure } from '../core/failure';
import { entryOf } from '../core/maps';
import type { Origin } from '../core/origin';
import { type Inputs, type Refreshes, Revision } from '../core/revisions';
import type { Rules } from '../workspace/project';
import type { ConnectedCluster } from './connected-cluster';
import type { Contexts, Policy, NoOrigin } from './policy';

/** Where some files are checked, or why nowhere. */
export interface Link {
  cluster: ConnectedCluster | Failure;
  origin?: Origin;
  offer?: NoOrigin['offer'];
}

export interface ConnectionOptions {
  env: NodeJS.ProcessEnv;
  refreshes: Refreshes;
  /** Set where changes in a cluster or the kubeconfig are to be followed. */
  onChange?: () => void;
}

/** The contexts and snapshots in use. Until the policy allows one, no code that can reach a cluster is even loaded. */
export class Connections {
  private readonly revision = new Revision();
  private readonly opening = new Map<string, Promise<ConnectedCluster>>();
  private readonly opened = new Map<string, ConnectedCluster | Failure>();
  /** The kubeconfig as it was when each context was opened. */
  private readonly openedWith = new Map<string, Kubeconfig>();
  private kubeconfig?: Kubeconfig | Failure;
  private watching?: AbortController;
  private isClosed = false;

  constructor(
    private readonly policy: Policy,
    private readonly options: ConnectionOptions,
  ) {}

  get all(): ConnectedCluster[] {
    return [...this.opened.values()].flatMap((cluster) => (cluster instanceof Failure ? [] : cluster));
  }

  /** Reads the kubeconfig, and nothing else. */
  contexts(): Contexts | Failure {
    return this.load();
  }

  /** The link for a file, or without one, for the workspace. */
  async linkFor(file?: string, rules?: Rules, inputs?: Inputs): Promise<Link> {
    const { context: main } = this.policy.settings(inputs);
    inputs?.add(this.revision);
    const origin = this.policy.originFor(file, rules, () => this.load());
    if ('failure' in origin) return { cluster: origin.failure, offer: origin.offer };
    const link = await this.linkTo(origin, inputs);
    const { cluster } = link;
    if (!('context' in origin && cluster instanceof Failure && cluster.reason === 'not-connected')) return link;
    return { cluster, offer: { context: origin.context, isSecondary: origin.context !== main } };
  }

  async linkTo(origin: Origin, inputs?: Inputs): Promise<Link> {
    this.policy.settings(inputs);
    inputs?.add(this.revision);
    const cluster = this.policy.objectionTo(origin, () => this.load()) ?? (await this.open(origin).catch(asFailure));
    return { origin, cluster };
  }

  /** Lets those that could not be opened be tried again. */
  retry(): void {
    for (const [key, cluster] of this.opened) if (cluster instanceof Failure) this.drop(key);
  }

  /** Ends every connection, and reads the kubeconfig anew when one is next wanted. */
  reset(): void {
    for (const key of this.opening.keys()) this.drop(key);
    this.openedWith.clear();
    this.watching?.abort();
    this.watching = this.kubeconfig = undefined;
    this.revision.advance();
  }

  close(): void {
    this.isClosed = true;
    this.reset();
  }

  private async open(origin: Origin): Promise<ConnectedCluster> {
    if (this.isClosed) throw new Failure('not-connected', 'The connection has been closed.');
    if ('snapshot' in origin) {
      const { snapshot } = origin;
      return this.openOnce(`\0${snapshot}`, async () => (await import('../cluster/snapshot')).openSnapshot(snapshot));
    }
    const { context } = origin;
    const kubeconfig = this.load();
    if (kubeconfig instanceof Failure) throw kubeconfig;
    const original = this.openedWith.get(context);
    if (original && compareContext(original, kubeconfig, context) === 'moved') {
      throw new Failure(
        'not-connected',
        `Context "${context}" now leads to another cluster than the one you connected to. Connect again to use it.`,
      );
    }
    if (!original && kubeconfig.details.has(context)) this.openedWith.set(context, kubeconfig);
    const { env } = this.options;
    return this.openOnce(context, async () => (await import('../cluster/connect')).connect(kubeconfig, context, env));
  }

  private openOnce(key: string, openCluster: () => Promise<Cluster>): Promise<ConnectedCluster> {
    const { refreshes, onChange } = this.options;
    return entryOf(this.opening, key, () => {
      const opening = Promise.all([import('./connected-cluster'), openCluster()]).then(
        ([{ ConnectedCluster }, cluster]) => new ConnectedCluster(cluster, refreshes, onChange),
      );
      const note = (result: ConnectedCluster | Failure) =>
        this.opening.get(key) === opening && this.opened.set(key, result);
      opening.then(note, (error: unknown) => error instanceof Failure && note(error));
      return opening;
    });
  }

  private load(): Kubeconfig | Failure {
    const { env, onChange } = this.options;
    if (onChange && !this.watching && !this.isClosed) {
      this.watching = new AbortController();
      watchKubeconfig(this.policy.kubeconfig, env, () => this.reload(), this.watching.signal);
    }
    try {
      return (this.kubeconfig ??= loadKubeconfig(this.policy.kubeconfig, env));
    } catch (error) {
      return (this.kubeconfig = asFailure(error));
    }
  }

  private reload(): void {
    const before = this.kubeconfig;
    this.kubeconfig = undefined;
    const after = this.load();
    for (const context of this.openedWith.keys()) {
      const areRead = before && !(before instanceof Failure) && !(after instanceof Failure);
      if (!areRead || compareContext(before, after, context) !== 'same') this.drop(context);
    }
    this.revision.advance();
    this.options.onChange?.();
  }

  private drop(key: string): void {
    this.opening.get(key)?.then(
      (cluster) => cluster.close(),
      () => undefined,
    );
    this.opening.delete(key);
    this.opened.delete(key);
    this.revision.advance();
  }
}
