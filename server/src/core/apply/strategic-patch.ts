import { childShape, type Shape } from '../fields/shape';
import { child, isMap, type Json, type JsonObject, listAt, omit } from '../json';
import { withoutNulls } from './merge-patch';
import { directive, hasStrategy, identityIn, isDeletion, mergeByKey, rankIn, sortedLike } from './strategic-syntax';

/** Applies a strategic merge patch as the API server does. */
export function applyStrategicPatch(target: JsonObject, patch: JsonObject, shape: Shape): JsonObject {
  if (Object.hasOwn(patch, directive.patch)) return isDeletion(patch) ? {} : omit(patch, directive.patch);

  const retained = child(patch, directive.retainKeys);
  const result = new Map(Object.entries(target).filter(([key]) => !Array.isArray(retained) || retained.includes(key)));
  for (const key of new Set(Object.keys(omit(patch, directive.retainKeys)).map(fieldAddressedBy))) {
    const value = patchField(result.get(key), patch, key, childShape(shape, key));
    if (value === undefined) result.delete(key);
    else result.set(key, value);
  }
  return Object.fromEntries(result);
}

function fieldAddressedBy(key: string): string {
  const prefix = [directive.orderOf, directive.deleteFrom].find((each) => key.startsWith(each));
  return key.slice(prefix?.length);
}

function patchField(before: Json | undefined, patch: JsonObject, key: string, shape: Shape): Json | undefined {
  const change = child(patch, key);
  if (change === null) return undefined;
  if (Array.isArray(before) && hasStrategy(shape, 'merge') && (change === undefined || Array.isArray(change))) {
    const unwanted = new Set(listAt(patch, directive.deleteFrom + key));
    const order = child(patch, directive.orderOf + key);
    const merged = mergeList(before, change ?? [], Array.isArray(order) ? order : undefined, shape);
    return merged.filter((item) => !unwanted.has(item));
  }
  if (change === undefined) return before;
  if (isMap(before) && isMap(change))
    return hasStrategy(shape, 'replace') ? change : applyStrategicPatch(before, change, shape);
  return Array.isArray(before) ? change : withoutDeletions(withoutNulls(change));
}

function mergeList(before: Json[], patch: Json[], order: Json[] | undefined, list: Shape): Json[] {
  const identify = identityIn(list);
  const deleted = new Set(patch.filter(isDeletion).map(identify));
  const changes = patch.filter((item) => !isDeletion(item));
  const survivors = before.filter((item) => !deleted.has(identify(item)));

  const merged = mergeByKey(survivors, changes, list, (item, change) =>
    applyStrategicPatch(item, change, childShape(list, 0)),
  );

  const arranged = arrange(merged, changes, survivors, list);
  // The server edits its list in place, so new items that fill the room of deleted ones count as having been there.
  return order ? arrange(arranged, order, merged.slice(0, before.length), list) : arranged;
}

/** Puts the items that `order` names into that order. Each of the others stays ahead of those that it preceded. */
function arrange(items: Json[], order: Json[], formerOrder: Json[], list: Shape): Json[] {
  const rank = rankIn(order, list);
  const formerRank = rankIn(formerOrder, list);
  const isNamed = (item: Json): boolean => rank(item) !== undefined;
  const others = items.filter((item) => !isNamed(item));
  const waiting = sortedLike(others, formerOrder, list).reverse();

  const arranged: Json[] = [];
  for (const item of sortedLike(items.filter(isNamed), order, list)) {
    const limit = formerRank(item) ?? -1;
    while (waiting.length > 0 && (formerRank(waiting.at(-1) ?? null) ?? Infinity) < limit)
      arranged.push(...waiting.splice(-1));
    arranged.push(item);
  }
  return arranged.concat(waiting.reverse());
}

/** Where there is nothing to merge with, there is nothing to delete. */
function withoutDeletions(value: Json): Json {
  if (Array.isArray(value)) return value.filter((item) => !isDeletion(item)).map(withoutDeletions);
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, withoutDeletions(field)]));
}
