import type { Culprit, Rejection } from '../apply/outcome';
import { followPath, followPointer } from '../fields/navigate';
import { fieldPath } from '../fields/path';
import { childShape, traitsOf } from '../fields/shape';
import { dig, equal, isMap, type Json, type Pointer } from '../json';
import type { KubeObject } from '../object';
import { changedPlaces } from './changed-places';
import type { Violation, Write } from './validator';

/** A write, and the manifest that led to it. */
export interface Attempt extends Write {
  sent: KubeObject;
}

/** Of the places that break a rule together, the rejection goes to the one that the user has changed. */
export function rejectionOf({ at, places, message, cause }: Violation, attempt: Attempt): Rejection {
  const culprits = (places ?? [narrowed(at, attempt)]).map((place) => culpritAt(place, attempt));
  const withRole = (wanted: Culprit['role']): Culprit | undefined => culprits.find(({ role }) => role === wanted);
  const { path, pointer } = withRole('changed') ?? withRole('kept') ?? culpritAt(at, attempt);
  const isInsideAtomic = pointer !== undefined && pointer.length > path.length;
  return {
    message,
    culprits,
    ...(path.length > 0 && { path }),
    ...(isInsideAtomic && { pointer }),
    ...(cause && { cause }),
  };
}

/** A custom resource's rule often sits on `spec`. If only one thing beneath it changes, that is what broke it. */
function narrowed(at: Pointer, { object, live, shape }: Attempt): Pointer {
  const value = dig(object, ...at);
  if (!live || !traitsOf(shape).custom || !isMap(value) || at.length === 0) return at;
  const [only, ...others] = changedPlaces(dig(live, ...at), value, at.reduce(childShape, shape));
  return only && others.length === 0 ? [...at, ...only] : at;
}

function culpritAt(place: Pointer, { object, live, sent, shape }: Attempt): Culprit {
  const owned = followPointer(object, shape, place);
  const rest = place.slice(owned.pointer.length);
  /** The lists of another object can be in another order. */
  const pointerIn = (other: Json): Pointer | undefined => {
    const reach = followPath(other, shape, owned.path);
    const lacking = place.slice(reach.pointer.length);
    const lacksOnlyField = lacking.length === 1 && typeof lacking[0] === 'string';
    return reach.complete || lacksOnlyField ? [...reach.pointer, ...lacking] : undefined;
  };
  const [inSent, inLive] = [pointerIn(sent), live && pointerIn(live)];
  const [written, before] = [inSent && dig(sent, ...inSent), inLive && dig(live, ...inLive)];
  const isAsLive = equal(before, dig(object, ...place));

  // A path can go on to a field that is missing, but not into an atomic value.
  const names =
    owned.shape.kind === 'map' && !owned.shape.atomic ? rest.filter((step) => typeof step === 'string') : [];
  const isLeftover = written === undefined && before !== undefined && isAsLive;
  return {
    path: [...owned.path, ...fieldPath(...(names.length === rest.length ? names : []))],
    pointer: inSent,
    inLive,
    role: isLeftover ? 'leftover' : written === undefined ? 'unwritten' : isAsLive ? 'kept' : 'changed',
  };
}
