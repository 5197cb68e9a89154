import { Inputs } from '../core/revisions';
import type { Connections } from './connections';

/** Typing a name asks for many objects in a row, so watches start once it has settled. */
const settleMilliseconds = 150;

/** Keeps fresh the live objects that shown results rest on, and lets go of the others. */
export class Follower {
  private readonly shown = new Map<string, { latest: Inputs; lastWhole?: Inputs }>();
  private checksUnderWay = 0;
  private settling?: NodeJS.Timeout;

  constructor(private readonly connections: Connections) {}

  /** While a document is half typed, its object is missing from the results. Its watch and history should outlast that. */
  follow(name: string, inputs: Inputs, isWhole: boolean): void {
    this.shown.set(name, { latest: inputs, lastWhole: isWhole ? inputs : this.shown.get(name)?.lastWhole });
    this.schedule();
  }

  unfollow(name: string): void {
    this.shown.delete(name);
    this.schedule();
  }

  /** What a check has read so far is not let go until it ends. */
  async during<T>(check: Promise<T>): Promise<T> {
    this.checksUnderWay++;
    try {
      return await check;
    } finally {
      this.checksUnderWay--;
      this.schedule();
    }
  }

  private schedule(): void {
    this.settling ??= setTimeout(() => this.settle(), settleMilliseconds).unref();
  }

  /** Brings the watches in line now. */
  settle(): void {
    clearTimeout(this.settling);
    this.settling = undefined;
    const all = new Inputs();
    for (const { latest, lastWhole = latest } of this.shown.values())
      for (const each of [latest, lastWhole]) all.include(each);
    const revisions = all.revisions();
    for (const cluster of this.connections.all) {
      cluster.follow(revisions);
      if (this.checksUnderWay === 0) cluster.objects.dropUnfollowed();
    }
  }
}
