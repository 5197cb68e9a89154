import pLimit from 'p-limit';

const concurrentRequests = 8;

export type Each = <T, R>(items: T[], work: (item: T) => Promise<R>) => Promise<R[]>;

/** Maps over items a few at a time, and starts no more once `signal` has aborted. */
export function boundedBy(signal: AbortSignal | undefined): Each {
  const limit = pLimit(concurrentRequests);
  return async (items, work) => {
    const start = (item: (typeof items)[number]) => {
      signal?.throwIfAborted();
      return work(item);
    };
    const results = await Promise.all(items.map((item) => limit(start, item)));
    signal?.throwIfAborted();
    return results;
  };
}
