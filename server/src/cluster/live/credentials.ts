import { readFile } from 'node:fs/promises';
import type { RequestOptions } from 'node:https';
import { isDeepStrictEqual } from 'node:util';
import { asFailure, Failure } from '../../core/failure';
import type { Target } from '../kubeconfig';
import type { PluginEntry, UserEntry } from '../kubeconfig-file';
import type { Issued } from './plugin';
import { clusterOf, requestOptionsFor, unreadable } from './request-options';
import { Shared } from './shared';
import type { Timing } from './timing';

export interface Credential {
  options: RequestOptions;
  /** When to get it again, in milliseconds since the epoch. */
  expires: number;
}

/** Tokens and certificates in files are rotated in place. */
const rereadFilesAfter = 60_000;

/** With a wrong clock, every credential looks expired; that must not cost a plugin run for each request. */
const shortestLife = 1000;

/** A plugin that failed rests this many times as long as it ran, lest an unattended login keep opening browser tabs. */
const restPerFailedRun = 5;

/** Who we are to the server: obtained once for all callers, and kept until it expires or is refused. */
export class Credentials {
  private readonly shared = new Shared(() => this.obtain());
  private readonly refused = new WeakSet<Credential>();
  private failedRun?: { failure: Failure; restUntil: number };

  constructor(
    private readonly target: Target,
    private readonly env: NodeJS.ProcessEnv,
    private readonly timing: Timing,
    private readonly closed: AbortSignal,
  ) {}

  current(): Promise<Credential> {
    const { last } = this.shared;
    if (last && this.refused.has(last)) return this.shared.get(0);
    return this.shared.get(last && last.expires <= Date.now() ? shortestLife : Infinity);
  }

  /** After a 401. Says whether there is now a different credential to try. */
  async replace(refused: Credential): Promise<boolean> {
    if (this.shared.last === refused) this.refused.add(refused);
    return !isDeepStrictEqual(proofOf(await this.current()), proofOf(refused));
  }

  forget(): void {
    this.failedRun = undefined;
  }

  private async obtain(): Promise<Credential> {
    // First, so that no plugin runs for a cluster that cannot be used.
    const cluster = clusterOf(this.target, this.env);
    const { login, expires } = await this.logIn();
    return { options: await requestOptionsFor(this.target, cluster, login), expires };
  }

  private async logIn(): Promise<Issued> {
    const { user, url } = this.target;
    // Like kubectl, never sends credentials unencrypted.
    if (!user || url.protocol !== 'https:') return { login: {}, expires: Infinity };
    const { exec, username, password = '', certData, certFile, keyData, keyFile } = user;
    const token = await this.tokenOf(user);
    if (exec && !(token ?? username ?? certData ?? certFile)) return this.fromPlugin(exec);
    const login = { token, username, password, certData, certFile, keyData, keyFile };
    return { login, expires: Date.now() + rereadFilesAfter };
  }

  private async fromPlugin(plugin: PluginEntry): Promise<Issued> {
    const { target, env, timing, closed: signal } = this;
    const started = Date.now();
    if (this.failedRun && started < this.failedRun.restUntil) throw this.failedRun.failure;
    const { runPlugin } = await import('./plugin');
    const result = await runPlugin({ plugin, target, env, timeLimit: timing.plugin, signal }).catch(asFailure);
    if (!(result instanceof Failure)) return result;
    this.failedRun = { failure: result, restUntil: Date.now() + restPerFailedRun * (Date.now() - started) };
    throw result;
  }

  private async tokenOf(user: UserEntry): Promise<string | undefined> {
    const { username, authProvider } = user;
    const token = (await this.tokenInFile(user)) || user.token;
    if (token || username || !authProvider) return token;
    if (authProvider.name === 'oidc') return authProvider.idToken || undefined;
    throw new Failure(
      'credentials',
      `Context "${this.target.name}" uses the auth-provider "${authProvider.name}", which kubectl has dropped. Switch it to a credential plugin.`,
    );
  }

  /** client-node does not know `tokenFile`. */
  private async tokenInFile({ tokenFile, token }: UserEntry): Promise<string | undefined> {
    if (!tokenFile) return undefined;
    try {
      return (await readFile(tokenFile, 'utf8')).trim();
    } catch (error) {
      if (token) return undefined;
      throw unreadable(this.target, tokenFile, error);
    }
  }
}

/** What the server sees of a credential. */
function proofOf({ options: { headers, auth, cert } }: Credential): unknown[] {
  return [headers, auth, cert];
}
