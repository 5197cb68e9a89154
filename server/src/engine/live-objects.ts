import type { Address, Cluster } from '../cluster/cluster';
import { eventsBetween, extend, type History } from '../core/blame/history';
import { inferShape } from '../core/blame/inferred-shape';
import { asFailure, Failure } from '../core/failure';
import type { Shape } from '../core/fields/shape';
import type { KubeObject } from '../core/object';
import { addressKey, BatchReader } from './batch-reader';
import { Watches } from './watches';

/** What we last knew of one object. */
export interface LiveState {
  /** None if it does not exist. */
  object?: KubeObject;
  history: History;
  /** Set while we have lost sight of it. */
  stale?: { since: number; failure: Failure };
}

interface Entry {
  address: Address;
  /** The first read, which every caller shares. */
  loading: Promise<unknown>;
  known?: LiveState | Failure;
  shape?: Shape;
}

/** Typing a name asks for many objects in a row; watches start once it has settled. */
const settleMilliseconds = 150;

/** The live objects in use: read once, then kept fresh for as long as somebody follows them. */
export class LiveObjects {
  private readonly entries = new Map<string, Entry>();
  private readonly followed = new Map<string, readonly Address[]>();
  private readonly reader: BatchReader;
  private readonly watches: Watches;
  private settling?: NodeJS.Timeout;

  constructor(
    private readonly cluster: Cluster,
    private readonly onChange: () => void,
  ) {
    this.reader = new BatchReader(cluster);
    this.watches = new Watches(cluster, {
      seen: (address, object) => this.record(address, object),
      interrupted: (address, failure) => this.record(address, failure),
    });
  }

  /** `shape` lets later changes be told apart field by field. */
  async get(address: Address, shape?: Shape): Promise<LiveState> {
    const key = addressKey(address);
    const entry = this.entries.get(key) ?? { address, loading: Promise.resolve() };
    if (!this.entries.has(key)) {
      this.entries.set(key, entry);
      entry.loading = this.read(entry);
    }
    entry.shape = shape ?? entry.shape;
    if (!entry.known) await entry.loading;
    if (entry.known instanceof Failure) throw entry.known;
    return entry.known ?? { history: [] };
  }

  /** Reads the object again now, for a caller who knows that it has moved on. */
  async refresh(address: Address): Promise<void> {
    const entry = this.entries.get(addressKey(address));
    if (entry) await this.read(entry);
  }

  /** Reads again the followed objects that no watch keeps fresh. */
  async poll(): Promise<void> {
    if (this.cluster.kind === 'snapshot') return;
    const unwatched = [...this.followed.values()].flat().filter((address) => !this.watches.covers(address));
    await Promise.all(unwatched.map((address) => this.refresh(address)));
  }

  /** Replaces the objects that `holder` follows. Those that nobody follows are forgotten. */
  follow(holder: string, addresses: readonly Address[]): void {
    if (addresses.length > 0) this.followed.set(holder, addresses);
    else this.followed.delete(holder);
    this.settling ??= setTimeout(() => this.reconcile(), settleMilliseconds).unref();
  }

  close(): void {
    clearTimeout(this.settling);
    this.followed.clear();
    this.reconcile();
  }

  private reconcile(): void {
    this.settling = undefined;
    const wanted = new Map([...this.followed.values()].flat().map((address) => [addressKey(address), address]));
    for (const [key, entry] of this.entries) if (entry.known && !wanted.has(key)) this.entries.delete(key);
    if (this.cluster.kind === 'live') this.watches.cover([...wanted.values()]);
  }

  private async read(entry: Entry): Promise<void> {
    const before = entry.known;
    const answer = await this.reader.get(entry.address).catch(asFailure);
    // A watch that spoke meanwhile has the later word.
    if (entry.known === before) this.update(entry, answer);
  }

  private record(address: Address, news: KubeObject | Failure | undefined): void {
    const entry = this.entries.get(addressKey(address));
    if (entry) this.update(entry, news);
  }

  private update(entry: Entry, news: KubeObject | Failure | undefined): void {
    const before = entry.known;
    entry.known = nextState(before, news, entry.shape);
    if (before && entry.known !== before) this.onChange();
  }
}

function nextState(
  before: LiveState | Failure | undefined,
  news: KubeObject | Failure | undefined,
  shape: Shape | undefined,
): LiveState | Failure {
  if (!before || before instanceof Failure) {
    if (!(news instanceof Failure)) return { object: news, history: [] };
    return before?.message === news.message ? before : news;
  }
  if (news instanceof Failure)
    return before.stale ? before : { ...before, stale: { since: Date.now(), failure: news } };

  const { object, history } = before;
  if (object?.metadata.uid !== news?.metadata.uid) return { object: news, history: [] };
  if (!object || !news || object.metadata.resourceVersion === news.metadata.resourceVersion) {
    return before.stale ? { object, history } : before;
  }
  return { object: news, history: extend(history, eventsBetween(object, news, shape ?? inferShape(news), Date.now())) };
}
