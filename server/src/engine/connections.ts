import type { Cluster } from '../cluster/cluster';
import { compareContext, type Kubeconfig, loadKubeconfig, watchKubeconfig } from '../cluster/kubeconfig';
import { asFailure, Failure } from '../core/failure';
import type { Depth, Engine } from './engine';

export interface ConnectionOptions {
  kubeconfig?: string;
  env: NodeJS.ProcessEnv;
}

export type Contexts = Pick<Kubeconfig, 'currentContext' | 'contexts'>;

/**
 * One engine for each context or snapshot in use. Whoever asks for an engine answers for the user's consent;
 * until then, no code that can reach a cluster is even loaded.
 */
export class Connections {
  private kubeconfig?: Kubeconfig | Failure;
  private readonly engines = new Map<string, Promise<Engine>>();
  /** The kubeconfig as it was when each context was opened. */
  private readonly openedWith = new Map<string, Kubeconfig>();
  private readonly closing = new AbortController();

  constructor(
    private readonly options: ConnectionOptions,
    private readonly onChange: () => void = () => undefined,
  ) {}

  /** Reads the kubeconfig, and nothing else. */
  contexts(): Contexts | Failure {
    return this.load();
  }

  /** Rejects with a Failure where there is no such context, or it no longer leads where it did. */
  async engine(context: string | undefined): Promise<Engine> {
    const kubeconfig = this.load();
    if (kubeconfig instanceof Failure) throw kubeconfig;
    const name = context ?? kubeconfig.currentContext ?? '';
    const original = this.openedWith.get(name);
    if (original && compareContext(original, kubeconfig, name) === 'moved') {
      throw new Failure(
        'not-connected',
        `Context "${name}" now leads to another cluster than the one you connected to. Connect again to use it.`,
      );
    }
    if (!original && kubeconfig.details.has(name)) this.openedWith.set(name, kubeconfig);
    return this.open(name, async () =>
      (await import('../cluster/connect')).connect(kubeconfig, name, this.options.env),
    );
  }

  async snapshot(path: string): Promise<Engine> {
    return this.open(`\0${path}`, async () => (await import('../cluster/snapshot')).openSnapshot(path));
  }

  /** Picks up changes to the kubeconfig from now on. */
  watch(): void {
    watchKubeconfig(this.options.kubeconfig, this.options.env, () => this.reload(), this.closing.signal);
  }

  async revalidate(depth: Depth): Promise<void> {
    await Promise.all(
      [...this.engines].map(([name, engine]) =>
        engine.then(
          (opened) => opened.revalidate(depth),
          () => this.engines.delete(name),
        ),
      ),
    );
  }

  close(): void {
    this.closing.abort();
    for (const name of this.engines.keys()) this.drop(name);
  }

  private load(): Kubeconfig | Failure {
    try {
      return (this.kubeconfig ??= loadKubeconfig(this.options.kubeconfig, this.options.env));
    } catch (error) {
      return (this.kubeconfig = asFailure(error));
    }
  }

  private reload(): void {
    const before = this.kubeconfig;
    this.kubeconfig = undefined;
    const after = this.load();
    for (const name of this.openedWith.keys()) {
      const isSame =
        before &&
        !(before instanceof Failure) &&
        !(after instanceof Failure) &&
        compareContext(before, after, name) === 'same';
      if (!isSame) this.drop(name);
    }
    this.onChange();
  }

  private open(name: string, openCluster: () => Promise<Cluster>): Promise<Engine> {
    if (this.closing.signal.aborted) throw new Failure('not-connected', 'The connection has been closed.');
    const engine =
      this.engines.get(name) ??
      Promise.all([import('./engine'), openCluster()]).then(
        ([{ Engine }, cluster]) => new Engine(cluster, this.onChange),
      );
    this.engines.set(name, engine);
    return engine;
  }

  private drop(name: string): void {
    this.engines.get(name)?.then(
      (engine) => engine.close(),
      () => undefined,
    );
    this.engines.delete(name);
  }
}
