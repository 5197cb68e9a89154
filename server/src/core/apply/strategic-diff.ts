import { childShape, type Shape } from '../fields/shape';
import { child, equal, isEmpty, isMap, type Json, type JsonObject, put } from '../json';
import { directive, hasStrategy, identityIn, isDeletion, mergeByKey, mergeKeyOf, sortedLike } from './strategic-syntax';

/** Each half of a three-way patch records one kind of difference. */
type Half = 'changes' | 'deletions';

/** The lists are such that kubectl and Helm, too, can make no patch. */
export class Unpatchable extends Error {}

/** Sets what differs between `current` and `modified`, and deletes what `original` had and `modified` lacks. */
export function threeWayStrategicPatch(
  original: JsonObject,
  modified: JsonObject,
  current: JsonObject,
  shape: Shape,
): JsonObject {
  return join(diffMaps(original, modified, shape, 'deletions'), diffMaps(current, modified, shape, 'changes'), shape);
}

function diffMaps(from: JsonObject, to: JsonObject, shape: Shape, half: Half, retainKeys = false): JsonObject {
  const patch: JsonObject = {};
  for (const [key, value] of Object.entries(to)) {
    const before = child(from, key);
    const field = childShape(shape, key);
    if (isMap(before) && isMap(value) && !hasStrategy(field, 'replace')) {
      const beneath = diffMaps(before, value, field, half, hasStrategy(field, 'retainKeys'));
      if (!isEmpty(beneath)) put(patch, key, beneath);
    } else if (Array.isArray(before) && Array.isArray(value) && hasStrategy(field, 'merge')) {
      Object.assign(patch, diffLists(key, before, value, field, half));
    } else if (half === 'changes' && !equal(before, value)) {
      put(patch, key, value);
    }
  }

  const dropped = Object.keys(from).filter((key) => !Object.hasOwn(to, key));
  if (half === 'deletions') for (const key of dropped) put(patch, key, null);
  if (retainKeys && (!isEmpty(patch) || dropped.some((key) => child(from, key) !== null))) {
    const kept = Object.keys(to).filter((key) => child(to, key) !== null);
    if (kept.length > 0) patch[directive.retainKeys] = kept.sort();
  }
  return patch;
}

/** The entries that the list's parent gets: the items to merge, and directives beside them. */
function diffLists(name: string, from: Json[], to: Json[], list: Shape, half: Half): JsonObject {
  if (from.length === 0) return half === 'changes' && to.length > 0 ? { [name]: to } : {};
  const key = mergeKeyOf(list);
  const identify = identityIn(list);
  const stub = (item: Json): JsonObject => (key === undefined ? {} : { [key]: identify(item) ?? null });
  if (key !== undefined && to.some((item) => identify(item) === undefined))
    throw new Unpatchable(`Each item of ${name} needs its ${key}`);
  const { pairs, removed } = pairUp(from, to, list);

  const items = pairs.flatMap(([before, after]) => {
    if (before === undefined) return half === 'changes' ? [after] : [];
    if (!isMap(before) || !isMap(after)) return [];
    const beneath = diffMaps(before, after, childShape(list, 0), half, hasStrategy(list, 'retainKeys'));
    return isEmpty(beneath) ? [] : [{ ...beneath, ...stub(after) }];
  });
  const deleted = half === 'deletions' ? removed : [];
  // kubectl has sorted a list of scalars by the time that it compares their order.
  const formerOrder = key === undefined ? from.toSorted() : from.map(stub);
  const order = key === undefined ? to : to.map(stub);
  const reordered = half === 'changes' && !equal(formerOrder, order);

  const sorted = sortedLike(items, to, list);
  if (key !== undefined && !isSubsequence(sorted.map(identify), to.map(identify)))
    throw new Unpatchable(
      `A client-side patch cannot order ${name}, whose items with the same ${key} are not side by side`,
    );

  const entries: JsonObject = {};
  const deletions = key === undefined ? [] : deleted.map((item) => ({ ...stub(item), [directive.patch]: 'delete' }));
  if (items.length + deletions.length > 0) entries[name] = [...sorted, ...deletions];
  if (key === undefined && deleted.length > 0) entries[directive.deleteFrom + name] = deleted;
  if (to.length > 0 && (reordered || !isEmpty(entries))) entries[directive.orderOf + name] = order;
  return entries;
}

/** Items that share a key, such as port 53 over TCP and over UDP, pair up from the end, as they do in kubectl. */
function pairUp(from: Json[], to: Json[], list: Shape): { pairs: [Json | undefined, Json][]; removed: Json[] } {
  const identify = identityIn(list);
  const waiting = new Map<Json | undefined, Json[]>();
  for (const item of from) if (!waiting.get(identify(item))?.push(item)) waiting.set(identify(item), [item]);
  const pairs = to.toReversed().map((item): [Json | undefined, Json] => [waiting.get(identify(item))?.pop(), item]);
  return { pairs, removed: [...waiting.values()].flat() };
}

function isSubsequence(part: unknown[], whole: unknown[]): boolean {
  return whole.reduce<number>((found, each) => found + Number(each === part[found]), 0) >= part.length;
}

function join(deletions: JsonObject, changes: JsonObject, shape: Shape): JsonObject {
  const patch = { ...deletions };
  for (const [key, change] of Object.entries(changes)) {
    const deletion = child(deletions, key);
    const field = childShape(shape, key);
    if (isMap(deletion) && isMap(change)) put(patch, key, join(deletion, change, field));
    else if (Array.isArray(deletion) && Array.isArray(change) && mergeKeyOf(field) !== undefined)
      put(patch, key, joinLists(deletion, change, field, child(deletions, directive.orderOf + key)));
    else put(patch, key, change);
  }
  return patch;
}

/** A change goes into the first item with its key, even one that is being deleted. */
function joinLists(deletions: Json[], changes: Json[], list: Shape, order: Json | undefined): Json[] {
  const items = mergeByKey(deletions, changes, list, (item, change) => join(item, change, childShape(list, 0)));
  const kept = items.filter((item) => !isDeletion(item));
  return [...sortedLike(kept, Array.isArray(order) ? order : [], list), ...items.filter(isDeletion)];
}
