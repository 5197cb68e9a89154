import { applyPatch } from '../apply/client-side';
import { localOutcome, withinDepth } from '../apply/local-outcome';
import { namesItsField, type Outcome, type Rejection } from '../apply/outcome';
import { applyServerSide } from '../apply/server-side';
import { update } from '../apply/update';
import { ownersOf, sameWriter } from '../fields/managers';
import { formatPath } from '../fields/path';
import type { Shape } from '../fields/shape';
import { isEmpty } from '../json';
import { annotationOf, type KubeObject, lastAppliedAnnotation } from '../object';
import { validated } from '../validate';
import type { Validator } from '../validate/validator';
import { adopt, clientSideEntries, lastAppliedPath, mainEntries } from './entries';
import { annotationKeeper, serverSideManager } from './kubectl/managers';
import { withoutMarks } from './marks';
import type { Plan, ServerSideProcedure, Takeover } from './plan';

/** Plays all of a tool's requests on the local model. */
export function predict(
  plan: Plan,
  live: KubeObject | undefined,
  shape: Shape,
  validators: readonly Validator[] = [],
): Outcome {
  const outcome = withinDepth(() => play(plan, live, shape, validators));
  return allowingForRecreation(plan, live, outcome);
}

function play(plan: Plan, live: KubeObject | undefined, shape: Shape, validators: readonly Validator[]): Outcome {
  const { procedure, manager } = plan;
  if (procedure.type === 'apply') return playApply(plan, procedure, live, shape, validators);
  if (procedure.type === 'none') return localOutcome({ rejections: procedure.rejections, result: live ?? plan.sent });
  if (isEmpty(procedure.body)) return localOutcome({ result: live });
  const request = {
    live: procedure.type === 'create' ? undefined : live,
    next: written(plan, live, shape),
    shape,
    manager,
  };
  return validated(update(request), { ...request, sent: plan.sent }, validators);
}

/** The object that an ordinary write puts before the server. */
export function written({ procedure, sent }: Plan, live: KubeObject | undefined, shape: Shape): KubeObject {
  if (procedure.type === 'create' || procedure.type === 'replace') return procedure.body;
  const isPatch = procedure.type === 'merge-patch' || procedure.type === 'strategic-merge-patch';
  return live && isPatch ? applyPatch(live, procedure, shape) : sent;
}

export function playApply(
  plan: Plan,
  procedure: ServerSideProcedure,
  live: KubeObject | undefined,
  shape: Shape,
  validators: readonly Validator[] = [],
): Outcome {
  const { sent, manager, force } = plan;
  const { takeover } = procedure;
  const apply = (to: KubeObject | undefined): Outcome => {
    const request = { live: to, sent, shape, manager, force };
    return validated(applyServerSide(request), request, validators);
  };

  const rehearsal = takeover?.rehearsed && takeover.managers.length > 0 ? apply(live) : undefined;
  if (rehearsal && !rehearsal.result) return rehearsal;
  const first = apply(live && takeover ? takeOver(live, takeover, manager, shape) : live);
  if (!procedure.migrates || !first.result || clientSideEntries(first.result).length === 0) return first;

  const second = apply(migrate(first.result, manager, shape));
  const conflictsAnew = first.conflicts.length === 0 && second.conflicts.length > 0;
  if (!second.result || conflictsAnew) return unfinishedMigration(plan, first, second, shape);
  return { ...first, result: second.result, doubts: [...first.doubts, ...second.doubts] };
}

function takeOver(live: KubeObject, { managers, removes }: Takeover, manager: string, shape: Shape): KubeObject {
  const next = withoutMarks(live, removes);
  const cleaned = next === live ? live : (update({ live, next, shape, manager }).result ?? next);
  const adopted = mainEntries(cleaned).filter((entry) => managers.some((each) => sameWriter(each, entry)));
  return adopted.length > 0 ? adopt(cleaned, adopted, manager) : cleaned;
}

function migrate(object: KubeObject, manager: string, shape: Shape): KubeObject {
  const kept = keepAnnotation(object, manager, shape);
  return adopt(kept, clientSideEntries(kept), manager);
}

