import type { Origin } from './origin';
import { duration } from './text/phrases';

/** Where the live side of a result comes from, and how fresh it is. Every view words that from here. */
export interface Provenance {
  /** The context's name, or "snapshot". */
  place: string;
  /** For a title or a margin: "prod", "prod, out of date". It holds no age, so that it seldom changes. */
  label: string;
  /** "From context prod.", followed by `staleness`. */
  sentence: string;
  /** Set while the cluster is out of sight: sentences on how old the result is, and why. */
  staleness?: string;
}

export const outOfDate = 'out of date';

export function placeTitle(origin: Origin): string {
  return 'context' in origin ? `context ${origin.context}` : 'the snapshot';
}

export function provenance(origin: Origin, stale?: { age: number; reason: string }): Provenance {
  const place = 'context' in origin ? origin.context : 'snapshot';
  const from = `From ${placeTitle(origin)}.`;
  if (!stale) return { place, label: place, sentence: from };
  const staleness = `Out of date: what is shown is from ${duration(stale.age)} ago. ${stale.reason}`;
  return { place, label: `${place}, ${outOfDate}`, sentence: `${from} ${staleness}`, staleness };
}
