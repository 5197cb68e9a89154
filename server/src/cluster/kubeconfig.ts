import { statSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../core/failure';
import { listOf } from '../core/text/phrases';
import { homeFolder } from './home';
import { type ClusterEntry, readKubeconfigFile, type UserEntry } from './kubeconfig-file';

export interface Kubeconfig {
  readonly currentContext?: string;
  /** The file's full path, where the user named one. */
  readonly namedFile?: string;
  /** Sorted by name, and safe to show. `server` is empty where the context names no known cluster. */
  readonly contexts: readonly { name: string; server: string; namespace?: string }[];
  /** What each context stands for. Holds credentials. */
  readonly details: ReadonlyMap<string, ContextDetails>;
}

interface ContextDetails {
  cluster?: ClusterEntry;
  user?: UserEntry;
  namespace?: string;
}

/** A context that can be connected to. */
export interface Target extends ContextDetails {
  name: string;
  url: URL;
  cluster: ClusterEntry;
}

/** Merges as kubectl does: the first file to give a name, or the current context, wins. Contacts and runs nothing. */
export function loadKubeconfig(explicitPath: string | undefined, env: NodeJS.ProcessEnv): Kubeconfig {
  const paths = kubeconfigPaths(explicitPath, env);
  const files = paths.flatMap((file) => readKubeconfigFile(file) ?? []);
  if (files.length === 0) {
    const where = paths.length > 0 ? ` at ${listOf(paths)}` : '';
    const advice = explicitPath ? 'Check the path' : 'Set KUBECONFIG, name a kubeconfig file';
    throw new Failure('kubeconfig', `There is no kubeconfig${where}. ${advice}, or use a snapshot.`);
  }

  const lastToFirst = files.toReversed();
  const clusters = new Map(lastToFirst.flatMap((file) => [...file.clusters]));
  const users = new Map(lastToFirst.flatMap((file) => [...file.users]));
  const details = new Map(
    lastToFirst
      .flatMap((file) => [...file.contexts])
      .map(([name, { cluster, user, namespace }]) => [
        name,
        { cluster: clusters.get(cluster), user: users.get(user), namespace },
      ]),
  );
  const contexts = [...details]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, { cluster, namespace }]) => {
      const url = serverUrl(cluster);
      return { name, server: url ? addressOf(url) : '', ...(namespace ? { namespace } : {}) };
    });
  return {
    namedFile: explicitPath ? paths[0] : undefined,
    currentContext: files.find((file) => file.currentContext)?.currentContext,
    contexts,
    details,
  };
}

export function targetOf(kubeconfig: Kubeconfig, context: string | undefined): Target {
  const name = context || kubeconfig.currentContext;
  const known = kubeconfig.contexts.map((each) => each.name);
  const advice = known.length > 0 ? `Choose one of ${listOf(known, 8)}.` : 'Add a context to it, or use a snapshot.';
  if (!name) throw new Failure('kubeconfig', `The kubeconfig has no current context. ${advice}`);
  const details = kubeconfig.details.get(name);
  if (!details) throw new Failure('kubeconfig', `The kubeconfig has no context named "${name}". ${advice}`);
  const url = serverUrl(details.cluster);
  if (!details.cluster || !url)
    throw new Failure('kubeconfig', `Context "${name}" has no cluster with a valid server URL. Mend the kubeconfig.`);
  return { ...details, cluster: details.cluster, name, url };
}

/** `changed`: the same cluster, with other credentials or another namespace. `moved`: possibly another cluster. */
export function compareContext(
  before: Kubeconfig,
  after: Kubeconfig,
  context: string,
): 'same' | 'changed' | 'moved' | 'gone' {
  const [old, current] = [before.details.get(context), after.details.get(context)];
  if (!current?.cluster) return 'gone';
  if (!isDeepStrictEqual(identityOf(old?.cluster), identityOf(current.cluster))) return 'moved';
  return isDeepStrictEqual(old, current) ? 'same' : 'changed';
}

/** Polls, because that alone follows files that are replaced, linked, or in a folder that does not exist yet. */
export function watchKubeconfig(
  explicitPath: string | undefined,
  env: NodeJS.ProcessEnv,
  onChange: () => void,
  signal: AbortSignal,
): void {
  if (signal.aborted) return;
  const look = () => kubeconfigPaths(explicitPath, env).map(stampOf).join();
  let seen = look();
  const timer = setInterval(() => {
    const before = seen;
    seen = look();
    if (seen !== before) onChange();
  }, 1000).unref();
  signal.addEventListener('abort', () => clearInterval(timer), { once: true });
}

/** A server's URL without any user name or password in it. */
export function addressOf(url: URL): string {
  return url.origin + url.pathname.replace(/\/$/, '');
}

function kubeconfigPaths(explicitPath: string | undefined, env: NodeJS.ProcessEnv): string[] {
  // No shell expands the `~` in an editor's setting.
  if (explicitPath)
    return [path.resolve(explicitPath.replace(/^~(?=[/\\])/, () => env.HOME || env.USERPROFILE || '~'))];
  if (!env.KUBECONFIG) {
    const home = homeFolder(env);
    return home ? [path.join(home, '.kube', 'config')] : [];
  }
  const listed = env.KUBECONFIG.split(path.delimiter).filter(Boolean);
  return [...new Set(listed.map((file) => path.resolve(file)))];
}

function stampOf(file: string): string {
  try {
    const { ino, size, ctimeMs, mtimeMs } = statSync(file);
    return [ino, size, ctimeMs, mtimeMs].join(' ');
  } catch {
    return 'absent';
  }
}

/** Like kubectl, takes a bare `host:port` for plain HTTP. */
function serverUrl(cluster: ClusterEntry | undefined): URL | undefined {
  const server = cluster?.server ?? '';
  const text = server.includes('://') ? server : `http://${server}`;
  return /^https?:/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

/** One address can lead to different clusters: through a tunnel, a proxy, or a router that reads the TLS name. */
function identityOf(cluster: ClusterEntry | undefined): unknown[] {
  const url = serverUrl(cluster);
  const { caData, caFile, skipTLSVerify, tlsServerName, proxyUrl } = cluster ?? {};
  return [url && addressOf(url), caData, caFile, skipTLSVerify, tlsServerName, proxyUrl];
}
