import type { Address, Cluster, Collection } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import { groupBy } from '../../core/maps';
import type { KubeObject } from '../../core/object';
import { Family, relativesOf } from '../../core/owners/family';
import { waitsForDependents } from '../../core/owners/finalizers';
import { type Link, linkKey, OwnerGraph } from '../../core/owners/graph';
import { nodeOf, type OwnerNode } from '../../core/owners/node';
import { Ties } from '../../core/owners/ties';
import type { Unsearched } from '../../core/owners/unsearched';
import { identityOf } from '../../core/sets/identity';
import { boundedBy, type Each } from './bounded';
import { Lookups } from './lookups';
import { readNode } from './read-node';
import { clusterScopedCollections, collectionKey, collectionsIn, type Scope } from './scope';
import { Statuses } from './statuses';

export interface Work {
  signal?: AbortSignal;
  onProgress?: (kindsDone: number, kinds: number) => void;
}

/** Fills an owner graph from a cluster, and keeps account of what it could not read. */
export class Survey {
  readonly graph = new OwnerGraph();
  readonly statuses: Statuses;
  private readonly each: Each;
  private readonly gaps = new Map<string, Unsearched>();
  /** Objects asked for by name in vain, which a view must not ask for again at each change. */
  private readonly misses = new Map<string, Failure | undefined>();
  private readonly searched = new Set<string>();
  private hasClusterScope: boolean;

  constructor(
    protected readonly cluster: Cluster,
    readonly scope: Scope,
    protected readonly signal?: AbortSignal,
  ) {
    this.each = boundedBy(signal);
    this.statuses = new Statuses(cluster, this.graph, signal);
    this.hasClusterScope = scope.everywhere;
  }

  get unsearched(): Unsearched[] {
    const kinds = groupBy(this.gaps.values(), ({ apiVersion, kind = '' }) => `${kind}.${apiVersion}`);
    return [...kinds.keys()].sort().flatMap((key) => kinds.get(key)?.[0] ?? []);
  }

  async search(onProgress?: Work['onProgress']): Promise<void> {
    const catalog = await this.cluster.catalog();
    for (const group of catalog.unavailable) this.gaps.set(group.apiVersion, { ...group, reason: 'unavailable' });
    this.graph.unavailableGroups = catalog.unavailable.map(({ apiVersion }) => apiVersion);
    const collections = collectionsIn(catalog, this.scope);
    let done = 0;
    await this.each(collections, async (collection) => {
      const failure = await this.cover(collection);
      if (failure?.reason === 'forbidden' && collection.resource.namespaced && !collection.namespace)
        for (const namespace of this.scope.namespaces) await this.cover({ ...collection, namespace });
      onProgress?.(++done, collections.length);
    });
  }

  /**
   * A cluster-scoped object is never collected with a namespaced owner, but can block its foreground deletion.
   * As it cannot be lost, a kind that may not be read is no gap.
   */
  async searchClusterScope(): Promise<void> {
    if (this.hasClusterScope) return;
    this.hasClusterScope = true;
    await this.each(clusterScopedCollections(await this.cluster.catalog()), (collection) => this.list(collection));
  }

  /** The objects at some addresses. Those of a kind that could not be listed are asked for by name. */
  async find(addresses: Address[]): Promise<(OwnerNode | Failure | undefined)[]> {
    const names = new Set(addresses.map(({ name }) => name));
    const named = new Map(
      this.graph.nodes().flatMap((node) => (names.has(node.name) ? [[identityOf(node), node]] : [])),
    );
    return this.each(addresses, async (address) => {
      const { resource, namespace, name } = address;
      const known = named.get(identityOf({ ...resource, namespace, name }));
      if (known || [address, { resource }].some((place) => this.searched.has(collectionKey(place)))) return known;
      const key = `${collectionKey(address)}/${name}`;
      if (this.misses.has(key)) return this.misses.get(key);
      const node = await readNode(this.cluster, address, this.signal).catch(asFailure);
      if (node && !(node instanceof Failure)) return this.graph.add(node);
      this.misses.set(key, node);
      return node;
    });
  }

