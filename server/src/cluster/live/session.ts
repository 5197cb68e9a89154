import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { version } from '../../../../package.json';
import { Failure, messageOf } from '../../core/failure';
import { plainText } from '../../core/text/escape';
import { addressOf, type Target } from '../kubeconfig';
import { type Credential, Credentials } from './credentials';
import { exchange } from './exchange';
import { proxyFor } from './proxy';
import { encode, type Request } from './requests';
import { openRoute, type Route } from './route';
import type { Timing } from './timing';

export interface Call<T> {
  request: Request;
  /** Reads the response. If the connection drops meanwhile, the request is sent again. */
  receive: (response: IncomingMessage) => Promise<T>;
  silence: number;
  signal?: AbortSignal;
}

const mostResends = 2;

/** Authenticated requests to one server. Rejects with a Failure where there is no answer, or the answer is 401. */
export class Session {
  private readonly credentials: Credentials;
  private readonly headers: OutgoingHttpHeaders;
  private pool?: { cert: unknown; route: Promise<Route> };
  private readonly routes = new Set<Route>();

  constructor(
    private readonly target: Target,
    private readonly env: NodeJS.ProcessEnv,
    private readonly timing: Timing,
    private readonly closed: AbortSignal,
  ) {
    this.credentials = new Credentials(target, env, timing, closed);
    this.headers = {
      'user-agent': `kube-ownership/${version} (${process.platform}/${process.arch})`,
      ...(target.cluster.disableCompression ? {} : { 'accept-encoding': 'gzip' }),
    };
    closed.addEventListener('abort', () => this.routes.forEach(({ agent }) => agent.destroy()));
  }

  async send<T>({ request, receive, silence, signal }: Call<T>): Promise<T> {
    const message = encode(request);
    const path = this.target.url.pathname.replace(/\/$/, '') + message.path;
    const limits = { connect: this.timing.connect, silence };
    let [resends, renewed] = [0, false];
    for (;;) {
      const credential = await this.credentials.current();
      const route = await this.routeFor(credential);
      this.closed.throwIfAborted();
      const { auth, headers: identity } = credential.options;
      const headers = { ...this.headers, ...message.headers, ...(identity as OutgoingHttpHeaders) };
      try {
        const response = await exchange({
          ...message,
          route,
          path,
          headers,
          auth,
          limits,
          signal,
          closed: this.closed,
        });
        if (response.statusCode !== 401) return await receive(response);
        response.resume();
      } catch (error) {
        signal?.throwIfAborted();
        this.closed.throwIfAborted();
        // Whatever ended this connection has probably ended the idle ones too.
        dropIdleConnections(route);
        const { code = '' } = error as NodeJS.ErrnoException;
        if (['ECONNRESET', 'EPIPE'].includes(code) && resends++ < mostResends) continue;
        throw this.unreachable(error);
      }
      if (renewed || !(await this.credentials.replace(credential))) throw this.unauthorized();
      renewed = true;
    }
  }

  forget(): void {
    this.credentials.forget();
  }

  /** A connection keeps the certificate that it was opened with, so a new certificate needs a new pool. */
  private routeFor({ options }: Credential): Promise<Route> {
    const { cert } = options;
    if (this.pool && isDeepStrictEqual(this.pool.cert, cert)) return this.pool.route;
    const route = openRoute(this.target, options, this.env, this.timing);
    this.pool = { cert, route };
    route.then(
      (opened) => this.routes.add(opened),
      () => (this.pool = undefined),
    );
    return route;
  }

  private unauthorized(): Failure {
    const { name, user } = this.target;
    const advice = user?.authProvider
      ? 'Run any kubectl command with this context, which renews its token.'
      : 'They may have expired: log in again.';
    return new Failure(
      'unauthorized',
      `The API server did not accept the credentials of context "${name}" (401). ${advice}`,
    );
  }

  private unreachable(error: unknown): Failure {
    const { name, url } = this.target;
    const { code = '' } = error as NodeJS.ErrnoException;
    if (code === 'ERR_INVALID_CHAR')
      return new Failure(
        'credentials',
        `The user of context "${name}" has a line break in a token or name. Remove it.`,
      );
    const proxy = proxyFor(this.target, this.env);
    const where = `"${name}" at ${addressOf(url)}${proxy ? ` through the proxy ${proxy.host}` : ''}`;
    const cause = causes[code] ?? plainText(messageOf(error).trim() || code);
    return new Failure('unreachable', `Cannot reach ${where}: ${cause}. ${adviceOn(code)}`);
  }
}

const causes: Partial<Record<string, string>> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was dropped',
  EPIPE: 'the connection was dropped',
  ENOTFOUND: 'the host name is unknown',
  EAI_AGAIN: 'the host name could not be looked up',
  EPROTO: 'the TLS handshake failed',
};

function adviceOn(code: string): string {
  if (code === 'PROXY_LOGIN') return 'Check the user name and password in its URL.';
  if (code === 'PROXY_REFUSAL') return 'Check that the proxy may and can reach the server.';
  return /CERT|SIGNATURE|ISSUER/.test(code)
    ? 'Check the certificate-authority and tls-server-name in the kubeconfig.'
    : 'Check that the cluster is running, and your network or VPN.';
}

function dropIdleConnections({ agent }: Route): void {
  for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
}
