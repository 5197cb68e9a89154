import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Cluster } from '../../cluster/cluster';
import type { LiveObjects } from '../../cluster/live-objects';
import { asFailure, Failure } from '../../core/failure';
import { entryOf } from '../../core/maps';
import { idOf, type ObjectId } from '../../core/object';
import { Cache, type Inputs, perRevision, type Refreshes, Revision } from '../../core/revisions';
import type { Capabilities } from '../../core/sets/cluster-view';
import { setKey } from '../../core/sets/identity';
import { helm } from '../../core/tools/helm';
import { type Release, releaseId, type ReleaseName, releaseTitle } from '../../core/tools/helm/release';
import type { ClusterAccess } from '../../workspace/helm/upgrade';
import { Lookups } from './lookups';
import { type Kind, MarkedObjects, usualKinds } from './members';
import { ReleaseRecords } from './records';
import { remembered } from './remembered';
import { findReleases, type FoundReleases, type Reads, type ReleaseSearch } from './search';

/** For this long, what one search has read serves the searches for other charts. */
const sharingMilliseconds = 3000;

/** What one cluster knows of Helm's releases. Asking again while the user types sends nothing. */
export class Releases {
  /** Tells this connection from any other. */
  private readonly connection = randomUUID();
  private readonly records: ReleaseRecords;
  private readonly lookups: Lookups;
  private readonly searches = new Cache<Promise<FoundReleases | Failure>>();
  private readonly readings = new Cache<Promise<Release | Failure | undefined>>();
  private readonly capabilities: () => Promise<Capabilities | Failure>;
  private readonly marked: MarkedObjects;
  private readonly recent: () => LRUCache<string, Reads>;

  constructor(
    private readonly cluster: Cluster,
    objects: LiveObjects,
    private readonly refreshes: Refreshes,
  ) {
    this.records = new ReleaseRecords(cluster);
    this.lookups = new Lookups(cluster, objects, refreshes.thorough);
    this.capabilities = perRevision(refreshes.routine, () => cluster.capabilities().catch(asFailure));
    this.marked = new MarkedObjects(cluster, refreshes.thorough);
    this.recent = perRevision(
      refreshes.thorough,
      () => new LRUCache<string, Reads>({ max: 1, ttl: sharingMilliseconds, noUpdateTTL: true }),
    );
  }

  /** It lists across the cluster, so once it has found a release it is repeated only on a save. */
  find(search: ReleaseSearch, chart: string, inputs: Inputs): Promise<FoundReleases | Failure> {
    return this.searches.get(JSON.stringify([chart, search.chartName, search.namespace]), inputs, async (own) => {
      own.add(this.refreshes.thorough);
      const found = await findReleases(
        entryOf(this.recent(), '', () => this.sharedReads()),
        search,
      ).catch(asFailure);
      if (found instanceof Failure || found.releases.length === 0) own.add(this.refreshes.routine);
      return found;
    });
  }

  /** The same release, by identity, until its records change. */
  read(name: ReleaseName, inputs: Inputs): Promise<Release | Failure | undefined> {
    return this.readings.get(releaseTitle(name), inputs, (own) => {
      own.add(this.refreshes.routine);
      return this.records.read(name).catch(asFailure);
    });
  }

  /** What a render may see of the cluster. `stamp` differs for another connection or other capabilities. */
  async access(inputs: Inputs): Promise<(ClusterAccess & { stamp: string }) | Failure> {
    inputs.add(this.refreshes.routine);
    const [capabilities, { withRelay }] = await Promise.all([this.capabilities(), import('../../cluster/relay')]);
    if (capabilities instanceof Failure) return capabilities;
    const { version, resources } = capabilities;
    return {
      capabilities,
      stamp: [this.connection, version.gitVersion, resources.length].join(),
      find: (lookup, own) => this.lookups.find(lookup, own),
      relay: withRelay,
    };
  }

  /** For a release whose record cannot be read: its members of some kinds, and the kinds that could not be listed. */
  async markedMembers(name: ReleaseName, more: readonly Kind[]): Promise<{ members: ObjectId[]; unlisted: string[] }> {
    const { objects, failures } = await this.marked.of([...usualKinds, ...more], name.namespace);
    const members = objects.filter((object) => {
      const mark = helm.setOf(object);
      return mark !== undefined && setKey(mark) === setKey(releaseId(name));
    });
    return { members: members.map(idOf), unlisted: [...failures.keys()] };
  }

  private sharedReads(): Reads {
    const marked = new MarkedObjects(this.cluster, new Revision());
    const names = new Map<string, Promise<ReleaseName[]>>();
    const releases = new Map<string, Promise<Release | undefined>>();
    return {
      names: (namespace) => remembered(names, namespace ?? '', () => this.records.names(namespace)),
      read: (name) => remembered(releases, releaseTitle(name), () => this.records.read(name)),
      marked: (kinds, namespace) => marked.of(kinds, namespace),
      defaultNamespace: this.cluster.defaultNamespace,
    };
  }
}