/** Under its default name, kubectl parks the last-applied annotation with a manager of its own to keep it. */
function keepAnnotation(object: KubeObject, manager: string, shape: Shape): KubeObject {
  const value = annotationOf(object, lastAppliedAnnotation);
  const isApplied = ownersOf(object, lastAppliedPath).some(({ operation }) => operation === 'Apply');
  if (manager !== serverSideManager || value === undefined || isApplied) return object;
  const { apiVersion, kind, metadata } = object;
  const sent = {
    apiVersion,
    kind,
    metadata: { name: metadata.name ?? '', annotations: { [lastAppliedAnnotation]: value } },
  };
  return applyServerSide({ live: object, sent, shape, manager: annotationKeeper, force: false }).result ?? object;
}

/** When the apply that follows a migration is refused, kubectl only warns: the first one stands. */
export function unfinishedMigration({ tool, manager }: Plan, first: Outcome, second: Outcome, shape: Shape): Outcome {
  const caution = `${reasonsOf(second)}. So ${tool} will apply this but fail to remove the fields that it adopts, and its next apply will be refused.`;
  return {
    ...first,
    result: first.result && migrate(first.result, manager, shape),
    caution,
  };
}

/** A tool that is told to force its way past an invalid change deletes first, before it knows that creating will work. */
export function allowingForRecreation(plan: Plan, live: KubeObject | undefined, outcome: Outcome): Outcome {
  const recreated = (reason: string): Outcome => ({
    ...outcome,
    rejections: [],
    result: live,
    caution: `${reason}. So ${plan.tool} will delete this object and create it again.`,
    recreates: true,
  });
  if (live && plan.procedure.type === 'create') {
    const rejections = outcome.rejections.filter(outlastsDeletion);
    if (!plan.recreation) return { ...outcome, rejections, result: rejections.length > 0 ? undefined : live };
    const caution = `${plan.recreation}. So ${plan.tool} will delete this object. It fails to create the new one, and nothing puts it back.`;
    if (rejections.length > 0) return { ...outcome, rejections, result: live, caution, recreates: true };
  }
  // What the tool itself refuses afterwards stays refused.
  const refusals = plan.procedure.type === 'none' ? plan.procedure.rejections : [];
  if (live && plan.recreation) return { ...recreated(plan.recreation), rejections: refusals };
  const invalid = outcome.rejections.filter(isInvalid);
  if (!plan.recreates || !live || invalid.length === 0) return outcome;
  const isAboutLiveObject = invalid.some(({ cause }) => cause?.type === 'immutable') || invalid.every(hasLeftover);
  if (isAboutLiveObject) return recreated(reasonsOf(outcome));
  const end = plan.restores ? 'then puts the old one back under a new uid' : 'and nothing puts it back';
  const caution = `${plan.tool} is told to force, so it will delete this object. It fails to create the new one, ${end}.`;
  return { ...outcome, result: live, caution, recreates: true };
}

/** Whether the server answers 422. But for a policy's denial, it names a field there and only there. */
function isInvalid({ path, cause }: Rejection): boolean {
  if (cause?.type === 'policy') return cause.isInvalid;
  return cause ? cause.type === 'immutable' || cause.type === 'one-of' : path !== undefined;
}

function hasLeftover({ culprits = [] }: Rejection): boolean {
  return culprits.some(({ role }) => role === 'leftover');
}

/** A dry run of creating an object that still exists is also refused for the name and the ports which that holds. */
function outlastsDeletion({ path, pointer, cause, message }: Rejection): boolean {
  return (path ?? pointer ?? cause) !== undefined && !message.includes('already allocated');
}

function reasonsOf({ conflicts, rejections }: Outcome): string {
  const owned = conflicts.map(({ path, owner }) => ({ path, message: `owned by ${owner.name}` }));
  const reasons = [...owned, ...rejections].map((reason: Rejection) =>
    reason.path && !namesItsField(reason) ? `${formatPath(reason.path).slice(1)}: ${reason.message}` : reason.message,
  );
  return reasons.join('; ');
}
