import type { Address, Cluster } from './cluster';
import { eventsBetween, extend, type History } from '../core/blame/history';
import { inferShape } from '../core/blame/inferred-shape';
import { asFailure, Failure } from '../core/failure';
import type { Shape } from '../core/fields/shape';
import { entryOf } from '../core/maps';
import type { KubeObject } from '../core/object';
import { type Inputs, Revision } from '../core/revisions';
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

/** One object. It advances when the object changes, and when it is forgotten. */
class Entry extends Revision {
  /** The first read, which every caller shares. */
  loading?: Promise<void>;
  known?: LiveState | Failure;
  shape?: Shape;

  constructor(readonly address: Address) {
    super();
  }
}

/** The live objects in use: read once, then kept fresh for as long as a result that is shown rests on them. */
export class LiveObjects {
  private readonly entries = new Map<string, Entry>();
  private readonly reader: BatchReader;
  private readonly watches: Watches;
  private followed = new Set<Entry>();

  constructor(
    private readonly cluster: Cluster,
    private readonly onChange: () => void,
  ) {
    this.reader = new BatchReader(cluster);
    this.watches = new Watches(cluster, {
      seen: (address, object) => this.record(address, object),
      interrupted: (address, failure) => this.record(address, failure),
      joined: (address) => void this.readAgain(address),
    });
  }

  /** `shape` lets later changes be told apart field by field. */
  async get(address: Address, inputs: Inputs, shape?: Shape): Promise<LiveState> {
    const entry = entryOf(this.entries, addressKey(address), () => new Entry(address));
    inputs.add(entry);
    entry.shape = shape ?? entry.shape;
    if (!entry.known) await (entry.loading ??= this.read(entry));
    if (entry.known instanceof Failure) throw entry.known;
    return entry.known ?? { history: [] };
  }

  /** For a caller who knows that the object has moved on. */
  async readAgain(address: Address): Promise<void> {
    const entry = this.entries.get(addressKey(address));
    if (entry) await this.read(entry);
  }

  /** Reads again the objects that no watch keeps fresh, or whose last read and watch disagree on that. */
  async poll(): Promise<void> {
    if (this.cluster.kind === 'snapshot') return;
    const doubtful = [...this.entries.values()].filter(({ address, known }) => {
      const isFresh = !(known instanceof Failure) && !known?.stale;
      return known !== undefined && this.watches.stateOf(address) !== (isFresh ? 'watched' : 'interrupted');
    });
    await Promise.all(doubtful.map((entry) => this.read(entry)));
  }

  /** Keeps fresh the objects among `revisions`, and no others. */
  follow(revisions: ReadonlySet<Revision>): void {
    this.followed = new Set([...this.entries.values()].filter((entry) => revisions.has(entry)));
    if (this.cluster.kind === 'live') this.watches.cover([...this.followed].map(({ address }) => address));
  }

  /** What nothing keeps fresh must not serve a later check. */
  dropUnfollowed(): void {
    for (const [key, entry] of this.entries) {
      if (this.followed.has(entry)) continue;
      this.entries.delete(key);
      entry.advance();
    }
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
    if (!before || entry.known === before) return;
    entry.advance();
    this.onChange();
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
