import type { Address, Catalog, Cluster } from '../cluster/cluster';
import { LiveObjects } from '../cluster/live-objects';
import { addressOfReference, getExisting } from '../cluster/lookup';
import { Polled } from '../cluster/polled';
import type { Comparison } from '../core/blame/field-report';
import { eventsBetween, type FieldEvent } from '../core/blame/history';
import { inferShape } from '../core/blame/inferred-shape';
import type { Failure } from '../core/failure';
import type { KubeObject, ObjectId } from '../core/object';
import { type Refreshes, Revision } from '../core/revisions';
import { Tools } from '../tools';
import { CataloguedKinds } from '../tools/catalogued';
import { Releases } from '../tools/helm/releases';
import { DryRuns } from './dry-runs';
import { Members } from './members';
import { Owners } from './owners/owners';
import { ObjectPredictor } from './predict-object';
import { RemovalReader } from './removals/reader';

export type ObjectNews =
  | { type: 'changed'; events: FieldEvent[] }
  | { type: 'created' | 'deleted' | 'resumed' }
  | { type: 'interrupted'; failure: Failure };

/** What may be said of a cluster or snapshot without asking it. */
export type ClusterInfo = Pick<Cluster, 'kind' | 'name' | 'defaultNamespace' | 'destination'>;

/** What the facade gives out of one. */
export type ClusterHandle = Pick<ConnectedCluster, 'info' | 'owners' | 'find' | 'stream'>;

/** One cluster or snapshot that the user has accepted, with the caches of what has been read from it. */
export class ConnectedCluster {
  readonly objects: LiveObjects;
  readonly owners: Owners;
  readonly tools: Tools;
  readonly releases: Releases;
  readonly kinds: CataloguedKinds;
  readonly members: Members;
  readonly predictor: ObjectPredictor;
  readonly removalReader: RemovalReader;
  private readonly schemas = new Revision();
  private readonly closing = new AbortController();
  private isWatchingSchemas = false;

  /** `onChange` is called when a revision advances by itself. */
  constructor(
    private readonly cluster: Cluster,
    { routine, thorough }: Refreshes,
    private readonly onChange: () => void = () => undefined,
  ) {
    const { schemas } = this;
    this.objects = new LiveObjects(cluster, onChange);
    this.owners = new Owners(cluster, this.closing.signal);
    this.tools = new Tools(cluster, thorough, this.closing.signal);
    this.releases = new Releases(cluster, this.objects, { routine, thorough });
    this.kinds = new CataloguedKinds(cluster, this.objects, { routine, thorough });
    this.members = new Members(cluster, this.objects, schemas);
    this.removalReader = new RemovalReader(cluster, this.objects, this.owners, thorough);
    this.predictor = new ObjectPredictor({
      cluster,
      objects: this.objects,
      owners: this.owners,
      tools: this.tools,
      removalReader: this.removalReader,
      polled: new Polled(cluster, routine, onChange),
      dryRuns: new DryRuns(cluster, { schemas, routine }),
    });
  }

  get info(): ClusterInfo {
    return this.cluster;
  }

  catalog(): Promise<Catalog> {
    return this.cluster.catalog();
  }

  /** Keeps fresh whatever of this cluster is among `revisions`. */
  follow(revisions: ReadonlySet<Revision>): void {
    if (this.closing.signal.aborted) return;
    this.objects.follow(revisions);
    if (this.isWatchingSchemas || !revisions.has(this.schemas)) return;
    this.isWatchingSchemas = true;
    this.cluster.watchSchemas(() => {
      this.schemas.advance();
      this.onChange();
    }, this.closing.signal);
  }

  /** Drops credentials, discovery and access reviews, for a user who wants to get past a failure. */
  startAfresh(): void {
    this.cluster.forget();
  }

  find(reference: string, namespace: string | undefined): Promise<Address> {
    return addressOfReference(this.cluster, reference, namespace);
  }

  async addressOf({ apiVersion, kind, namespace, name }: ObjectId): Promise<Address> {
    const resource = await this.cluster.resource(apiVersion, kind);
    return { resource, name, namespace: resource.namespaced ? namespace || this.cluster.defaultNamespace : undefined };
  }

  /** A live object by itself, with no file to compare it with. */
  async inspect(address: Address): Promise<Comparison> {
    const [live, shape] = await Promise.all([getExisting(this.cluster, address), this.cluster.shape(address.resource)]);
    return { manifest: live, live, shape: shape ?? inferShape(live) };
  }

  /** Tells of every change to an existing object, until `signal` aborts. */
  async stream(address: Address, listener: (news: ObjectNews) => void, signal: AbortSignal): Promise<void> {
    const { live, shape } = await this.inspect(address);
    let last: KubeObject | undefined = live;
    let isInterrupted = false;
    this.cluster.watch(
      address,
      (event) => {
        if (event.type === 'interrupted' && !isInterrupted) listener(event);
        if (event.type !== 'interrupted' && isInterrupted) listener({ type: 'resumed' });
        isInterrupted = event.type === 'interrupted';
        if (event.type === 'interrupted') return;

        const next = event.type === 'synced' ? event.objects[0] : event.type === 'changed' ? event.object : undefined;
        if (last && next && last.metadata.uid === next.metadata.uid) {
          listener({ type: 'changed', events: eventsBetween(last, next, shape, Date.now()) });
        } else {
          if (last) listener({ type: 'deleted' });
          if (next) listener({ type: 'created' });
        }
        last = next;
      },
      signal,
    );
  }

  close(): void {
    this.closing.abort();
    this.objects.follow(new Set());
    this.cluster.close();
  }
}
