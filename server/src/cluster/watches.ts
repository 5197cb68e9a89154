import type { Address, Cluster, Selection } from './cluster';
import type { Failure } from '../core/failure';
import { entryOf } from '../core/maps';
import type { KubeObject } from '../core/object';
import { isSecret } from '../core/secrets';
import { addressKey, collectionKey } from './batch-reader';

const mostWatches = 32;

export interface WatchListener {
  seen(address: Address, object: KubeObject | undefined): void;
  interrupted(address: Address, failure: Failure): void;
  /** A running watch now covers the object, and may have passed over its last change. */
  joined(address: Address): void;
}

interface Watch {
  selection: Selection;
  addresses: Map<string, Address>;
}

/** Keeps a bounded set of watches that covers the wanted objects. */
export class Watches {
  private readonly running = new Map<string, Watch & { stop: AbortController; isInterrupted: boolean }>();
  /** Collections that may not be listed, although single objects in them can be read. */
  private readonly onlyByName = new Set<string>();
  private wanted: readonly Address[] = [];

  constructor(
    private readonly cluster: Cluster,
    private readonly listener: WatchListener,
  ) {}

  cover(addresses: readonly Address[]): void {
    this.wanted = addresses;
    const planned = this.plan(addresses);
    for (const [key, watch] of this.running) {
      const next = planned.get(key);
      if (!next) {
        watch.stop.abort();
        this.running.delete(key);
        continue;
      }
      const newcomers = [...next.addresses.values()].filter(({ name }) => !watch.addresses.has(name));
      watch.addresses = next.addresses;
      for (const address of newcomers) this.listener.joined(address);
    }
    for (const [key, watch] of planned) if (!this.running.has(key)) this.start(key, watch);
  }

  stateOf(address: Address): 'watched' | 'interrupted' | 'unwatched' {
    const watches = [addressKey(address), collectionKey(address)].map((key) => this.running.get(key));
    const watch = watches.find((each) => each?.addresses.has(address.name));
    if (!watch) return 'unwatched';
    return watch.isInterrupted ? 'interrupted' : 'watched';
  }

  private plan(addresses: readonly Address[]): Map<string, Watch> {
    const collections = new Map<string, Watch>();
    for (const address of addresses) {
      const { resource, namespace } = address;
      const watch = entryOf(collections, collectionKey(address), () => ({
        selection: { resource, namespace },
        addresses: new Map(),
      }));
      watch.addresses.set(address.name, address);
    }
    const watches = [...collections].flatMap(([key, whole]): [string, Watch][] => {
      // A collection can be huge, so all of it is watched only when there are too many objects for a watch each.
      const isWorthIt = this.running.has(key) || (addresses.length > mostWatches && whole.addresses.size > 1);
      if (isWorthIt && !isSecret(whole.selection.resource) && !this.onlyByName.has(key)) return [[key, whole]];
      return [...whole.addresses].map(([name, address]) => [
        addressKey(address),
        { selection: address, addresses: new Map([[name, address]]) },
      ]);
    });
    return new Map(watches.sort(([, a], [, b]) => b.addresses.size - a.addresses.size).slice(0, mostWatches));
  }

  private start(key: string, planned: Watch): void {
    const watch = { ...planned, stop: new AbortController(), isInterrupted: false };
    this.running.set(key, watch);
    this.cluster.watch(
      watch.selection,
      (event) => {
        watch.isInterrupted = event.type === 'interrupted';
        if (event.type === 'synced') {
          const objects = new Map(event.objects.map((object) => [object.metadata.name, object]));
          for (const [name, address] of watch.addresses) this.listener.seen(address, objects.get(name));
        } else if (event.type !== 'interrupted') {
          const address = watch.addresses.get(event.object.metadata.name ?? '');
          if (address) this.listener.seen(address, event.type === 'changed' ? event.object : undefined);
        } else if (event.failure.reason === 'forbidden' && watch.selection.name === undefined) {
          this.onlyByName.add(key);
          this.cover(this.wanted);
        } else {
          for (const address of watch.addresses.values()) this.listener.interrupted(address, event.failure);
        }
      },
      watch.stop.signal,
    );
  }
}
