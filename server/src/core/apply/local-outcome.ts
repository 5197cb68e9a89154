import type { Outcome } from './outcome';

/** An outcome of the local model. A rejected write has no result. */
export function localOutcome({ conflicts = [], rejections = [], doubts = [], result }: Partial<Outcome>): Outcome {
  return { basis: 'local', conflicts, rejections, warnings: [], doubts, ...(rejections.length === 0 && { result }) };
}

/** The server takes values nested deeper than the call stack allows. Such an object is not checked, and says so. */
export function withinDepth(predict: () => Outcome): Outcome {
  try {
    return predict();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return localOutcome({ doubts: [{ message: 'This object is nested too deeply to predict its apply.' }] });
  }
}
