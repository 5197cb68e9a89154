import type { Manager, Writer } from '../fields/managers';
import type { Shape } from '../fields/shape';
import { dig, equal } from '../json';
import type { KubeObject } from '../object';
import { unknownDefaults } from './doubts';
import { localOutcome, withinDepth } from './local-outcome';
import { findFaults } from './malformed';
import type { Outcome } from './outcome';
import { changesBetween, currentManagers, recordUpdate, withManagers, withoutManagers } from './ownership';
import { failedPreconditions } from './preconditions';
import { findMissing } from './required';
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

  const decoded = decode(next, shape, live);
  const changes = changesBetween(live ?? emptyObject(shape), decoded, shape);
  const managers = startingManagers(request);
  const writer: Writer = { name: manager, operation: 'Update', apiVersion: next.apiVersion };
  // An existing object with no managers is not tracked until its first apply.
  const isTracked = !live || managers.length > 0;
  const settled = withServerValues(decoded, shape, live);
  return localOutcome({
    rejections: [...(live ? failedPreconditions(next, live) : []), ...findMissing(settled, shape, live)],
    result: withManagers(settled, isTracked ? recordUpdate(managers, writer, changes) : []),
    doubts: unknownDefaults(live, shape, changes),
  });
}

function startingManagers({ live, next, shape }: UpdateRequest): Manager[] {
  const given = dig(next, 'metadata', 'managedFields');
  if (equal(given, []) || equal(given, [{}])) return [];
  const managers = currentManagers(next, shape);
  return managers.length > 0 ? managers : currentManagers(live, shape);
}
