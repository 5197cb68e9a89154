import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Address, Cluster, Collection } from './cluster';
import { asFailure } from '../core/failure';
import type { KubeObject } from '../core/object';
import { isSecret } from '../core/secrets';

const fewestForList = 10;
/** A list is given up once it has sent this many objects for each one that is wanted. */
const mostListedForEachWanted = 20;

export function collectionKey({ resource, namespace }: Collection): string {
  return JSON.stringify([resource.apiVersion, resource.kind, namespace]);
}

export function addressKey(address: Address): string {
  return collectionKey(address) + address.name;
}

/** Turns many reads of one collection, asked for in the same turn, into one list. */
export class BatchReader {
  private readonly batches = new Map<
    string,
    { names: Set<string>; listing: Promise<Map<string, KubeObject> | undefined> }
  >();

  constructor(private readonly cluster: Cluster) {}

  async get(address: Address): Promise<KubeObject | undefined> {
    // Secrets that nobody asked about are not ours to read.
    if (this.cluster.kind === 'snapshot' || isSecret(address.resource)) return this.cluster.get(address);
    const key = collectionKey(address);
    let batch = this.batches.get(key);
    if (!batch) {
      const names = new Set<string>();
      const listing = nextTurn().then(() => {
        this.batches.delete(key);
        return names.size < fewestForList ? undefined : this.list(address, names);
      });
      this.batches.set(key, (batch = { names, listing }));
    }
    batch.names.add(address.name);
    const listed = await batch.listing;
    return listed ? listed.get(address.name) : this.cluster.get(address);
  }

  private async list(
    { resource, namespace }: Collection,
    names: Set<string>,
  ): Promise<Map<string, KubeObject> | undefined> {
    const found = new Map<string, KubeObject>();
    let listed = 0;
    try {
      for await (const page of this.cluster.list({ resource, namespace })) {
        for (const object of page)
          if (names.has(object.metadata.name ?? '')) found.set(object.metadata.name ?? '', object);
        if (found.size === names.size) break;
        if (listed > names.size * mostListedForEachWanted) return undefined;
        listed += page.length;
      }
      return found;
    } catch (error) {
      if (asFailure(error).reason === 'forbidden') return undefined;
      throw error;
    }
  }
}
