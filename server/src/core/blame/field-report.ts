import { serverBookkeeping } from '../fields/bookkeeping';
import type { FieldSet } from '../fields/field-set';
import type { Manager } from '../fields/managers';
import { followPointer, partsOf, valueAt } from '../fields/navigate';
import { isItemKey, type Path } from '../fields/path';
import { isAtomic, type Shape } from '../fields/shape';
import { storedForm, storedManagers, storedPath } from '../fields/string-data';
import { dig, equal, type Json, type Pointer } from '../json';
import type { KubeObject } from '../object';
import { isShowable } from '../secrets';

/** A file's object beside its live counterpart. */
export interface Comparison {
  manifest: KubeObject;
  live: KubeObject;
  shape: Shape;
}

/** Who owns one position in a file. */
export interface FieldReport {
  path: Path;
  /** The position is inside an atomic value, and `path` is that of the whole. */
  insideAtomic: boolean;
  isLive: boolean;
  /** Whether it has separately owned parts. */
  isParent: boolean;
  /** For a parent, everybody who owns something beneath it. */
  shares: Share[];
  /** Set where the live value is not the file's. It has no `value` for a Secret. */
  difference?: { value?: Json };
  /** Managers whose paths are in another API version, and so may own it under another name. */
  inOtherVersions: Manager[];
}

export interface Share {
  manager: Manager;
  /** How many fields it owns here. */
  count: number;
  /** The tops of what it owns here and the file lacks. */
  beyondFile: Path[];
}

export function reportField({ manifest, live, shape }: Comparison, pointer: Pointer): FieldReport {
  const reach = followPointer(manifest, shape, pointer);
  const path = storedPath(manifest, reach.path);
  const written = valueAt(storedForm(manifest), shape, path);
  const liveValue = valueAt(live, shape, path);
  const isParent = !isAtomic(reach.shape, liveValue ?? reach.value);
  const managers = storedManagers(live);

  const shares = managers
    .filter(({ fields }) => fields.touches(path))
    .map((manager) => {
      const owned = manager.fields.at(path);
      return { manager, count: owned.leaves().length, beyondFile: missingFrom(written, reach.shape, owned, path) };
    });
  const differs = !isParent && liveValue !== undefined && !equal(liveValue, written);
  const inner = pointer.slice(reach.pointer.length);
  const differsHere = differs && !equal(dig(liveValue, ...inner), dig(written, ...inner));
  const canShow = isShowable(live, path) && isShowable(manifest, path);

  return {
    path,
    insideAtomic: !reach.complete,
    isLive: liveValue !== undefined,
    isParent,
    shares,
    difference: differsHere || (differs && inner.length === 0) ? { value: canShow ? liveValue : undefined } : undefined,
    inOtherVersions: managers.filter(
      ({ apiVersion, subresource, fields }) => apiVersion !== live.apiVersion && !subresource && !fields.touches(path),
    ),
  };
}

function missingFrom(written: Json | undefined, shape: Shape, owned: FieldSet, path: Path): Path[] {
  const parts = partsOf(written, shape);
  return [...owned.children].flatMap(([step, beneath]) => {
    const part = parts.get(step);
    const here = [...path, step];
    if (serverBookkeeping.has(here)) return [];
    if (part) return missingFrom(part.value, part.shape, beneath, here);
    if (isItemKey(here)) return [];
    return serverBookkeeping.touches(here) ? missingFrom(undefined, shape, beneath, here) : [here];
  });
}
