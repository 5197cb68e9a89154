import { readFile } from 'node:fs/promises';
import { asFailure, Failure } from '../../core/failure';
import type { Target } from '../kubeconfig';
import type { Pem, PluginEntry, UserEntry } from '../kubeconfig-file';
import { Shared } from './shared';
import type { Timing } from './timing';

export interface Credential {
  authorization?: string;
  cert?: string;
  key?: string;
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
    const next = await this.current();
    return next.authorization !== refused.authorization || next.cert !== refused.cert;
  }

  forget(): void {
    this.failedRun = undefined;
  }

  private async obtain(): Promise<Credential> {
    const { user, url } = this.target;
    // Like kubectl, never sends credentials unencrypted.
    if (!user || url.protocol !== 'https:') return { expires: Infinity };
    const [authorization, cert, key] = await Promise.all([
      this.authorization(user),
      user.certificate && this.read(user.certificate),
      user.key && this.read(user.key),
    ]);
    if (!user.plugin || authorization || cert)
      return { authorization, cert, key, expires: Date.now() + rereadFilesAfter };
    return this.fromPlugin(user.plugin);
  }

  private async fromPlugin(plugin: PluginEntry): Promise<Credential> {
    const { target, env, timing, closed: signal } = this;
    const started = Date.now();
    if (this.failedRun && started < this.failedRun.restUntil) throw this.failedRun.failure;
    const { runPlugin } = await import('./plugin');
    const result = await runPlugin({ plugin, target, env, timeLimit: timing.plugin, signal }).catch(asFailure);
    if (!(result instanceof Failure)) return result;
    this.failedRun = { failure: result, restUntil: Date.now() + restPerFailedRun * (Date.now() - started) };
    throw result;
  }

  private async authorization(user: UserEntry): Promise<string | undefined> {
    const { tokenFile, username, password = '', authProvider } = user;
    const inFile = tokenFile && (await this.read({ file: tokenFile }, user.token));
    const token = inFile?.trim() || user.token;
    if (token) return `Bearer ${token}`;
    if (username) return basicAuthorization(username, password);
    if (!authProvider) return undefined;
    if (authProvider.name === 'oidc') return authProvider.idToken && `Bearer ${authProvider.idToken}`;
    throw new Failure(
      'credentials',
      `Context "${this.target.name}" uses the auth-provider "${authProvider.name}", which kubectl has dropped. Switch it to a credential plugin.`,
    );
  }

  private async read(source: Pem, fallback?: string): Promise<string> {
    if ('text' in source) return source.text;
    try {
      return await readFile(source.file, 'utf8');
    } catch (error) {
      if (fallback) return fallback;
      const { code = 'unknown error' } = error as NodeJS.ErrnoException;
      throw new Failure(
        'credentials',
        `Context "${this.target.name}" needs ${source.file}, which cannot be read (${code}). Log in again, or mend the kubeconfig.`,
      );
    }
  }
}

export function impersonationHeaders(user: UserEntry | undefined): Record<string, string[]> {
  if (!user?.impersonate.user) return {};
  const { user: name, uid, groups, extra } = user.impersonate;
  const headers: [string, string[]][] = [
    ['impersonate-user', [name]],
    ['impersonate-uid', uid ? [uid] : []],
    ['impersonate-group', groups],
    ...extra.map(([key, values]): [string, string[]] => [`impersonate-extra-${encodeURIComponent(key)}`, values]),
  ];
  // Node writes headers as Latin-1, and the server reads them as UTF-8.
  const asBytes = (value: string) => Buffer.from(value).toString('latin1');
  return Object.fromEntries(headers.map(([header, values]) => [header, values.map(asBytes)]));
}

export function basicAuthorization(username: string, password: string): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}
