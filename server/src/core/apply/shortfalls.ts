import { itemStep } from '../fields/navigate';
import { childShape, type Shape, traitsOf } from '../fields/shape';
import { child, equal, isEmpty, isMap, type Json, type JsonObject, type Pointer, stringAt } from '../json';
import { groupBy } from '../maps';
import type { KubeObject } from '../object';
import { haveSameMeaning } from './same-meaning';
import { settle } from './settle';
import { isUnset } from './zero-values';

/** A value that a manifest sets, and that an object does not have. */
export interface Shortfall {
  /** In the manifest. A missing map or list item is one shortfall, at its top. */
  pointer: Pointer;
  written: Json;
  /** What the object has there instead. */
  found?: Json;
  /** Set where the schema has no such field. */
  isUnknown?: boolean;
}

/** One position in the manifest, with what corresponds to it. */
interface Position extends Shortfall {
  shape: Shape;
  /** The written value as the server would store it. */
  normal?: Json;
}

interface Rules {
  isBuiltIn: boolean;
  isExempt: (position: Shortfall) => boolean;
}

/** Whatever else the object holds is no shortfall. Nor is the order of a list, or a value in the server's normal form. */
export function shortfallsOf(
  manifest: KubeObject,
  object: KubeObject,
  shape: Shape,
  isExempt: Rules['isExempt'],
): Shortfall[] {
  // Settling is most of the cost, and as a rule all has arrived as it was written.
  if (isContainedIn(manifest, object)) return [];
  const root = { pointer: [], shape, written: manifest, normal: settle(manifest, shape), found: object };
  return visit(root, { isBuiltIn: !traitsOf(shape).custom, isExempt });
}

function isContainedIn(written: Json, found: Json | undefined): boolean {
  if (Array.isArray(written))
    return Array.isArray(found) && written.every((item, index) => isContainedIn(item, found[index]));
  if (!isMap(written)) return written === found;
  return isMap(found) && Object.entries(written).every(([key, value]) => isContainedIn(value, child(found, key)));
}

function visit(here: Position, rules: Rules): Shortfall[] {
  const { pointer, shape, written, normal, found, isUnknown } = here;
  if (isEmpty(written) || equal(written, found) || rules.isExempt(here)) return [];
  const whole = [{ pointer, written, found, isUnknown }];
  if (isUnknown && found === undefined) return whole;
  // The server leaves out a known field that does not apply, such as a traffic policy where there is no traffic.
  if (normal === undefined && found === undefined) return [];

  if (typeof written !== 'object') {
    const isOmittedZero = !written && isEmpty(found);
    const isThere = [written, normal ?? written].some((spelling) => haveSameMeaning(spelling, found, shape));
    return isOmittedZero || isThere ? [] : whole;
  }
  const beneath = isMap(written) ? inMap(here, written, rules) : inList(here, written ?? [], rules);
  const isMissingWhole = found === undefined && isMap(written) && beneath.length > 1;
  return isMissingWhole ? whole : beneath;
}

function inMap({ pointer, shape, normal, found }: Position, map: JsonObject, rules: Rules): Shortfall[] {
  return Object.entries(map).flatMap(([key, written]) => {
    // `nodePort: 0` and `clusterIP: ""` ask the server to choose. `false` asks for false.
    if (rules.isBuiltIn && shape.kind === 'map' && written !== false && isUnset(shape, key, written)) return [];
    const position = {
      pointer: [...pointer, key],
      shape: childShape(shape, key),
      written,
      normal: child(normal, key),
      found: child(found, key),
      isUnknown: shape.kind === 'map' && !shape.fields.has(key) && (!shape.others || shape.dropsOthers),
    };
    return visit(position, rules);
  });
}

function inList({ pointer, shape, normal, found }: Position, list: Json[], rules: Rules): Shortfall[] {
  const items = Array.isArray(found) ? found : [];
  const keyOf = (item: Json): string | undefined =>
    shape.kind === 'list' && shape.merge === 'keyed' ? itemStep(shape, item) : stringAt(item, 'name');
  const itemsByKey = groupBy(items, keyOf);

  return list.flatMap((written, index) => {
    const position = {
      pointer: [...pointer, index],
      shape: childShape(shape, index),
      written,
      normal: child(normal, index),
    };
    if (equal(written, items[index]) || written === null || rules.isExempt(position)) return [];
    const key = keyOf(position.normal ?? written);
    const candidates = itemsByKey.get(key) ?? [];
    const against = (item: Json): Shortfall[] => visit({ ...position, found: item }, rules);
    if (candidates.some((item) => against(item).length === 0)) return [];
    // An item without a key is known only by its place, which holds while the lists are equally long.
    const twin = key === undefined ? (items.length === list.length ? items[index] : undefined) : candidates.at(-1);
    return twin === undefined ? [{ pointer: position.pointer, written }] : against(twin);
  });
}
