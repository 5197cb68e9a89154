import { setTimeout as sleep } from 'node:timers/promises';

/** In milliseconds. docs/connecting.md repeats these. */
export const defaultTiming = {
  /** To open a connection, TLS included. */
  connect: 10_000,
  /** For the next byte of an answer. A dry run gets twice this, as webhooks may take 30 s. */
  silence: 20_000,
  /** To keep an unused connection: less than common load balancers do before they drop it without a word. */
  idle: 30_000,
  /** Long enough to log in with a browser. */
  plugin: 120_000,
  firstBackoff: 500,
  longestBackoff: 15_000,
  /** The server is asked to end each watch after this; one that outlasts it has hung. */
  watch: 50_000,
  poll: 10_000,
  /** How long to poll before trying to watch again. */
  rewatch: 120_000,
  /** The least time between two readings of discovery for an unknown kind. */
  rediscovery: 3000,
  /** How long the catalog and the OpenAPI index count as current. */
  schemas: 15_000,
  accessReview: 60_000,
};

export type Timing = typeof defaultTiming;

/** Doubles with each failure. The jitter keeps many editors from returning to a server in step. */
export function backoff(failures: number, { firstBackoff, longestBackoff }: Timing): number {
  return Math.min(longestBackoff, firstBackoff * 2 ** (failures - 1)) * (0.75 + Math.random() / 4);
}

/** Waits, but no longer than until `signal` aborts. */
export async function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  await sleep(milliseconds, undefined, { signal }).catch(() => undefined);
}
