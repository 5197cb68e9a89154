import type { Address, Catalog, Cluster, Collection, Selection } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import { entryOf, groupBy } from '../../core/maps';
import type { KubeObject, ObjectId } from '../../core/object';
import { type Link, linkKey, OwnerGraph } from '../../core/owners/graph';
import { nodeOf, type OwnerNode } from '../../core/owners/node';
import type { Unsearched } from '../../core/owners/unsearched';
import { identityOf } from '../../core/sets/identity';
import { boundedBy, type Each } from './bounded';
import { Gaps } from './gaps';
import { HeadSearch } from './head-search';
import { Lookups } from './lookups';
import { MemberSearch } from './member-search';
import { readNode } from './read-node';
import { clusterScopedCollections, collectionKey, collectionsIn, type Scope } from './scope';
import { Statuses } from './statuses';

export interface Work {
  signal?: AbortSignal;
  onProgress?: (kindsDone: number, kinds: number) => void;
}

/** Beyond so many namespaces, one list of a kind in all of them is cheaper than one in each. */
const mostSingleNamespaces = 4;

/** Fills an owner graph from a cluster, and keeps account of what it could not read. */
export class Survey {
  readonly graph = new OwnerGraph();
  readonly statuses: Statuses;
  readonly heads: HeadSearch;
  readonly members: MemberSearch;
  private readonly each: Each;
  private readonly gaps = new Gaps(this.graph);
  /** Objects asked for by name in vain, which a view must not ask for again at each change. */
  private readonly misses = new Map<string, Failure | undefined>();
  private readonly covers = new Map<string, Promise<Failure | undefined>>();
  private readonly searched = new Set<string>();
  /** `scope`, and the places to which sets have led from there. */
  private reach: Scope;
  private lastCatalog?: Catalog;
  private hasClusterScope = false;

  constructor(
    protected readonly cluster: Cluster,
    readonly scope: Scope,
    protected readonly signal?: AbortSignal,
    { isThorough = true } = {},
  ) {
    this.each = boundedBy(signal);
    this.statuses = new Statuses(cluster, this.graph, signal);
    this.heads = new HeadSearch(cluster, this, isThorough, signal);
    this.members = new MemberSearch(cluster, this);
    this.reach = scope;
    this.graph.fromSnapshot = cluster.kind === 'snapshot';
  }

  get unsearched(): Unsearched[] {
    return [...this.graph.unsearched];
  }

  /** As of the last search, so that a redraw does not discover the kinds again. */
  async catalog(): Promise<Catalog> {
    return (this.lastCatalog ??= await this.cluster.catalog());
  }

  /** Reads whichever kinds it has not read yet. */
  async search(onProgress?: Work['onProgress']): Promise<void> {
    const catalog = (this.lastCatalog = await this.cluster.catalog());
    this.gaps.setUnavailable(catalog.unavailable);
    const { namespaces, everywhere } = this.reach;
    const isWide = everywhere || namespaces.length - this.scope.namespaces.length > mostSingleNamespaces;
    const collections = collectionsIn(catalog, { namespaces, everywhere: isWide }).filter(
      ({ resource }) => everywhere || resource.namespaced,
    );
    let done = 0;
    await this.each(collections, async (collection) => {
      const isShortcut = isWide && !everywhere;
      const failure = await (isShortcut ? this.tryCovering(collection) : this.cover(collection));
      if ((isShortcut ? failure : failure?.reason === 'forbidden') && collection.resource.namespaced && isWide)
        for (const namespace of namespaces) await this.cover({ ...collection, namespace });
      onProgress?.(++done, collections.length);
    });
  }

  /** Searches further places too. Says whether any was new. */
  async widen(further: Scope): Promise<boolean> {
    const namespaces = [...new Set([...this.reach.namespaces, ...further.namespaces])];
    const everywhere = this.reach.everywhere || further.everywhere;
    if (namespaces.length === this.reach.namespaces.length && everywhere === this.reach.everywhere) return false;
    this.reach = { namespaces, everywhere };
    await this.search();
    return true;
  }

  /**
   * A cluster-scoped object is never collected with a namespaced owner, but can block its foreground deletion.
   * As it cannot be lost, a kind that may not be read is no gap. Says whether the search was new.
   */
  async searchClusterScope(): Promise<boolean> {
    if (this.hasClusterScope || this.reach.everywhere) return false;
    this.hasClusterScope = true;
    await this.each(clusterScopedCollections(await this.cluster.catalog()), (collection) => this.list(collection));
    this.graph.linkSets();
    return true;
  }

