import type { Cluster, Collection, Selection, WatchEvent } from '../../cluster/cluster';
import { asFailure, type Failure } from '../../core/failure';
import type { KubeObject } from '../../core/object';
import { nodeOf, type OwnerNode } from '../../core/owners/node';
import type { Scope } from './scope';
import { Survey } from './survey';

// Each watch is a connection, and some clusters have a thousand kinds, nearly all empty.
const watchesForAnyKind = 80;
const mostWatches = 150;
/** The catalog that the first search goes by can be this old. */
const catalogMilliseconds = 16_000;

/** A survey that watches keep up to date, until its signal aborts. */
export class LiveSurvey extends Survey {
  private watches = 0;
  private isRediscovering = false;
  private readonly inUse = new Set<Collection>();
  private readonly outages = new Map<Collection, Failure>();

  constructor(
    cluster: Cluster,
    scope: Scope,
    protected override readonly signal: AbortSignal,
    private readonly onChange: () => void,
  ) {
    super(cluster, scope, signal);
  }

  /** Why some of what was read may be out of date. */
  get outage(): Failure | undefined {
    const [failure] = this.outages.values();
    return failure;
  }

  /** From now on, kinds that are installed later are read too. `onKinds` is called after each look for them. */
  followKinds(onKinds: () => void): void {
    if (this.cluster.kind !== 'live' || this.signal.aborted) return;
    const rediscover = async (): Promise<void> => {
      this.isRediscovering = true;
      await this.search().catch((error: unknown) => this.signal.aborted || asFailure(error));
      this.isRediscovering = false;
      if (!this.signal.aborted) onKinds();
    };
    this.cluster.watchSchemas(() => void rediscover(), this.signal);
    const timer = setTimeout(() => void rediscover(), catalogMilliseconds).unref();
    this.signal.addEventListener('abort', () => clearTimeout(timer));
  }

  protected override async read(collection: Selection): Promise<Failure | undefined> {
    const isWatchable = this.cluster.kind === 'live' && collection.resource.verbs.includes('watch');
    // A kind that has just been installed is about to be used.
    const most = this.isRediscovering || collection.name ? mostWatches : watchesForAnyKind;
    if (isWatchable && this.watches < most) return this.watch(collection);
    const failure = await super.read(collection);
    return isWatchable && this.inUse.has(collection) && this.watches < mostWatches ? this.watch(collection) : failure;
  }

  protected override add(object: KubeObject, collection: Collection): OwnerNode {
    this.inUse.add(collection);
    return super.add(object, collection);
  }

  /** Resolves with the first answer. */
  private watch(collection: Selection): Promise<Failure | undefined> {
    const refused = new AbortController();
    const signal = AbortSignal.any([this.signal, refused.signal]);
    let held: Set<string> | undefined;
    const apply = (event: WatchEvent) => {
      if (event.type === 'interrupted') {
        if (event.failure.reason === 'forbidden' || event.failure.reason === 'unknown-kind') refused.abort();
        if (event.failure.reason === 'unknown-kind') for (const uid of held ?? []) this.graph.remove(uid);
        else if (held && !refused.signal.aborted) this.outages.set(collection, event.failure);
        else this.record(collection, event.failure);
        if (refused.signal.aborted) this.outages.delete(collection);
        if (event.failure.reason === 'unknown-kind') this.uncover(collection);
      } else if (event.type === 'synced') {
        const present = new Set(event.objects.map((object) => this.add(object, collection).uid));
        for (const uid of held ?? []) if (!present.has(uid)) this.graph.remove(uid);
        held = present;
        this.outages.delete(collection);
        this.record(collection, undefined);
      } else if (event.type === 'changed') {
        held?.add(this.add(event.object, collection).uid);
      } else {
        const { uid } = nodeOf(event.object, collection.resource);
        held?.delete(uid);
        this.graph.remove(uid);
      }
    };

    this.signal.throwIfAborted();
    this.watches++;
    return new Promise((resolve) => {
      signal.addEventListener('abort', () => {
        this.watches--;
        if (this.signal.aborted) resolve(undefined);
      });
      const listener = (event: WatchEvent) => {
        apply(event);
        resolve(event.type === 'interrupted' ? event.failure : undefined);
        this.onChange();
      };
      this.cluster.watch({ ...collection, metadataOnly: true }, listener, signal);
    });
  }
}
