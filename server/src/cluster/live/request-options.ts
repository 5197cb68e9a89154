import type { RequestOptions } from 'node:https';
// The package's index would bring in every generated API client. scripts/slim-client-node.mjs trims this module further.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { Cluster, User } from '@kubernetes/client-node/dist/config_types.js';
import { Failure } from '../../core/failure';
import { addressOf, type Target } from '../kubeconfig';
import type { UserEntry } from '../kubeconfig-file';
import { isSocks, proxyFor } from './proxy';

/** Who we are, with nothing left to run. It has no `exec` or `authProvider`, so client-node starts no program. */
export type Login = Pick<User, 'token' | 'username' | 'password' | 'certData' | 'certFile' | 'keyData' | 'keyFile'>;

/** The context's cluster as client-node takes it. Throws if its authority or proxy cannot be used. */
export function clusterOf(target: Target, env: NodeJS.ProcessEnv): Cluster {
  const { url, cluster } = target;
  const proxy = proxyFor(target, env);
  const address = {
    server: addressOf(url),
    // kubectl always leaves it to the proxy to resolve the server's name. Other proxies go through our tunnel.
    proxyUrl: proxy && isSocks(proxy) ? proxy.href.replace(/^socks5:/, 'socks5h:') : undefined,
  };
  // client-node takes plain HTTP only where verification is off.
  if (url.protocol === 'http:') return { name: cluster.name, skipTLSVerify: true, ...address };
  checkAuthority(target);
  return { ...cluster, ...address };
}

/** The TLS, credential and proxy options that client-node makes of a cluster and a login. */
export async function requestOptionsFor(target: Target, cluster: Cluster, login: Login): Promise<RequestOptions> {
  const { name, user } = target;
  const impersonateUser = user?.impersonateUser && headerValue(user.impersonateUser);
  const config = new KubeConfig();
  config.loadFromClusterAndUser(cluster, { name, ...login, impersonateUser });

  const options: RequestOptions = { headers: impersonationDetails(user) };
  try {
    await config.applyToHTTPSOptions(options);
  } catch (error) {
    throw unreadable(target, (error as NodeJS.ErrnoException).path ?? 'its client certificate and key', error);
  }
  return options;
}

export function unreadable({ name }: Target, file: string, error: unknown): Failure {
  const { code = 'unknown error' } = error as NodeJS.ErrnoException;
  return new Failure(
    'credentials',
    `Context "${name}" needs ${file}, which cannot be read (${code}). Log in again, or mend the kubeconfig.`,
  );
}

function checkAuthority({ name, cluster }: Target): void {
  const { caData, caFile, skipTLSVerify } = cluster;
  const invalid = (why: string) => new Failure('kubeconfig', `Context "${name}" ${why}. Mend the kubeconfig.`);
  if (caData === undefined && caFile === undefined) return;
  if (skipTLSVerify) throw invalid('has both a certificate authority and insecure-skip-tls-verify');
  if (caFile) throw invalid(`needs the certificate authority ${caFile}, which cannot be read`);
  if (!Buffer.from(caData ?? '', 'base64').includes('-----BEGIN'))
    throw invalid('has a certificate authority that is not in PEM');
}

/** client-node sends only the name of the user to impersonate. */
function impersonationDetails(user: UserEntry | undefined): Record<string, string[]> {
  if (!user?.impersonateUser) return {};
  const { impersonateUid, impersonateGroups, impersonateExtra } = user;
  const headers: [string, string[]][] = [
    ['impersonate-uid', impersonateUid ? [impersonateUid] : []],
    ['impersonate-group', impersonateGroups],
    ...impersonateExtra.map(([key, values]): [string, string[]] => [
      `impersonate-extra-${encodeURIComponent(key)}`,
      values,
    ]),
  ];
  return Object.fromEntries(headers.map(([header, values]) => [header, values.map(headerValue)]));
}

/** Node writes headers as Latin-1, and the server reads them as UTF-8. */
function headerValue(text: string): string {
  return Buffer.from(text).toString('latin1');
}
