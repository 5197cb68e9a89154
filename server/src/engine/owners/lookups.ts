import { LRUCache } from 'lru-cache';
import type { Address, Cluster, Selection } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import type { ObjectId, OwnerReference } from '../../core/object';
import { nodeOf, type OwnerNode } from '../../core/owners/node';
import type { Standing } from '../../core/owners/standing';
import { readNode } from './read-node';

const cacheMilliseconds = 5000;
const mostCandidates = 500;

/** Finds single owners, without searching a namespace. Answers, failures included, are kept for a few seconds. */
export class Lookups {
  private readonly cache = new LRUCache<string, Promise<OwnerNode[]>>({ max: 20_000, ttl: cacheMilliseconds });

  constructor(private readonly cluster: Cluster) {}

  /** Does what the garbage collector does with a reference held by an object in `namespace`: one GET, by name. */
  async follow(reference: OwnerReference, namespace: string | undefined): Promise<Standing> {
    try {
      const address = await this.addressOf({ ...reference, namespace });
      if (address.resource.namespaced && !namespace) return { state: 'wrong-scope' };
      const owner = await this.get(address);
      if (!owner) return { state: 'missing' };
      return owner.uid === reference.uid ? { state: 'valid', owner } : { state: 'other-uid', owner };
    } catch (error) {
      const { reason, message } = asFailure(error);
      const isUnserved = reason === 'unknown-kind' && this.cluster.kind === 'live';
      return isUnserved ? { state: 'unserved' } : { state: 'unread', why: message };
    }
  }

  /** Like `follow`, but where that fails it looks for the object that the uid does belong to. */
  async diagnose(reference: OwnerReference, namespace: string | undefined): Promise<Standing> {
    const standing = await this.follow(reference, namespace);
    if (!reference.uid || (standing.state !== 'missing' && standing.state !== 'other-uid')) return standing;
    const hasTheUid = ({ uid }: OwnerNode) => uid === reference.uid;
    const neighbour = standing.state === 'missing' && (await this.candidates(reference, namespace)).find(hasTheUid);
    if (neighbour)
      return neighbour.name === reference.name
        ? { state: 'valid', owner: neighbour }
        : { state: 'other-name', owner: neighbour };

    const resource = await this.cluster.resource(reference.apiVersion, reference.kind).catch(asFailure);
    if (resource instanceof Failure || !resource.namespaced) return standing;
    const owner = (await this.some({ resource, name: reference.name })).find(hasTheUid);
    if (!owner) return standing;
    // The list can be newer than the GET that missed it.
    return { state: owner.namespace === namespace ? 'valid' : 'other-namespace', owner };
  }

  /** Objects of a kind that could own an object in `namespace`. None if they cannot be listed. */
  async candidates(type: Pick<ObjectId, 'apiVersion' | 'kind'>, namespace: string | undefined): Promise<OwnerNode[]> {
    const address = await this.addressOf({ ...type, namespace, name: '' }).catch(asFailure);
    if (address instanceof Failure || (address.resource.namespaced && !namespace)) return [];
    return this.some({ resource: address.resource, namespace: address.namespace });
  }

  /** Whether anything at all is known of the place where such an owner would be. */
  async knowsPlaceOf(reference: OwnerReference, namespace: string | undefined): Promise<boolean> {
    const address = await this.addressOf({ ...reference, namespace });
    const { resources } = await this.cluster.catalog();
    for (const resource of address.namespace ? resources.filter(({ namespaced }) => namespaced) : [address.resource])
      if ((await this.some({ resource, namespace: address.namespace })).length > 0) return true;
    return false;
  }

  async get(address: Address): Promise<OwnerNode | undefined> {
    const [found] = await this.cached('get', address, async () => {
      const node = await readNode(this.cluster, address);
      return node ? [node] : [];
    });
    return found;
  }

  async addressOf({ apiVersion, kind, namespace, name }: ObjectId): Promise<Address> {
    const resource = await this.cluster.resource(apiVersion, kind);
    return { resource, namespace: resource.namespaced ? namespace : undefined, name };
  }

  private some(selection: Selection): Promise<OwnerNode[]> {
    return this.cached('list', selection, async () => {
      const nodes: OwnerNode[] = [];
      try {
        for await (const page of this.cluster.list({ ...selection, metadataOnly: true })) {
          for (const object of page) nodes.push(nodeOf(object, selection.resource));
          if (nodes.length >= mostCandidates) break;
        }
      } catch (error) {
        asFailure(error);
      }
      return nodes;
    });
  }

  private cached(verb: string, { resource, namespace, name }: Selection, read: () => Promise<OwnerNode[]>) {
    const key = [verb, resource.apiVersion, resource.kind, namespace, name].join('\0');
    let answer = this.cache.get(key);
    if (!answer) this.cache.set(key, (answer = read()));
    return answer;
  }
}
