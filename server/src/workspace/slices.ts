import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Pausable } from '../core/pausable';

const sliceMilliseconds = 20;

/** Runs long work a slice at a time, and lets the editor's requests be answered in between. */
export async function inSlices<Result>(work: Pausable<Result>): Promise<Result> {
  let sliceStart = performance.now();
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() - sliceStart < sliceMilliseconds) continue;
    await nextTurn();
    sliceStart = performance.now();
  }
}