  /** The relatives of some objects, with all that a tree shows of them. */
  async family(of: OwnerNode[]): Promise<Family> {
    const members = () =>
      relativesOf(
        this.graph,
        of.filter(({ uid }) => this.graph.get(uid)),
      );
    if ([...members()].some(waitsForDependents)) await this.searchClusterScope();
    await this.resolveOwners(members());
    const found = [...members()];
    await this.statuses.read(found);

    const ties = new Ties(this.graph);
    const terminating = found.filter(({ terminatingSince }) => terminatingSince);
    await this.statuses.readUsers(terminating.concat(terminating.flatMap((node) => ties.contentsOf(node))));
    return new Family(this.graph, members());
  }

  /** Asks by name for the owners that the lists did not bring, and for theirs. */
  async resolveOwners(nodes: Iterable<OwnerNode>): Promise<void> {
    const lookups = new Lookups(this.cluster);
    for (let pending = [...nodes]; pending.length > 0;) {
      const open = pending.flatMap((node) => this.graph.linksUp(node)).filter((link) => this.graph.isOpen(link));
      const distinct = [...groupBy(open, ({ dependent, reference }) => linkKey(dependent, reference)).values()];
      pending = (await this.each(distinct, ([link]) => this.resolve(link, lookups))).flat();
    }
  }

  /** The whole Pods of some namespaces, which alone tell what they use. */
  async readPods(namespaces: string[]): Promise<KubeObject[]> {
    const resource = await this.cluster.resource('v1', 'Pod');
    const pods: KubeObject[] = [];
    await this.each(namespaces, async (namespace) => {
      try {
        for await (const page of this.cluster.list({ resource, namespace }, this.signal)) pods.push(...page);
      } catch (error) {
        this.record({ resource, namespace }, asFailure(error));
      }
    });
    return pods;
  }

  /** Brings a collection into the graph. */
  protected read(collection: Collection): Promise<Failure | undefined> {
    return this.list(collection);
  }

  protected add(object: KubeObject, { resource }: Collection): OwnerNode {
    return this.graph.add(nodeOf(object, resource));
  }

  protected record(collection: Collection, failure: Failure | undefined): void {
    const key = collectionKey(collection);
    const { apiVersion, kind } = collection.resource;
    this.gaps.delete(key);
    // A kind whose CRD has just been deleted has no objects to miss.
    if (!failure || failure.reason === 'unknown-kind') this.searched.add(key);
    else
      this.gaps.set(key, {
        apiVersion,
        kind,
        reason: failure.reason === 'forbidden' ? 'forbidden' : 'unavailable',
        message: failure.message,
      });
  }

  private async cover(collection: Collection): Promise<Failure | undefined> {
    const failure = await this.read(collection);
    this.record(collection, failure);
    return failure;
  }

  private async list(collection: Collection): Promise<Failure | undefined> {
    try {
      for await (const page of this.cluster.list({ ...collection, metadataOnly: true }, this.signal))
        for (const object of page) this.add(object, collection);
      return undefined;
    } catch (error) {
      return asFailure(error);
    }
  }

  private async resolve(link: Link, lookups: Lookups): Promise<OwnerNode[]> {
    const standing = await lookups.follow(link.reference, link.dependent.namespace);
    const { state } = standing;
    if (state === 'valid') {
      if (!this.graph.get(standing.owner.uid)) {
        this.graph.add(standing.owner);
        return [standing.owner];
      }
      // Known under another version. Should it leave the graph later, it has been deleted.
      this.graph.settle(link, 'missing');
    } else if (state === 'unread' || state === 'unserved' || state === 'wrong-scope') this.graph.settle(link, state);
    else {
      // A dump may have left the owner out, unless it holds others of that kind from the same place.
      const isCertain =
        this.cluster.kind === 'live' || (await lookups.candidates(link.reference, link.dependent.namespace)).length > 0;
      this.graph.settle(link, isCertain ? 'missing' : 'unread');
    }
    return [];
  }
}
