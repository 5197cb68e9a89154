import { applyMergePatch, mergePatchBetween } from '../../apply/merge-patch';
import { threeWayStrategicPatch, Unpatchable } from '../../apply/strategic-diff';
import { applyStrategicPatch } from '../../apply/strategic-patch';
import { type Shape, traitsOf } from '../../fields/shape';
import { child, equal, isMap, type Json, type JsonObject, mapAt, omit, put } from '../../json';
import { isKubeObject, type KubeObject } from '../../object';
import type { Remainder } from './remainder';

/**
 * What Argo CD applies under RespectIgnoreDifferences: the manifest less the ignored fields, patched with whatever
 * the rules took out of the live object. A list without a merge key cannot be patched, so it is copied whole.
 */
export function withLiveValues(manifest: Remainder, live: Remainder, shape: Shape): KubeObject | undefined {
  const [whole, left] = [copyable(live.original), copyable(live.value)];
  try {
    const patched = traitsOf(shape).custom
      ? applyMergePatch(manifest.value, mergePatchBetween(left, whole))
      : applyStrategicPatch(manifest.value, threeWayStrategicPatch(whole, whole, left, shape), shape);
    const sent = withoutSideEffects(patched, manifest.original, manifest.value, left);
    return isKubeObject(sent) ? sent : undefined;
  } catch (error) {
    if (error instanceof Unpatchable) return undefined;
    throw error;
  }
}

function copyable(live: JsonObject): JsonObject {
  const rest = omit(live, 'status');
  return isMap(rest.metadata) ? { ...rest, metadata: omit(rest.metadata, 'managedFields') } : rest;
}

/** Where no rule touched the manifest, the patch may add an ignored field to a map, and do nothing else. */
function withoutSideEffects(
  patched: JsonObject,
  written: JsonObject,
  writtenLeft: Json | undefined,
  liveLeft: Json | undefined,
): JsonObject {
  const isBystander = (key: string): boolean => child(written, key) === undefined && child(liveLeft, key) !== undefined;
  const result = omit(patched, ...Object.keys(patched).filter(isBystander));
  for (const [key, value] of Object.entries(written)) {
    const [sent, left] = [child(patched, key), child(writtenLeft, key)];
    if (isMap(sent) && isMap(value) && isMap(left))
      put(result, key, withoutSideEffects(sent, value, left, mapAt(liveLeft, key)));
    else if (equal(left, value)) put(result, key, value);
  }
  return result;
}
