import { LRUCache } from 'lru-cache';
import type { Cluster } from '../cluster/cluster';
import { Failure } from '../core/failure';
import type { KubeObject } from '../core/object';
import { applicationOf, argoEntries } from '../core/tools/argocd/marks';
import { syncOptionsOf } from '../core/tools/argocd/sync-options';
import { entriesNamed } from '../core/tools/entries';
import { fluxManager, kustomizationOf } from '../core/tools/flux/marks';
import { helmEntries, releaseOf } from '../core/tools/helm/marks';
import type { ApplierChoice } from '../core/tools/plan';
import { noRecords, type ToolRecords } from '../core/tools/records';
import type { Unread } from '../core/tools/unread';
import { applicationListing, findApplication, listApplications } from './argocd/applications';
import { objectIn, readRelease } from './helm-release';

/** For this long, one reading of a release, Application or Kustomization serves all the objects that belong to it. */
const sharingMilliseconds = 10_000;

interface Reading {
  value: Promise<unknown>;
  /** An object that comes back has changed since, and its tool's record may have changed with it. */
  served: Set<string>;
}

/** Reads what Helm, Argo CD and Flux keep about an object elsewhere in the cluster. */
export class ToolRecordReader {
  private readonly recent = new LRUCache<string, Reading>({ max: 500, ttl: sharingMilliseconds });
  private byObject = new WeakMap<KubeObject, Map<string, Promise<unknown>>>();

  constructor(private readonly cluster: Cluster) {}

  /** What cannot be read is a record that says why. The answer keeps its identity for as long as `live` does. */
  async read(manifest: KubeObject, live: KubeObject | undefined, { applier }: ApplierChoice): Promise<ToolRecords> {
    if (!live) return noRecords;
    const question = [applier, ...syncOptionsOf(undefined, manifest)].join();
    return this.once(live, question, () => this.gather(manifest, live, applier));
  }

  forget(): void {
    this.recent.clear();
    this.byObject = new WeakMap();
  }

  private async gather(
    manifest: KubeObject,
    live: KubeObject,
    applier: ApplierChoice['applier'],
  ): Promise<ToolRecords> {
    const concerns = (tool: string, hasTraces: boolean): boolean =>
      applier === 'auto' ? hasTraces : applier.startsWith(tool);
    // A server-side upgrade depends on the live object alone, so no Secret is opened for one.
    const wasPatched = helmEntries(live).some(({ operation }) => operation === 'Update');
    const [helm, argocd, flux] = await Promise.all([
      concerns('helm-client-side', wasPatched) ? this.helm(live) : undefined,
      concerns('argocd', argoEntries(live).length > 0) ? this.argocd(manifest, live) : undefined,
      concerns('flux', entriesNamed(live, fluxManager).length > 0) ? this.flux(live) : undefined,
    ]);
    return (helm ?? argocd ?? flux) ? { helm, argocd, flux } : noRecords;
  }

  private async helm(live: KubeObject): Promise<ToolRecords['helm']> {
    const owner = releaseOf(live);
    if (!owner) return undefined;
    const what = `the Secret of the release ${owner.namespaces.at(-1) ?? ''}/${owner.name}`;
    const release = await this.shared(live, what, () => readRelease(this.cluster, owner));
    return 'unread' in release ? release : { serverSide: release.serverSide, previous: objectIn(release, live) };
  }

  private async argocd(manifest: KubeObject, live: KubeObject): Promise<ToolRecords['argocd']> {
    const named = await this.namedApplication(live);
    // Argo CD does not mark a CRD, so an instance label on one may be a chart's.
    const isUnmarked = !named || ('unread' in named && live.kind === 'CustomResourceDefinition');
    const found = isUnmarked && argoEntries(live).length > 0 ? await this.listingApplication(live) : named;
    if (!found || 'unread' in found) return found;
    return { ...found, syncOptions: syncOptionsOf(found.application, manifest, live) };
  }

  private async namedApplication(live: KubeObject): Promise<{ application: KubeObject } | Unread | undefined> {
    const owner = applicationOf(live);
    if (!owner) return undefined;
    const what = `the Application ${owner.namespace ? `${owner.namespace}/` : ''}${owner.name}`;
    return this.shared(live, what, async () => {
      const application = await findApplication(this.cluster, owner);
      return application && { application };
    });
  }

  private async listingApplication(live: KubeObject): Promise<{ application: KubeObject } | Unread> {
    const all = await this.shared(live, 'the list of Applications', () => listApplications(this.cluster));
    return 'unread' in all ? all : applicationListing(live, all);
  }

  private async flux(live: KubeObject): Promise<ToolRecords['flux']> {
    const owner = kustomizationOf(live);
    if (!owner) return undefined;
    return this.shared(live, `the Kustomization ${owner.namespace}/${owner.name}`, async () => {
      const resource = await this.cluster.resource('kustomize.toolkit.fluxcd.io/v1', 'Kustomization');
      const kustomization = await this.cluster.get({ resource, ...owner });
      return kustomization && { kustomization };
    });
  }

  /** `what` names the record, both to the user and in the caches. */
  private shared<T>(live: KubeObject, what: string, fetch: () => Promise<T | undefined>): Promise<T | Unread> {
    return this.once(live, what, () => {
      const uid = live.metadata.uid ?? '';
      let reading = this.recent.get(what);
      if (!reading || reading.served.has(uid)) {
        reading = { value: orUnread(what, fetch()), served: new Set() };
        this.recent.set(what, reading);
      }
      reading.served.add(uid);
      return reading.value as Promise<T | Unread>;
    });
  }

  private once<T>(live: KubeObject, key: string, compute: () => Promise<T>): Promise<T> {
    const known = this.byObject.get(live) ?? new Map<string, Promise<unknown>>();
    this.byObject.set(live, known);
    if (!known.has(key)) known.set(key, compute());
    return known.get(key) as Promise<T>;
  }
}

export async function orUnread<T>(what: string, reading: Promise<T | undefined>): Promise<T | Unread> {
  try {
    return (await reading) ?? { unread: `${what} was not found` };
  } catch (error) {
    const reason = error instanceof Failure ? error.reason : undefined;
    if (reason === 'forbidden') return { unread: `you may not read ${what}` };
    return { unread: `${what} ${reason === 'unknown-kind' ? 'is not in this cluster' : 'could not be read'}` };
  }
}
