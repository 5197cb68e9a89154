import type { Shape } from '../fields/shape';
import { child, isMap, type Json, type JsonObject } from '../json';

/** The keys by which a strategic merge patch says more than "set this". The two prefixes precede a list's name. */
export const directive = {
  patch: '$patch',
  retainKeys: '$retainKeys',
  orderOf: '$setElementOrder/',
  deleteFrom: '$deleteFromPrimitiveList/',
} as const;

export function hasStrategy(shape: Shape, strategy: 'merge' | 'replace' | 'retainKeys'): boolean {
  return shape.patchStrategy?.includes(strategy) ?? false;
}

export function mergeKeyOf(list: Shape): string | undefined {
  return list.kind === 'list' ? list.patchMergeKey : undefined;
}

/** Tells the items of a merged list apart: by one key, or scalars by their value. */
export function identityIn(list: Shape): (item: Json) => Json | undefined {
  const key = mergeKeyOf(list);
  return (item) => (key === undefined ? item : child(item, key));
}

export function isDeletion(item: Json): boolean {
  return child(item, directive.patch) === 'delete';
}

/** Merges each change into the first item with its identity, or else appends it. */
export function mergeByKey(
  items: Json[],
  changes: Json[],
  list: Shape,
  merge: (item: JsonObject, change: JsonObject) => Json,
): Json[] {
  const identify = identityIn(list);
  const merged = [...items];
  const places = new Map(items.map((item, index) => [identify(item), index] as const).reverse());
  for (const change of changes) {
    const place = places.get(identify(change)) ?? merged.length;
    const item = merged[place];
    merged[place] = isMap(item) && isMap(change) ? merge(item, change) : change;
    places.set(identify(change), place);
  }
  return merged;
}

/** Looks up where in `order` the first item with the same identity stands. */
export function rankIn(order: readonly Json[], list: Shape): (item: Json) => number | undefined {
  const identify = identityIn(list);
  const ranks = new Map(order.map((item, index) => [identify(item), index] as const).reverse());
  return (item) => ranks.get(identify(item));
}

/** A stable sort into the order of another list; what that list lacks goes last. */
export function sortedLike(items: readonly Json[], order: readonly Json[], list: Shape): Json[] {
  const rank = rankIn(order, list);
  return items.toSorted((a, b) => (rank(a) ?? order.length) - (rank(b) ?? order.length));
}
