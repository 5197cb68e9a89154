/** Long work that yields wherever it can pause, so that whoever runs it can serve others in between. */
export type Pausable<Result> = Generator<void, Result, void>;

export function withoutPause<Result>(work: Pausable<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
