import { setFlagsFromString } from 'node:v8';

const mostObjectsInShortRun = 500;

/**
 * A short run ends before V8's optimising compiler has paid for itself: on two cores it takes a fifth longer with it.
 * Call this late, because Node's own modules load more slowly once a flag has changed.
 */
export function tuneFor(objects: number): void {
  if (objects <= mostObjectsInShortRun) setFlagsFromString('--no-opt');
}
