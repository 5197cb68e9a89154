import { readFile } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import tls from 'node:tls';
import { Failure } from '../../core/failure';
import type { Target } from '../kubeconfig';
import type { Credential } from './credentials';
import { hostOf, proxyFor } from './proxy';
import type { Timing } from './timing';

/** How requests reach the server: its address, and a pool of connections to it. */
export type Route = https.RequestOptions & { agent: http.Agent };

const systemBundles = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

export async function openRoute(
  target: Target,
  credential: Credential,
  env: NodeJS.ProcessEnv,
  timing: Timing,
): Promise<Route> {
  const { url } = target;
  const security = url.protocol === 'https:' ? await securityOf(target, credential, env) : {};
  const agent = await agentFor(url, proxyFor(target, env), security, timing);
  return { protocol: url.protocol, host: hostOf(url), port: Number(url.port) || undefined, agent };
}

async function agentFor(
  url: URL,
  proxy: URL | undefined,
  security: tls.ConnectionOptions,
  timing: Timing,
): Promise<http.Agent> {
  // Newer versions of Node never reuse a connection whose request, and not whose pool, has `checkServerIdentity`.
  const pool = { ...security, keepAlive: true, timeout: timing.idle };
  if (!proxy) return url.protocol === 'https:' ? new https.Agent(pool) : new http.Agent(pool);
  if (proxy.protocol.startsWith('socks')) {
    const { SocksProxyAgent } = await import('socks-proxy-agent');
    // kubectl always leaves it to the proxy to resolve the server's name.
    const agent = new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), pool);
    // It would hold the limit for unused connections against a request that is waiting for its answer.
    agent.timeout = null;
    return agent;
  }
  const { TunnelAgent } = await import('./tunnel');
  return new TunnelAgent(proxy, pool, timing.connect);
}

async function securityOf(
  target: Target,
  { cert, key }: Credential,
  env: NodeJS.ProcessEnv,
): Promise<tls.ConnectionOptions> {
  const ca = await authoritiesOf(target, env);
  const name = target.cluster.tlsServerName ?? hostOf(target.url);
  try {
    return {
      // kubectl trusts whichever certificate the kubeconfig gives, be it a root or not.
      secureContext: tls.createSecureContext({ ca, cert, key, allowPartialTrustChain: true }),
      rejectUnauthorized: !target.cluster.insecure,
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

async function authoritiesOf({ name, cluster }: Target, env: NodeJS.ProcessEnv): Promise<string[]> {
  const { authority, insecure } = cluster;
  const invalid = (why: string) => new Failure('kubeconfig', `Context "${name}" ${why}. Mend the kubeconfig.`);
  if (!authority) return insecure ? [] : systemAuthorities(env);
  if (insecure) throw invalid('has both a certificate authority and insecure-skip-tls-verify');
  if ('file' in authority) throw invalid(`needs the certificate authority ${authority.file}, which cannot be read`);
  if (!authority.text.includes('-----BEGIN')) throw invalid('has a certificate authority that is not in PEM');
  return [authority.text];
}

/** kubectl trusts the system's store, where Node by itself trusts only its own list. */
async function systemAuthorities(env: NodeJS.ProcessEnv): Promise<string[]> {
  const files = [...(env.SSL_CERT_FILE ? [env.SSL_CERT_FILE] : systemBundles), env.NODE_EXTRA_CA_CERTS ?? ''];
  const bundles = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  const { getCACertificates } = tls as { getCACertificates?: (store: 'system') => string[] };
  return [...tls.rootCertificates, ...bundles.filter(Boolean), ...(getCACertificates?.('system') ?? [])];
}
