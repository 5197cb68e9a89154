import { child, equal, isMap, type Json } from '../json';
import type { KubeObject } from '../object';

/** An object of a base, and the versions of it, under the same name, that the overlays on the base render. */
export interface BaseObject {
  manifest: KubeObject;
  live: KubeObject | undefined;
  inOverlays: readonly KubeObject[];
}

/**
 * Whether the cluster runs a base as it is. Where the overlays rename or move its objects, it is enough that most of them
 * exist. Where they keep the names, the live values tell, but only a user who points at the base is given both.
 */
export function isDeployedItself(
  objects: readonly BaseObject[],
  { isMostlyHeld, isAsked }: { isMostlyHeld: boolean; isAsked: boolean },
): boolean {
  if (!isMostlyHeld) {
    const own = objects.filter(({ inOverlays }) => inOverlays.length === 0);
    return own.length > 0 && own.filter(({ live }) => live).length * 2 >= own.length;
  }
  const sides = objects.flatMap(({ manifest, live, inOverlays }) =>
    live ? inOverlays.flatMap((version) => sidesTaken(live, manifest, version)) : [],
  );
  return isAsked && sides.includes('first') && !sides.includes('second');
}

/** For each value in which two versions of an object differ, whose value is live. */
export function sidesTaken(
  live: Json | undefined,
  first: Json | undefined,
  second: Json | undefined,
): ('first' | 'second')[] {
  if (equal(first, second)) return [];
  const keys = [...new Set([first, second].flatMap(keysOf))];
  if (keys.length > 0)
    return keys.flatMap((key) => sidesTaken(child(live, key), child(first, key), child(second, key)));
  if (equal(live, second)) return ['second'];
  return equal(live, first) ? ['first'] : [];
}

function keysOf(value: Json | undefined): (string | number)[] {
  if (Array.isArray(value)) return [...value.keys()];
  return isMap(value) ? Object.keys(value) : [];
}
