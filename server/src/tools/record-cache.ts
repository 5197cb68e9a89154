import { LRUCache } from 'lru-cache';
import { Failure } from '../core/failure';
import { entryOf } from '../core/maps';
import type { KubeObject } from '../core/object';
import { perRevision, type Revision } from '../core/revisions';
import type { Unread } from '../core/tools/unread';

/** For this long, one reading of a release, Application or Kustomization serves all the objects that belong to it. */
const sharingMilliseconds = 10_000;

interface Reading {
  value: Promise<unknown>;
  /** An object that comes back has changed since, and its tool's record may have changed with it. */
  served: Set<string>;
}

/** Keeps what is read for a live object until the object changes or the revision advances. */
export class RecordCache {
  private readonly recent: () => LRUCache<string, Reading>;
  private readonly byObject: () => WeakMap<KubeObject, Map<string, Promise<unknown>>>;

  constructor(revision: Revision) {
    this.recent = perRevision(revision, () => new LRUCache({ max: 500, ttl: sharingMilliseconds }));
    this.byObject = perRevision(revision, () => new WeakMap());
  }

  /** A record that many objects share. `what` names it, both to the user and in the cache. */
  shared<T>(live: KubeObject, what: string, read: () => Promise<T | undefined>): Promise<T | Unread> {
    return this.once(live, what, () => {
      const uid = live.metadata.uid ?? '';
      let reading = this.recent().get(what);
      if (!reading || reading.served.has(uid)) {
        reading = { value: orUnread(what, read()), served: new Set() };
        this.recent().set(what, reading);
      }
      reading.served.add(uid);
      return reading.value as Promise<T | Unread>;
    });
  }

  once<T>(live: KubeObject, question: string, answer: () => Promise<T>): Promise<T> {
    const answers = entryOf(this.byObject(), live, () => new Map<string, Promise<unknown>>());
    return entryOf(answers, question, answer) as Promise<T>;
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
