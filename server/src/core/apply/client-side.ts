import { childShape, type Shape } from '../fields/shape';
import { isMap, type Json, type JsonObject } from '../json';
import type { KubeObject } from '../object';
import { applyMergePatch, threeWayMergePatch } from './merge-patch';
import { threeWayStrategicPatch } from './strategic-diff';
import { applyStrategicPatch } from './strategic-patch';

export interface Patch {
  type: 'strategic-merge-patch' | 'merge-patch';
  body: JsonObject;
}

/** Whether the kind is compiled into the API server. Custom resources take no strategic patch. */
export function isCompiledIn(shape: Shape): boolean {
  return /^io\.k8s\.(api|apiextensions-apiserver|kube-aggregator)\./.test(shape.name ?? '');
}

/** Client-side apply's patch, from what was sent last time, what is sent now and what is live. */
export function threeWayPatch(original: JsonObject, modified: JsonObject, live: KubeObject, shape: Shape): Patch {
  return isCompiledIn(shape)
    ? { type: 'strategic-merge-patch', body: threeWayStrategicPatch(original, modified, live, shape) }
    : { type: 'merge-patch', body: threeWayMergePatch(original, modified, live) };
}

/** The patched object, before the server validates it and fills in defaults. */
export function applyPatch(live: KubeObject, { type, body }: Patch, shape: Shape): KubeObject {
  const patched = type === 'merge-patch' ? applyMergePatch(live, body) : applyStrategicPatch(live, body, shape);
  return { ...patched, apiVersion: live.apiVersion, kind: live.kind, metadata: patched.metadata ?? {} } as KubeObject;
}

/** What is left of a value once it is decoded leniently. */
export function withoutUnknownFields<T extends Json>(value: T, shape: Shape): T {
  if (Array.isArray(value)) return value.map((item) => withoutUnknownFields(item, childShape(shape, 0))) as T;
  if (!isMap(value) || shape.kind !== 'map') return value;
  const known = Object.entries(value).filter(([key]) => shape.others ?? shape.fields.has(key));
  return Object.fromEntries(
    known.map(([key, field]) => [key, withoutUnknownFields(field, childShape(shape, key))]),
  ) as T;
}
