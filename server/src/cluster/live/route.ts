import { readFile } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import tls from 'node:tls';
import { Failure } from '../../core/failure';
import type { Target } from '../kubeconfig';
import { hostOf, isSocks, proxyFor } from './proxy';
import type { Timing } from './timing';

/** How requests reach the server: its address, and a pool of connections to it. */
export type Route = https.RequestOptions & { agent: http.Agent };

const systemBundles = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

/** `options` are client-node's. By itself, it would open a connection for each request. */
export async function openRoute(
  target: Target,
  options: https.RequestOptions,
  env: NodeJS.ProcessEnv,
  timing: Timing,
): Promise<Route> {
  const { url } = target;
  const security = url.protocol === 'https:' ? await securityOf(target, options, env) : {};
  // Newer versions of Node never reuse a connection whose request, and not whose pool, has `checkServerIdentity`.
  const pool = { ...security, keepAlive: true, timeout: timing.idle };
  const address = { protocol: url.protocol, host: hostOf(url), port: Number(url.port) || undefined };

  const proxy = proxyFor(target, env);
  if (!proxy) return { ...address, agent: url.protocol === 'https:' ? new https.Agent(pool) : new http.Agent(pool) };
  if (isSocks(proxy)) return { ...address, agent: pooled(options.agent as https.Agent, pool) };
  const { TunnelAgent } = await import('./tunnel');
  return { ...address, agent: new TunnelAgent(proxy, pool, timing.connect) };
}

/** client-node takes no options for the agent that it makes, so they are set afterwards. */
function pooled(agent: https.Agent, pool: https.AgentOptions): http.Agent {
  Object.assign(agent.options, pool);
  return Object.assign(agent, { keepAlive: true });
}

async function securityOf(
  target: Target,
  { ca, cert, key, servername, rejectUnauthorized = true }: https.RequestOptions,
  env: NodeJS.ProcessEnv,
): Promise<tls.ConnectionOptions> {
  const trusted = ca ?? (rejectUnauthorized ? await systemAuthorities(env) : []);
  const name = servername ?? hostOf(target.url);
  try {
    return {
      // kubectl trusts whichever certificate the kubeconfig gives, be it a root or not.
      secureContext: tls.createSecureContext({ ca: trusted, cert, key, allowPartialTrustChain: true }),
      rejectUnauthorized,
      servername: net.isIP(name) ? '' : name,
      checkServerIdentity: (_host, certificate) => tls.checkServerIdentity(name, certificate),
    };
  } catch {
    throw new Failure(
      'credentials',
      `The client certificate and key of context "${target.name}" are not a matching pair in PEM. Log in again, or mend the kubeconfig.`,
    );
  }
}

/** kubectl trusts the system's store, where Node by itself trusts only its own list. */
async function systemAuthorities(env: NodeJS.ProcessEnv): Promise<string[]> {
  const files = [...(env.SSL_CERT_FILE ? [env.SSL_CERT_FILE] : systemBundles), env.NODE_EXTRA_CA_CERTS ?? ''];
  const bundles = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  const { getCACertificates } = tls as { getCACertificates?: (store: 'system') => string[] };
  return [...tls.rootCertificates, ...bundles.filter(Boolean), ...(getCACertificates?.('system') ?? [])];
}