  /** Brings a selection into the graph, unless it is there. A failure is no gap. */
  async tryCovering(selection: Selection): Promise<Failure | undefined> {
    const { resource, namespace, name } = selection;
    const wider = (namespace ?? name) ? this.covers.get(collectionKey({ resource })) : undefined;
    if (wider && !(await wider)) return undefined;
    return entryOf(this.covers, collectionKey(selection), async () => {
      const failure = await this.read(selection);
      this.record(selection, failure);
      return failure;
    });
  }

  /** For something that was needed and could not be read. */
  noteGap(type: Pick<ObjectId, 'apiVersion' | 'kind'>, failure: Failure): void {
    this.gaps.add(type, failure);
  }

  async findNodes(names: readonly string[]): Promise<(OwnerNode | Failure | undefined)[]> {
    const resource = await this.cluster.resource('v1', 'Node');
    return this.find(names.map((name) => ({ resource, name })));
  }

  /** The objects at some addresses. Those of a kind that could not be listed are asked for by name. */
  async find(addresses: Address[]): Promise<(OwnerNode | Failure | undefined)[]> {
    const names = new Set(addresses.map(({ name }) => name));
    const named = new Map(
      this.graph.nodes().flatMap((node) => (names.has(node.name) && !node.isStandIn ? [[identityOf(node), node]] : [])),
    );
    const found: (OwnerNode | Failure | undefined)[] = addresses.map(
      ({ resource: { apiVersion, kind }, namespace, name }) =>
        named.get(identityOf({ apiVersion, kind, namespace, name })),
    );
    const lacking = [...addresses.entries()].filter(([index]) => !found[index]);
    await this.each(lacking, async ([index, address]) => (found[index] = await this.askFor(address)));
    return found;
  }

  /** Asks by name for the owners that the lists did not bring, and for theirs. Says whether it has found any. */
  async resolveOwners(nodes: Iterable<OwnerNode>): Promise<boolean> {
    const lookups = new Lookups(this.cluster);
    let hasFound = false;
    for (let pending = [...nodes]; pending.length > 0;) {
      const open = pending.flatMap((node) => this.graph.linksUp(node)).filter((link) => this.graph.isOpen(link));
      const distinct = [...groupBy(open, ({ dependent, reference }) => linkKey(dependent, reference)).values()];
      pending = (await this.each(distinct, ([link]) => this.resolve(link, lookups))).flat();
      hasFound ||= pending.length > 0;
    }
    return hasFound;
  }

  /** The whole Pods of some namespaces, which alone tell what they use. */
  async readPods(namespaces: string[]): Promise<KubeObject[]> {
    const resource = await this.cluster.resource('v1', 'Pod');
    const pods: KubeObject[] = [];
    await this.each(namespaces, async (namespace) => {
      try {
        for await (const page of this.cluster.list({ resource, namespace }, this.signal)) pods.push(...page);
      } catch (error) {
        this.noteGap(resource, asFailure(error));
      }
    });
    return pods;
  }

  /** Brings a collection into the graph. */
  protected read(collection: Selection): Promise<Failure | undefined> {
    return this.list(collection);
  }

  protected add(object: KubeObject, { resource }: Collection): OwnerNode {
    return this.graph.add(nodeOf(object, resource));
  }

  protected record(selection: Selection, failure: Failure | undefined): void {
    // A kind whose CRD has just been deleted has no objects to miss.
    const isSearched = !failure || failure.reason === 'unknown-kind';
    if (isSearched) this.searched.add(collectionKey(selection));
    this.gaps.record(selection, isSearched ? undefined : failure);
  }

  /** For a kind that is gone, so that it is read anew if it comes back. */
  protected uncover(selection: Selection): void {
    this.covers.delete(collectionKey(selection));
  }

  private cover(collection: Collection): Promise<Failure | undefined> {
    this.gaps.require(collection);
    return this.tryCovering(collection);
  }

  private async list(collection: Selection): Promise<Failure | undefined> {
    try {
      for await (const page of this.cluster.list({ ...collection, metadataOnly: true }, this.signal))
        for (const object of page) this.add(object, collection);
      return undefined;
    } catch (error) {
      return asFailure(error);
    }
  }

  /** For an object that the graph lacks. Where its collection has been listed, there is none. */
  private async askFor(address: Address): Promise<OwnerNode | Failure | undefined> {
    const { resource, namespace } = address;
    if ([{ resource, namespace }, { resource }].some((place) => this.searched.has(collectionKey(place))))
      return undefined;
    const key = collectionKey(address);
    if (this.misses.has(key)) return this.misses.get(key);
    const node = await readNode(this.cluster, address, this.signal).catch(asFailure);
    if (node && !(node instanceof Failure)) return this.graph.add(node);
    this.misses.set(key, node);
    return node;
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
