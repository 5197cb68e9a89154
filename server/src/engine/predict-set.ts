import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import { asFailure, Failure } from '../core/failure';
import { groupBy } from '../core/maps';
import { idOf } from '../core/object';
import type { Inputs } from '../core/revisions';
import { concealedText } from '../core/sets/concealed';
import type { Declared } from '../core/sets/declared';
import type { Rendered } from '../core/sets/rendered';
import type { Plan } from '../core/tools/plan';
import type { NamedChoice } from '../core/tools/tool';
import { kubectlArguments } from '../workspace/apply-set';
import type { Eagerness } from './dry-runs';
import type { LoadedSet } from './load-set';
import { unmarkedId } from './match';
import type { Member } from './members';
import type { ObservedSet } from './observe-set';
import type { Peers } from './peers';
import { placeFinding, placeProblem, placeRemoval, withoutSilenced } from './placement';
import type { Circumstances } from './predict-object';
import { removalsFrom, withinFocus } from './removals';
import {
  liveOf,
  type ObjectResult,
  type PlacedFinding,
  type Removal,
  type SetResult,
  uncheckedResult,
} from './results';
import { type Rivalry, rivalriesOver } from './rivals';
import type { Services } from './services';

/** What the sets that are checked together share. */
export interface Occasion {
  declared: Declared;
  peers: Peers;
  eagerness: Eagerness;
  inputs: Inputs;
  /** Set where only the removals that the files in focus account for are wanted. */
  isNarrow?: boolean;
  signal?: AbortSignal;
  onPredicted?: () => void;
}

/** Objects are predicted this many at a time, so that a large set leaves room for other requests. */
const mostAtOnce = 50;
const mostConsulted = 8;

/** What applying a set will do to each object in focus, and to those that have left it. */
export async function predictSet(observed: ObservedSet, occasion: Occasion, services: Services): Promise<SetResult> {
  const { peers, inputs } = occasion;
  const match = peers.matchOf(observed);
  const rivalries = observed.inFocus.map((member) => rivalriesOver(member, observed, match, peers, services.workspace));
  const [objects, left] = await Promise.all([
    predictObjects(observed, occasion, services, rivalries).then((all) =>
      withPurpose(all, observed, occasion, services),
    ),
    removalsFrom(observed, match, peers, services, inputs),
  ]);
  const { problems, ...rest } = occasion.isNarrow ? withinFocus(left, observed) : left;
  const removals = await traceFindings(observed.rendered, objects, rest.removals, occasion);
  const notes = [...(observed.notes ?? []), ...rest.notes].map((note) =>
    concealedText(note, observed.rendered.secrets ?? []),
  );

  const hasInventory = observed.inventories.size > 0;
  const setOf: SetResult['setOf'] = (result) => match.setOf(liveOf(result)?.object);
  const onObjects = objects.flatMap((result, index) =>
    result.findings.map((finding): PlacedFinding => {
      const others =
        finding.code === 'claimed-twice' ? rivalries[index]?.flatMap(({ location }) => location ?? []) : [];
      return { ...placeFinding(finding, result, others), set: setOf(result) };
    }),
  );
  const all = [
    ...[...observed.problems, ...problems].map((problem) => ({ ...placeProblem(problem), set: match.id })),
    ...onObjects,
    ...removals.flatMap(placeRemoval),
  ];
  return { ...(await labelled(all, observed, services, inputs)), objects, removals, hasInventory, notes, setOf };
}

/** Git is asked only about a set in which a field is about to be deleted. */
async function withPurpose(
  objects: ObjectResult[],
  observed: ObservedSet,
  { eagerness, inputs }: Occasion,
  services: Services,
): Promise<ObjectResult[]> {
  const { since, isTrusted } = services.policy;
  const deletesField = objects.some(({ findings }) => findings.some(({ code }) => code === 'field-deleted'));
  if (!since || !isTrusted || !deletesField || eagerness === 'never' || !path.isAbsolute(observed.set.path))
    return objects;
  return (await import('./since/intended')).withIntendedRemovals(objects, observed, since, services, inputs);
}

