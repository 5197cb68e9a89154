/** An error that is part of the work. A loop can throw thousands, and recording the stack is most of their cost. */
export class Stackless extends Error {
  constructor(message?: string) {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Thrown where the server's answer cannot be told from here. The rule is then skipped. */
export class Undecided extends Stackless {}

/** One step is about one node of an expression, or a few dozen characters of a text. */
const stepsForOneWrite = 250_000;

/** Bounds the work on one object by counting steps, since the core has no clock. */
export class Budget {
  private left = stepsForOneWrite;

  /** Throws if the steps are more than what is left. */
  require(steps: number): void {
    if (steps > this.left) throw new Undecided();
  }

  spend(steps: number): void {
    this.require(steps);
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
