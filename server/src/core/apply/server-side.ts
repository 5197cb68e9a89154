import { fieldsOf } from '../fields/fields-of';
import { type Manager, sameWriter, type Writer } from '../fields/managers';
import { pathKey } from '../fields/path';
import { type Shape, traitsOf } from '../fields/shape';
import type { KubeObject } from '../object';
import { withSchemaDefaults } from './decode-custom';
import { hiddenValues, unknownConversions, unknownDefaults } from './doubts';
import { exemptFromConflicts, withLastApplied } from './kubectl-manager';
import { localOutcome, withinDepth } from './local-outcome';
import { defeatsConversion, findFaults } from './malformed';
import { merge } from './merge';
import type { Outcome } from './outcome';
import {
  beforeFirstApply,
  changesBetween,
  conflictsWith,
  currentManagers,
  dispossess,
  ownable,
  withManagers,
  withoutManagers,
  writable,
} from './ownership';
import { failedPreconditions, pastedManagedFields } from './preconditions';
import { prune } from './prune';
import { findMissing } from './required';
import { settle } from './settle';

export interface ApplyRequest {
  /** In the API version of `sent`. */
  live: KubeObject | undefined;
  sent: KubeObject;
  shape: Shape;
  manager: string;
  force: boolean;
}

/** One server-side apply request, as the API server handles it short of admission and validation. */
export function applyServerSide(request: ApplyRequest): Outcome {
  return withinDepth(() => apply(request));
}

function apply({ live: stored, sent, shape, manager, force }: ApplyRequest): Outcome {
  const live = stored && withoutManagers(stored);
  const pasted = pastedManagedFields(sent);
  const faults = findFaults(withoutManagers(sent), shape, live, 'Apply');
  if (pasted.length + faults.unreadable.length > 0)
    return localOutcome({ rejections: [...pasted, ...faults.unreadable, ...faults.invalid] });

  const recorded = currentManagers(stored, shape);
  if (live && defeatsConversion(live, shape, recorded)) {
    const message = 'the live object has duplicate list items, which the server cannot convert for all of its managers';
    return localOutcome({ rejections: [{ message }] });
  }
  const managers = live && recorded.length === 0 ? beforeFirstApply(live, shape) : recorded;
  const writer: Writer = { name: manager, operation: 'Apply', apiVersion: sent.apiVersion };
  const previous = managers.find((entry) => sameWriter(entry, writer));
  const others = managers.filter((entry) => !sameWriter(entry, writer));
  const applier: Manager = { ...writer, fields: writable(fieldsOf(sent, shape), shape) };

  // Conflicts are decided on the merged object as it stands, before any default or normal form.
  const merged = prune(merge(live, sent, shape), shape, { previous, applier, others }) as KubeObject;
  const changes = changesBetween(live ?? merged, merged, shape);
  let conflicts = force ? [] : conflictsWith(others, changes);
  if (live && manager === 'kubectl' && conflicts.length > 0) {
    const exempt = exemptFromConflicts(live, shape);
    conflicts = conflicts.filter(({ path }) => !exempt.has(path));
  }

  const hidden = hiddenValues(live, others, changes);
  conflicts = conflicts.filter((conflict) => !hidden.some(({ path = [] }) => pathKey(path) === pathKey(conflict.path)));

  const settled = settle(manager === 'kubectl' ? withLastApplied(merged, sent) : merged, shape, live);
  // A custom resource is validated with its nulls still in it.
  const validated = traitsOf(shape).custom ? (withSchemaDefaults(merged, shape) as KubeObject) : settled;
  const time = merged === live ? previous?.time : undefined;
  return localOutcome({
    conflicts,
    rejections: [...faults.invalid, ...failedPreconditions(sent, live), ...findMissing(validated, shape, live)],
    result: withManagers(settled, [
      ...dispossess(others, changes),
      { ...applier, time, fields: ownable(applier.fields) },
    ]),
    doubts: live && [
      ...unknownDefaults(live, shape, changes),
      ...hidden,
      ...unknownConversions(live, shape, others, previous, changes),
    ],
  });
}
