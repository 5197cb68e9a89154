import type { Address, Cluster, DryRunRequest } from '../cluster/cluster';
import { modelAdoption, withBookkeepingOf } from '../core/tools/adoption';
import { clientSideEntries } from '../core/tools/entries';
import type { Plan, ServerSideProcedure } from '../core/tools/plan';
import { allowingForRecreation, predict, unfinishedMigration, written } from '../core/tools/predict';
import { withoutInventions } from '../core/apply/noise';
import type { Outcome } from '../core/apply/outcome';
import { conflictsIn, presentable, rejectionsIn } from '../core/apply/refusal';
import { asFailure, Failure } from '../core/failure';
import { sameWriter } from '../core/fields/managers';
import type { Shape } from '../core/fields/shape';
import type { KubeObject } from '../core/object';
import { reworded } from '../core/validate/reworded';
import type { Validator } from '../core/validate/validator';

export interface Unconfirmed {
  unconfirmed: 'no-rights' | 'namespace-missing' | 'not-applicable';
}

type Reply = Outcome | Unconfirmed;

const accepted: Outcome = { basis: 'dry-run', conflicts: [], rejections: [], warnings: [], doubts: [] };

interface Trial {
  plan: Plan;
  live: KubeObject | undefined;
  shape: Shape;
  validators?: Promise<readonly Validator[]>;
  ask: (request: DryRunRequest) => Promise<Reply>;
}

/** Asks the API server, by dry run, what a plan will do. Rejects with a Failure where the server gives no verdict. */
export async function dryRunPlan(
  cluster: Cluster,
  address: Address,
  plan: Plan,
  live: KubeObject | undefined,
  shape: Shape,
  validators?: Trial['validators'],
): Promise<Reply> {
  const request = firstRequest(plan, address);
  if (!request || cluster.kind === 'snapshot') return { unconfirmed: 'not-applicable' };
  const allowed = await Promise.all(verbsFor(request, live).map((verb) => cluster.allows(verb, address)));
  if (allowed.includes(false)) return { unconfirmed: 'no-rights' };

  const { procedure } = plan;
  const ask = (each: DryRunRequest): Promise<Reply> =>
    dryRun(cluster, address, each, { plan, live, shape, validators });
  const reply =
    request.type === 'apply' && procedure.type === 'apply'
      ? await confirmApply(request, procedure, { plan, live, shape, ask })
      : await ask(request);
  return 'unconfirmed' in reply ? reply : allowingForRecreation(plan, live, reply);
}

function firstRequest({ procedure, sent, manager, force }: Plan, address: Address): DryRunRequest | undefined {
  if (procedure.type === 'none') return undefined;
  if (procedure.type !== 'apply') return { ...procedure, manager };
  return address.name ? { type: 'apply', body: sent, manager, force } : { type: 'create', body: sent, manager };
}

function verbsFor({ type }: DryRunRequest, live: KubeObject | undefined): ('patch' | 'create' | 'update')[] {
  if (type === 'create') return ['create'];
  if (type === 'replace') return ['update'];
  return live ? ['patch'] : ['patch', 'create'];
}

/** The server cannot be asked about an object whose managedFields are not yet rewritten, so the model plays that part. */
async function confirmApply(
  request: DryRunRequest & { type: 'apply' },
  procedure: ServerSideProcedure,
  trial: Trial,
): Promise<Reply> {
  const unforced = await trial.ask(request);
  if ('unconfirmed' in unforced) return unforced;
  const forced = unforced.conflicts.length > 0 ? await trial.ask({ ...request, force: true }) : unforced;

  const taken = procedure.takeover?.managers ?? [];
  const conflicts = unforced.conflicts.filter(({ owner }) => !taken.some((entry) => sameWriter(entry, owner)));
  if ('unconfirmed' in forced) return conflicts.length > 0 ? { ...unforced, conflicts } : forced;
  const reply = await confirmAdoption(forced, procedure, trial);
  return 'unconfirmed' in reply ? reply : { ...reply, conflicts };
}

async function confirmAdoption(
  applied: Outcome,
  { takeover, migrates }: ServerSideProcedure,
  trial: Trial,
): Promise<Reply> {
  const { plan, live, shape } = trial;
  const adoptsFirst = takeover !== undefined && takeover.managers.length > 0;
  const adoptsLater = migrates && clientSideEntries(applied.result).length > 0;
  // A refusal stands, unless the tool first takes over, and so removes, fields that the server may have objected to.
  const isFinal = applied.result ? !adoptsFirst && !adoptsLater : !adoptsFirst || takeover.rehearsed;
  if (!live || isFinal) return applied;

  const { modelled, patch, matters } = modelAdoption(plan, { type: 'apply', takeover, migrates }, live, shape);
  const { result } = modelled;
  if (!result || !patch) return matters && applied.result ? modelled : applied;
  const corrected = (outcome: Outcome): Outcome => ({
    ...outcome,
    result: outcome.result && withBookkeepingOf(result, outcome.result),
    caution: modelled.caution,
  });
  if (!matters) return corrected(applied);

  const pruned = await trial.ask({ type: 'merge-patch', body: patch, manager: plan.manager });
  if ('unconfirmed' in pruned) return pruned;
  return pruned.result || adoptsFirst ? corrected(pruned) : unfinishedMigration(plan, applied, pruned, shape);
}

async function dryRun(
  cluster: Cluster,
  address: Address,
  request: DryRunRequest,
  { plan, live, shape, validators }: Omit<Trial, 'ask'>,
): Promise<Reply> {
  const answer = await cluster.dryRun(address, request).catch(asFailure);
  if (answer instanceof Failure) {
    if (answer.reason === 'forbidden') return { unconfirmed: 'no-rights' };
    if (answer.reason !== 'server-error') throw answer;
    throw new Failure(answer.reason, presentable(answer.message, { sent: plan.sent, live }));
  }
  const { sent } = plan;
  const warnings = answer.warnings.map((warning) => presentable(warning, { sent, live }));
  const outcome: Outcome = { ...accepted, warnings };

  if ('object' in answer) return { ...outcome, result: withoutInventions(answer.object, sent, live) };

  const { refusal } = answer;
  if (refusal.code === 404 && refusal.kind === 'namespaces') return { unconfirmed: 'namespace-missing' };
  if (refusal.isUnsupported) return { unconfirmed: 'not-applicable' };
  const conflicts = conflictsIn(refusal, { sent, live, shape });
  if (conflicts.length > 0) return { ...outcome, conflicts };

  const merged = predict({ ...plan, recreates: false }, live, shape).result;
  const named = rejectionsIn(refusal, { sent, live, merged: merged ?? written(plan, live, shape), shape });
  const updated = request.type === 'create' ? undefined : live;
  const rejections = merged
    ? reworded(named, { object: merged, live: updated, sent, shape }, (await validators) ?? [])
    : named;
  const lacksAnother = rejections.some(({ cause }) => cause?.type === 'missing-object');
  if (refusal.code === 404 && !lacksAnother)
    throw new Failure(
      'not-found',
      `The dry run found nothing to change: ${presentable(refusal.message, { sent, live })}. Check again.`,
    );
  return { ...outcome, rejections };
}
