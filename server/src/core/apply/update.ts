import type { Manager, Writer } from '../fields/managers';
import { canonicalJson } from '../fields/path';
import { type Shape, traitsOf } from '../fields/shape';
import { dig, equal, listAt, mapAt } from '../json';
import type { KubeObject } from '../object';
import { hiddenValues, unknownDefaults } from './doubts';
import { localOutcome, withinDepth } from './local-outcome';
import { defeatsConversion, findFaults } from './malformed';
import type { Outcome } from './outcome';
import { changesBetween, currentManagers, recordUpdate, withManagers, withoutManagers, writable } from './ownership';
import { failedPreconditions } from './preconditions';
import { findMissing } from './required';
import { respelled } from './respelled';
import { withServerValues } from './server-values';
import { decode } from './settle';
import { emptyObject } from './zero-values';

export interface UpdateRequest {
  live: KubeObject | undefined;
  /** The whole object to be. Its managedFields, if it has any, replace the live ones. */
  next: KubeObject;
  shape: Shape;
  manager: string;
}

/** Any write but an apply: a create, a replace, or the result of a patch. Field validation is strict, as in kubectl. */
export function update(request: UpdateRequest): Outcome {
  return withinDepth(() => write(request));
}

function write(request: UpdateRequest): Outcome {
  const { shape, manager } = request;
  const live = request.live && withoutManagers(request.live);
  const next = withoutManagers(request.next);
  const { unreadable, invalid } = findFaults(next, shape, live, 'Update');
  if (unreadable.length + invalid.length > 0) return localOutcome({ rejections: [...unreadable, ...invalid] });

  const decoded = withDistinctOwners(decode(next, shape, live));
  const changes = changesBetween(live ?? emptyObject(shape), decoded, shape);
  if (live && !traitsOf(shape).custom)
    changes.modified = changes.modified.union(writable(respelled(next, decoded, shape), shape));
  const managers = startingManagers(request);
  const writer: Writer = { name: manager, operation: 'Update', apiVersion: next.apiVersion };
  // An existing object with no managers is not tracked until its first apply. One that cannot be converted loses them.
  const isTracked =
    !live || (managers.length > 0 && ![live, decoded].some((object) => defeatsConversion(object, shape, managers)));
  const settled = withServerValues(decoded, shape, live);
  return localOutcome({
    rejections: [...(live ? failedPreconditions(next, live) : []), ...findMissing(settled, shape, live)],
    result: withManagers(settled, isTracked ? recordUpdate(managers, writer, changes) : []),
    doubts: [...unknownDefaults(live, shape, changes), ...hiddenValues(live, managers, changes)],
  });
}

/** The server drops an owner reference that repeats another exactly. */
function withDistinctOwners(object: KubeObject): KubeObject {
  const references = listAt(object, 'metadata', 'ownerReferences');
  const ownerReferences = [...new Map(references.map((reference) => [canonicalJson(reference), reference])).values()];
  if (ownerReferences.length === references.length) return object;
  return { ...object, metadata: { ...mapAt(object, 'metadata'), ownerReferences } } as KubeObject;
}

function startingManagers({ live, next, shape }: UpdateRequest): readonly Manager[] {
  const given = dig(next, 'metadata', 'managedFields');
  if (equal(given, []) || equal(given, [{}])) return [];
  const managers = currentManagers(next, shape);
  return managers.length > 0 ? managers : currentManagers(live, shape);
}
