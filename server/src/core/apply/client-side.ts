import { type Shape, traitsOf } from '../fields/shape';
import { isMap, type JsonObject } from '../json';
import { annotationOf, type KubeObject, lastAppliedAnnotation } from '../object';
import { applyMergePatch, threeWayMergePatch } from './merge-patch';
import type { Rejection } from './outcome';
import { threeWayStrategicPatch, Unpatchable } from './strategic-diff';
import { applyStrategicPatch } from './strategic-patch';

export interface Patch {
  type: 'strategic-merge-patch' | 'merge-patch';
  body: JsonObject;
}

/** Nothing is sent: the tool passes the object over, or gives up on it. */
export interface NoRequest {
  type: 'none';
  rejections: Rejection[];
}

/** Client-side apply's patch, from what was sent last time, what is sent now and what is live. */
export function threeWayPatch(
  original: JsonObject,
  modified: JsonObject,
  live: KubeObject,
  shape: Shape,
): Patch | NoRequest {
  if (traitsOf(shape).custom) return { type: 'merge-patch', body: threeWayMergePatch(original, modified, live) };
  try {
    return { type: 'strategic-merge-patch', body: threeWayStrategicPatch(original, modified, live, shape) };
  } catch (error) {
    if (error instanceof Unpatchable) return { type: 'none', rejections: [{ message: error.message }] };
    throw error;
  }
}

/** The patched object, before the server validates it and fills in defaults. */
export function applyPatch(live: KubeObject, { type, body }: Patch, shape: Shape): KubeObject {
  const patched = type === 'merge-patch' ? applyMergePatch(live, body) : applyStrategicPatch(live, body, shape);
  return { ...patched, apiVersion: live.apiVersion, kind: live.kind, metadata: patched.metadata ?? {} } as KubeObject;
}

/** What the last-applied annotation holds: empty without one, none if it cannot be read. */
export function lastApplied(live: KubeObject | undefined): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(annotationOf(live, lastAppliedAnnotation) || '{}');
    return isMap(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
