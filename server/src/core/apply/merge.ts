import { itemStep, partsOf, repeatedItems } from '../fields/navigate';
import type { Step } from '../fields/path';
import { childShape, isAtomic, type ListShape, type Shape } from '../fields/shape';
import { child, isEmpty, isMap, type Json, type JsonObject, put } from '../json';

/** Lays a well-formed applied value over the live one. Nothing is removed: that is pruning's job. */
export function merge(live: Json | undefined, sent: Json, shape: Shape): Json {
  if (live === undefined || isAtomic(shape, live) || isEmpty(live)) return sent;
  if (sent === null) return live;
  if (isMap(live) && isMap(sent)) return mergeMaps(live, sent, shape);
  if (Array.isArray(live) && Array.isArray(sent) && shape.kind === 'list') return mergeLists(live, sent, shape);
  return sent;
}

function mergeMaps(live: JsonObject, sent: JsonObject, shape: Shape): JsonObject {
  let merged = live;
  for (const [key, value] of Object.entries(sent)) {
    const before = child(live, key);
    const after = merge(before, value, childShape(shape, key));
    if (after === before) continue;
    if (merged === live) merged = { ...live };
    put(merged, key, after);
  }
  return merged;
}

/** Sent items come out in the order sent. The others keep their order, and their place as far as that allows. */
function mergeLists(live: Json[], sent: Json[], shape: ListShape): Json[] {
  const [liveParts, sentParts] = [partsOf(live, shape), partsOf(sent, shape)];
  const repeated = repeatedItems(live, shape);
  const waiting = [...sentParts];
  const shared = [...sentParts.keys()].filter((step) => liveParts.has(step));
  const merged: Json[] = [];
  let [nextWaiting, nextShared] = [0, 0];

  const emitThrough = (last?: Step): void => {
    for (let entry; (entry = waiting[nextWaiting++]);) {
      const [step, { value }] = entry;
      merged.push(merge(repeated.has(step) ? undefined : liveParts.get(step)?.value, value, shape.item));
      if (step === last) return;
    }
  };
  for (const item of live) {
    const step = itemStep(shape, item);
    if (step === undefined || !sentParts.has(step)) merged.push(item);
    else if (step === shared[nextShared]) emitThrough(shared[nextShared++]);
  }
  emitThrough();
  return merged.length === live.length && merged.every((item, i) => item === live[i]) ? live : merged;
}
