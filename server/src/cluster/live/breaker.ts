import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../core/failure';
import { backoff, type Timing } from './timing';

const longestWaitForProbe = 2000;

/**
 * Spares a failing server and its callers. After more than `tolerance` failures in a row, calls fail at once with the
 * last failure; when the back-off is over, one call goes ahead and its fate decides that of the others.
 */
export class Breaker {
  private strikes = 0;
  private outage?: { failure: Failure; rounds: number; until: number };
  private probe?: Promise<unknown>;

  constructor(
    private readonly timing: Timing,
    private readonly counts: (failure: Failure) => boolean,
    private readonly tolerance = 0,
  ) {}

  async run<T>(call: () => Promise<T>): Promise<T> {
    const { probe } = this;
    if (probe) await Promise.race([probe, sleep(longestWaitForProbe, undefined, { ref: false })]);
    if (!this.outage) return this.observe(call);
    if (probe ?? Date.now() < this.outage.until) throw this.outage.failure;
    const result = this.observe(call);
    this.probe = Promise.allSettled([result]).then(() => (this.probe = undefined));
    return result;
  }

  reset(): void {
    this.strikes = 0;
    this.outage = undefined;
  }

  private async observe<T>(call: () => Promise<T>): Promise<T> {
    const before = this.outage;
    try {
      const result = await call();
      this.reset();
      return result;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (!this.counts(error)) this.reset();
      // Calls that were under way together fail together, and lengthen the back-off once.
      else if (++this.strikes > this.tolerance && this.outage === before) {
        const rounds = (before?.rounds ?? 0) + 1;
        this.outage = { failure: error, rounds, until: Date.now() + backoff(rounds, this.timing) };
      }
      throw error;
    }
  }
}
