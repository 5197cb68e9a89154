import path from 'node:path';
import { Failure } from '../../core/failure';
import { entryOf } from '../../core/maps';
import { Cache, type Inputs } from '../../core/revisions';
import { repositoryKey } from '../../core/sets/repository-url';
import { isAtOrBelow } from '../../workspace/disk';
import { remotesOf } from '../../workspace/git';
import { noRules } from '../../workspace/project';
import type { ConnectedCluster } from '../connected-cluster';
import type { Services } from '../services';

/** One checkout, and one cluster whose controllers may deploy from it. */
export interface Site {
  top: string;
  /** Set where a rule sends the files to a context. */
  context?: string;
  cluster: ConnectedCluster;
  /** The `repositoryKey` of each remote. */
  remotes: ReadonlySet<string>;
  /** Those that the user's changes are likely to end up on. */
  branches: readonly string[];
  services: Services;
}

const checkouts = new WeakMap<Services, Cache<Promise<Pick<Site, 'remotes' | 'branches'>>>>();

export function checkoutAt(
  top: string,
  services: Services,
  inputs: Inputs,
): Promise<Pick<Site, 'remotes' | 'branches'>> {
  return entryOf(checkouts, services, () => new Cache()).get(top, inputs, async (own) => {
    const { workspace, refreshes } = services;
    own.add(refreshes.thorough);
    const isCheckout = await workspace.files.reader(own).kindOf(path.join(top, '.git'));
    const { urls, branches } = isCheckout ? await remotesOf(top, workspace.env) : { urls: [], branches: [] };
    return { remotes: new Set(urls.map(repositoryKey)), branches };
  });
}

/** None without a cluster. */
export async function siteAt(
  { top, context }: Pick<Site, 'top' | 'context'>,
  services: Services,
  inputs: Inputs,
): Promise<Site | undefined> {
  const { cluster } = await services.connections.linkFor(path.join(top, '-'), { ...noRules, context }, inputs);
  if (cluster instanceof Failure) return undefined;
  return { top, context, cluster, services, ...(await checkoutAt(top, services, inputs)) };
}

export function isRemoteOf({ remotes }: Site, url: string | undefined): boolean {
  return url !== undefined && remotes.has(repositoryKey(url));
}

/** A controller keeps a path inside its source, however many `..` it has. */
export function within(top: string, ...parts: string[]): string {
  const joined = path.resolve(top, path.join('.', ...parts));
  return isAtOrBelow(joined, top) ? joined : path.resolve(top, `.${path.join('/', ...parts)}`);
}

/** A cache of its own for each site and version of the files, which goes with the connection. */
export function cachePerSite<T>(): (site: Site) => Cache<T> {
  const caches = new WeakMap<Services, WeakMap<ConnectedCluster, Map<string, Cache<T>>>>();
  return ({ services, cluster, top, context }) => {
    const byCluster = entryOf(caches, services, () => new WeakMap());
    const byPlace = entryOf(byCluster, cluster, () => new Map<string, Cache<T>>());
    return entryOf(byPlace, JSON.stringify([top, context]), () => new Cache<T>());
  };
}
