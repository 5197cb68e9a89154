import { lastApplied } from '../../apply/client-side';
import { childShape } from '../../fields/shape';
import { dig, equal, type Pointer } from '../../json';
import { groupKindOf, type KubeObject } from '../../object';
import { changedPlaces } from '../changed-places';
import type { Write } from '../validator';
import { immutableFields } from './immutable';
import type { Breach } from './rule';

const tables = new Map(Object.entries(immutableFields));

/** One breach for each field that an update changes and may not. It lies at the first change beneath the field. */
export function forbiddenChanges({ object, live, shape }: Write): Breach[] {
  if (!live) return [];
  return Object.entries(tables.get(groupKindOf(object)) ?? {}).flatMap(([path, rule]): Breach[] => {
    const field = path.split('.');
    const changes = changedPlaces(dig(live, ...field), dig(object, ...field), field.reduce(childShape, shape))
      .map((at) => ({ at, live, object }))
      .filter((change) => !rule.except?.(change));
    const places = changes.map(({ at }) => [...field, ...at]);
    const [at] = places;
    if (!at) return [];
    const message = `${path} ${rule.limit ?? `cannot change once the ${object.kind} exists`}`;
    const isEasing = rule.isEasing && changes.every(rule.isEasing);
    return [
      {
        at,
        message,
        places,
        cause: { type: 'immutable' },
        versions: isEasing ? { until: 34 } : rule.versions,
        isUpToWebhook: places.every((place) => wasRewritten(place, object, live)),
      },
    ];
  });
}

/** Whether the live value looks like a mutating webhook's version of this one, which the webhook would make again. */
function wasRewritten(place: Pointer, object: KubeObject, live: KubeObject): boolean {
  const [value, stored] = [dig(object, ...place), dig(live, ...place)];
  if (value === undefined || stored === undefined) return false;
  // The same was applied before, and nobody can have changed it since.
  if (equal(value, dig(lastApplied(live), ...place))) return true;
  // A registry mirror, or a tag that is pinned to its digest.
  const isImage = place.at(-1) === 'image' && typeof value === 'string' && typeof stored === 'string';
  return isImage && (stored.endsWith(`/${value}`) || stored.startsWith(`${value}@`));
}
