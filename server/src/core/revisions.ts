// Nothing is invalidated by hand. Whatever can change has a Revision, a computation notes the ones it reads in its
// Inputs, and a Cache redoes a value once one of those has moved on.

let changesSoFar = 0;

/** Counts the changes of one thing: a file, a live object, the settings. */
export class Revision {
  private changes = 0;

  get count(): number {
    return this.changes;
  }

  advance(): void {
    this.changes++;
    changesSoFar++;
  }
}

/** What one computation has read. */
export class Inputs {
  private readonly counts = new Map<Revision, number>();
  private readonly included = new Set<Inputs>();
  private verifiedAt = changesSoFar;
  private isOutdated = false;

  add(revision: Revision): void {
    if (!this.counts.has(revision)) this.counts.set(revision, revision.count);
  }

  /** Also whatever `other` goes on to read. */
  include(other: Inputs): void {
    this.included.add(other);
  }

  get haveChanged(): boolean {
    if (this.isOutdated || this.verifiedAt === changesSoFar) return this.isOutdated;
    this.verifiedAt = changesSoFar;
    this.isOutdated =
      [...this.counts].some(([revision, count]) => revision.count !== count) ||
      [...this.included].some((other) => other.haveChanged);
    return this.isOutdated;
  }

  /** All that it has read, however indirectly. */
  revisions(): Set<Revision> {
    const revisions = new Set<Revision>();
    const all = new Set<Inputs>([this]);
    for (const { counts, included } of all) {
      for (const revision of counts.keys()) revisions.add(revision);
      for (const other of included) all.add(other);
    }
    return revisions;
  }
}

class Entry<T> extends Inputs {
  readonly value: T;

  constructor(compute: (inputs: Inputs) => T) {
    super();
    this.value = compute(this);
  }
}

/** Values by name, each redone when one of its inputs has changed. A value is kept while some result rests on it. */
export class Cache<T> {
  private readonly entries = new Map<string, WeakRef<Entry<T>>>();
  private readonly collected = new FinalizationRegistry<string>((key) => {
    if (!this.entries.get(key)?.deref()) this.entries.delete(key);
  });

  /** The value's inputs become the caller's too. `compute` can reuse parts of the outdated value. */
  get(key: string, inputs: Inputs, compute: (own: Inputs, outdated: T | undefined) => T): T {
    let entry = this.entries.get(key)?.deref();
    if (!entry || entry.haveChanged) {
      const outdated = entry?.value;
      entry = new Entry((own) => compute(own, outdated));
      this.entries.set(key, new WeakRef(entry));
      this.collected.register(entry, key);
    }
    inputs.include(entry);
    return entry.value;
  }

  /** The last value, if it is still kept. It may be outdated. */
  peek(key: string): T | undefined {
    return this.entries.get(key)?.deref()?.value;
  }
}

/** A value that is made afresh once a revision has advanced, such as a cache of what was read before then. */
export function perRevision<T>(revision: Revision, create: () => T): () => T {
  let made: { count: number; value: T } | undefined;
  return () => {
    if (made?.count !== revision.count) made = { count: revision.count, value: create() };
    return made.value;
  };
}

/** What no watch tells us about is read again when one of these advances. */
export interface Refreshes {
  /** On a timer, and with each thorough one. */
  routine: Revision;
  /** When the user saves: for reads that are costly, or that open a Secret. */
  thorough: Revision;
}
