/** Thrown where the server's answer cannot be told from here. The rule is then skipped. */
export class Undecided extends Error {}

/** One step is about one node of an expression, or a few dozen characters of a text. */
const stepsForOneWrite = 400_000;

/** Bounds the work on one object by counting steps, since the core has no clock. */
export class Budget {
  private left = stepsForOneWrite;

  /** Throws, without spending anything, if the steps are more than what is left. */
  spend(steps: number): void {
    if (steps > this.left) throw new Undecided();
    this.left -= steps;
  }
}

export function unlessUndecided<T>(decide: () => T): T | undefined {
  try {
    return decide();
  } catch (error) {
    if (error instanceof Undecided) return undefined;
    throw error;
  }
}