/** Completes the source map as far as the findings need it, and places the removals by it. A keystroke waits for no render. */
async function traceFindings(
  rendered: Rendered,
  objects: readonly ObjectResult[],
  removals: readonly Removal[],
  { eagerness, inputs }: Occasion,
): Promise<readonly Removal[]> {
  const { tracing } = rendered;
  if (!tracing || eagerness === 'never') return removals;
  const fields = objects.flatMap((result) =>
    result.state === 'unchecked' ? [] : result.findings.map(({ pointer }) => ({ rendered: result.rendered, pointer })),
  );
  const wanted = { fields, hasRemovals: removals.length > 0 };
  if (eagerness === 'ask') await tracing.trace(wanted, 'now');
  else tracing.trace(wanted, 'later').catch(() => undefined);
  inputs.add(tracing.revision);
  return removals.map((removal) => ({
    ...removal,
    location: rendered.omissionOf?.(idOf(removal.live), undefined) ?? removal.location,
  }));
}

export async function predictObjects(
  observed: ObservedSet,
  occasion: Omit<Occasion, 'peers'>,
  { policy }: Services,
  rivalries: readonly Rivalry[][] = [],
): Promise<ObjectResult[]> {
  const { set, settings, cluster, inFocus } = observed;
  const { declared, eagerness, inputs, signal, onPredicted } = occasion;
  const common: Circumstances = {
    ...settings,
    declared,
    declaredSet: set.id,
    record: observed.record,
    secrets: observed.rendered.secrets,
    inputs,
    eagerness: policy.allowsDryRuns ? eagerness : 'never',
    isTyping: eagerness === 'recall',
  };
  const usual = await usualChoice(observed, common);
  const predict = async (member: Member, index: number): Promise<ObjectResult> => {
    if (index >= mostAtOnce) await nextTurn();
    signal?.throwIfAborted();
    const rivals = rivalries[index]?.length ? rivalries[index].map(({ rival }) => rival) : undefined;
    const source = kubectlArguments(set, member.rendered.file);
    const result = await cluster.predictor.predict(member, { ...common, usual, rivals, source });
    onPredicted?.();
    return result;
  };
  const limit = pLimit(mostAtOnce);
  return Promise.all(inFocus.map((member, index) => limit(predict, member, index)));
}

/** The result for a set that has no object, or no cluster to be checked in. */
export async function uncheckedSet(loaded: LoadedSet, services: Services, inputs: Inputs): Promise<SetResult> {
  const { inFocus, problems, link } = loaded;
  const failure = link?.cluster;
  if (failure) inputs.add(services.refreshes.routine);
  const objects =
    failure instanceof Failure
      ? inFocus.map((rendered) => uncheckedResult({ rendered, manifest: rendered.object }, failure))
      : [];
  const id = unmarkedId(loaded);
  const all = [
    ...problems.map(placeProblem),
    ...objects.flatMap((result) => result.findings.map((finding) => placeFinding(finding, result))),
  ].map((finding) => ({ ...finding, set: id }));
  return {
    ...(await labelled(all, loaded, services, inputs)),
    objects,
    removals: [],
    notes: loaded.notes ?? [],
    setOf: () => id,
  };
}

async function labelled(all: PlacedFinding[], set: LoadedSet | ObservedSet, services: Services, inputs: Inputs) {
  const shown = await withoutSilenced(all, set, services, inputs);
  const { secrets = [] } = set.rendered;
  // A name can hold a variable, and messages quote names.
  const findings = shown.map((finding) => ({
    ...finding,
    ...(set.declaration && {
      message: concealedText(finding.message, secrets),
      fixes: finding.fixes?.filter((fix) => !secrets.some((secret) => fix.command?.includes(secret))),
    }),
    from: set.label,
  }));
  return { ...set.label, origin: set.link?.origin, findings, silenced: all.length - shown.length };
}

/** How most of a set's existing objects are applied, which is how a new one will be. */
async function usualChoice(
  { cluster, inFocus, live }: ObservedSet,
  common: Circumstances,
): Promise<NamedChoice | undefined> {
  if (common.choice.applier !== 'auto' || inFocus.every((member) => live.has(member))) return undefined;
  const consulted = [...live.keys()].slice(0, mostConsulted);
  const plans = await Promise.all(consulted.map((member) => cluster.predictor.planOf(member, common).catch(asFailure)));
  const known = plans.filter((plan): plan is Plan => !(plan instanceof Failure) && Boolean(plan?.own.length));
  const groups = [...groupBy(known, ({ applier, manager }) => `${applier} ${manager}`).values()];
  const [plan] = groups.sort((a, b) => b.length - a.length)[0] ?? [];
  return plan && { applier: plan.applier, fieldManager: plan.manager };
}
