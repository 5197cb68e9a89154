import { applyPatch, type Patch } from '../apply/client-side';
import { mergePatchBetween } from '../apply/merge-patch';
import { decode } from '../apply/settle';
import { counterpart } from '../fields/navigate';
import { childShape, type Shape } from '../fields/shape';
import { child, isMap, type Json } from '../json';
import type { KubeObject } from '../object';
import { listOf } from '../text/phrases';
import type { PlanInput } from './tool';

/** For a tool that lets a misspelt field pass: the manifest as the server keeps it, and a note on what is lost. */
export function withoutUnknownFields({ manifest, live, shape }: Pick<PlanInput, 'manifest' | 'live' | 'shape'>): {
  manifest: KubeObject;
  notes: string[];
} {
  const unknown = new Set<string>();
  const visit = (value: Json, here: Shape, stored: Json | undefined): Json => {
    if (Array.isArray(value))
      return value.map((item, index) => visit(item, childShape(here, index), counterpart(stored, here, index, item)));
    if (!isMap(value) || here.kind !== 'map') return value;
    const kept = Object.entries(value).flatMap(([key, field]): [string, Json][] => {
      // A bundled schema can be older than the cluster. A field that the live object has is known to its server.
      if (here.others || here.fields.has(key) || child(stored, key) !== undefined)
        return [[key, visit(field, childShape(here, key), child(stored, key))]];
      unknown.add(key);
      return [];
    });
    return Object.fromEntries(kept);
  };
  const known = visit(manifest, shape, live) as KubeObject;
  if (unknown.size === 0) return { manifest, notes: [] };
  return { manifest: known, notes: [`Unknown fields are dropped rather than refused: ${listOf([...unknown], 5)}.`] };
}

/**
 * Where a patch restores a list item, the directives inside it are left in the object as unknown fields. A dry run is
 * always strict about those, so it gets a patch with the same effect and none of them.
 */
export function withoutStrayDirectives(patch: Patch, live: KubeObject, shape: Shape): Patch {
  const patched = applyPatch(live, patch, shape);
  const { manifest: known } = withoutUnknownFields({ manifest: patched, live, shape });
  if (known === patched) return patch;
  // The item can hold nulls too, which a merge patch would drop and decoding makes zero.
  return { type: 'merge-patch', body: mergePatchBetween(live, decode(known, shape, live)) };
}
