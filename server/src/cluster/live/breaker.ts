import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, type FailureReason } from '../../core/failure';
import { backoff, type Timing } from './timing';

const longestWaitForProbe = 2000;

/**
 * Spares a failing server and its callers. After more than `tolerance` failures in a row, calls fail at once with the
 * last failure; when the back-off is over, one call goes ahead and its fate decides that of the others.
 */
export class Breaker {
  private strikes = 0;
  private successes = 0;
  private outage?: { failure: Failure; rounds: number; until: number };
  private probe?: Promise<unknown>;

  constructor(
    private readonly timing: Timing,
    private readonly reasons: readonly FailureReason[],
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
    const { outage, successes } = this;
    try {
      const result = await call();
      this.successes++;
      this.reset();
      return result;
    } catch (error) {
      // If other calls succeeded meanwhile, the fault lies with this one.
      const counts = error instanceof Failure && this.reasons.includes(error.reason) && this.successes === successes;
      // Calls that were under way together fail together, and lengthen the back-off once.
      if (counts && ++this.strikes > this.tolerance && this.outage === outage) {
        const rounds = (outage?.rounds ?? 0) + 1;
        this.outage = { failure: error, rounds, until: Date.now() + backoff(rounds, this.timing) };
      }
      throw error;
    }
  }
}
