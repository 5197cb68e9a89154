import { mergePatchBetween } from '../apply/merge-patch';
import type { Outcome } from '../apply/outcome';
import { applyServerSide } from '../apply/server-side';
import { serverBookkeeping } from '../fields/bookkeeping';
import { changesBetween } from '../fields/changes';
import { FieldSet } from '../fields/field-set';
import { managersOf } from '../fields/managers';
import { partsOf, valueAt } from '../fields/navigate';
import type { Shape } from '../fields/shape';
import { storedForm } from '../fields/string-data';
import { equal, type Json, type JsonObject, mapAt, omit } from '../json';
import { annotationOf, type KubeObject, lastAppliedAnnotation } from '../object';
import { fieldsOfAll, lastAppliedPath } from './entries';
import { withoutMarks } from './marks';
import type { Plan, ServerSideProcedure } from './plan';
import { playApply } from './predict';

/** What a dry run of the apply cannot show, because it sees managedFields as they are before the tool rewrites them. */
export interface Adoption {
  /** The whole procedure. */
  modelled: Outcome;
  /** A merge patch that takes the live object to the real result, defaults left to the server. */
  patch?: JsonObject;
  /** Whether the result differs from that of the apply alone. */
  matters: boolean;
}

export function modelAdoption(plan: Plan, procedure: ServerSideProcedure, live: KubeObject, shape: Shape): Adoption {
  const alone = applyServerSide({ live, sent: plan.sent, shape, manager: plan.manager, force: true }).result;
  const modelled = playApply(plan, procedure, live, shape);
  if (!modelled.result) return { modelled, matters: alone !== undefined };

  // The same manifest was sent both times, so whatever differs was pruned, or is a default in its place.
  const changes = alone ? changesBetween(alone, modelled.result, shape, serverBookkeeping) : [];
  const sent = storedForm(plan.sent);
  const owned = fieldsOfAll(managersOf(modelled.result));
  // The server never prunes an empty list.
  const released = plan.previous
    .leaves()
    .filter((path) => !owned.touches(path) && !equal(valueAt(modelled.result, shape, path), []));
  const unsent = [...released, ...changes.map(({ path }) => path)].filter(
    (path) => valueAt(sent, shape, path) === undefined,
  );
  const pruned = without(modelled.result, shape, FieldSet.of(unsent));
  return { modelled, patch: mergePatchBetween(content(live), content(pruned)), matters: !alone || changes.length > 0 };
}

/** The server's object, with the owners and the last-applied annotation that the whole procedure leaves. */
export function withBookkeepingOf(modelled: KubeObject, object: KubeObject): KubeObject {
  const isAnnotated = annotationOf(modelled, lastAppliedAnnotation) !== undefined;
  const kept = isAnnotated ? object : withoutMarks(object, FieldSet.of([lastAppliedPath]));
  return { ...kept, metadata: { ...kept.metadata, managedFields: modelled.metadata.managedFields ?? [] } };
}

function content(object: Json): JsonObject {
  const metadata = omit(mapAt(object, 'metadata'), 'managedFields', 'resourceVersion', 'generation');
  return { ...omit(mapAt(object), 'status'), metadata };
}

function without(value: Json, shape: Shape, unwanted: FieldSet): Json {
  const parts = unwanted.isEmpty ? [] : [...partsOf(value, shape)];
  if (parts.length === 0) return value;
  const kept = parts
    .filter(([step]) => !unwanted.child(step).isMember)
    .map(([step, part]) => [part.key, without(part.value, part.shape, unwanted.child(step))] as const);
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}
