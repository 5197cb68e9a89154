import { FieldSet } from '../fields/field-set';
import { fieldsOf } from '../fields/fields-of';
import type { Manager } from '../fields/managers';
import { fieldName, itemKeys, type Path } from '../fields/path';
import type { KubeObject } from '../object';
import { isHousekeeping, mainEntries } from './entries';
import { fallbackApplier, fallbackFor } from './kubectl/fallback';
import { isManualEdit } from './kubectl/managers';
import type { ApplierChoice, ApplierName } from './plan';
import { applierOfManager, toolNamed, toolOf, tools } from './registry';
import type { Clue, Detection, PlanInput, Tool, Trace } from './tool';

/** A trace, and how many of the manifest's fields it accounts for. */
type Candidate = Trace & { covered: number; size: number };

const controllerName = /controller|operator|injector|manager|scheduler|autoscaler|kubelet/i;

/** Works out from an object's history how this manifest gets applied. */
export function detectApplier(input: PlanInput, { fieldManager, forceConflicts }: ApplierChoice): Detection {
  // A controller applies what its declaration says, whoever wrote to an object before.
  const isControlled = input.declaredSet !== undefined && toolNamed(input.declaredSet.tool).isController;
  const traces = (isControlled ? [] : tracesOf(input)).filter(
    ({ choice }) => !fieldManager || choice.fieldManager === fieldManager,
  );
  const [best, ...rivals] = fieldManager ? traces : contenders(traces, input);
  const found = best
    ? { choice: best.choice, reason: best.reason, alternatives: rivals.map(({ choice }) => choice) }
    : withoutHistory(input, fieldManager);
  if (!forceConflicts) return found;

  const standIn = toolOf(found.choice.applier).whenForced?.[found.choice.applier];
  if (!standIn) return { ...found, choice: { ...found.choice, forceConflicts } };
  const choice = { applier: standIn, fieldManager, forceConflicts };
  return { choice, reason: `${found.reason}, and only a server-side apply can force`, alternatives: [] };
}

/** A tool that marks its objects explains its own entries, so no other tool's trace may claim them. */
function tracesOf(input: PlanInput): Trace[] {
  const traces = tools.flatMap((tool) => tool.traces(input));
  const explained = new Set(traces.filter(({ marks }) => marks).map(({ entry }) => entry.name));
  return traces.filter(({ marks, entry }) => (marks ?? !explained.has(entry.name)) && !isHousekeeping(entry));
}

/** Whoever may have created the object without applying it. A controller that came after an applier did not. */
function creatorsOf(live: KubeObject | undefined, traces: Trace[]): Manager[] {
  return mainEntries(live).filter(({ name, operation, time = '' }) => {
    if (operation !== 'Update' || isManualEdit(name)) return false;
    if (traces.some(({ entry }) => entry.name === name)) return false;
    return !controllerName.test(name) || traces.every((trace) => time < timeOf(trace));
  });
}

/** The traces that could be this manifest's applier, likeliest first. Edits and scales leave none. */
function contenders(traces: Trace[], { manifest, live, shape, declaredSet }: PlanInput): Trace[] {
  // Next to whoever created the object, the owner of a field or two is no more than a hotfix.
  const creators = creatorsOf(live, traces);
  const hasNoRival = creators.length === 0 && traces.length < 2 && !traces[0]?.marks;
  if (hasNoRival && !declaredSet) return traces;

  const written = settings(fieldsOf(manifest, shape));
  const coveredBy = (fields: FieldSet): number => written.filter((path) => fields.touches(path)).length;
  const all = traces.map((trace): Candidate => {
    const fields = trace.fields.difference(trace.marks ?? FieldSet.empty);
    return { ...trace, covered: coveredBy(fields), size: settings(fields).length };
  });

  const most = Math.max(0, ...creators.map(({ fields }) => coveredBy(fields)), ...all.map(({ covered }) => covered));
  // A tool that marked the object is ruled out only by a small file with nothing of its own: the hotfix itself.
  const isPlausible = ({ marks, covered, size }: Candidate): boolean =>
    most === 0 || (marks ? covered > 0 || size <= 3 * written.length : covered * 2 > most);
  // A declared set is no hotfix. It is for its own tool, or for one that renders such sets and marks the objects.
  const fitsDeclaredSet = ({ marks, choice }: Candidate): boolean =>
    marks !== undefined || toolOf(choice.applier).name === declaredSet?.tool;
  const [best, ...rest] = all.filter(declaredSet ? fitsDeclaredSet : isPlausible).sort(byLikelihood);
  return best ? [best, ...rest.filter((rival) => isRival(rival, best))] : [];
}

function byLikelihood(a: Candidate, b: Candidate): number {
  if (a.marks && b.marks) return timeOf(b).localeCompare(timeOf(a));
  return Number(!a.marks) - Number(!b.marks) || b.covered - a.covered || b.size - a.size;
}

function isRival(rival: Candidate, best: Candidate): boolean {
  if (rival.choice.applier === best.choice.applier && rival.choice.fieldManager === best.choice.fieldManager)
    return false;
  // A controller that takes over is a migration. A command run after a controller may have been a one-off.
  if (rival.marks) return !toolOf(best.choice.applier).isController;
  if (best.marks) return rival.size > 1 && timeOf(rival) >= timeOf(best);
  return rival.size > 1 || best.size <= 1;
}

function timeOf({ entry }: Trace): string {
  return entry.time ?? '';
}

/** The fields that someone chose a value for: not those that only name the object or a list item. */
function settings(fields: FieldSet): Path[] {
  return fields.leaves().filter((path) => {
    const name = fieldName(path.at(-1)) ?? '';
    const parent = path.at(-2);
    if (parent === undefined) return name !== 'apiVersion' && name !== 'kind';
    if (path.length === 2 && parent === 'f:metadata') return name === 'finalizers';
    return !Object.hasOwn(itemKeys(parent) ?? {}, name);
  });
}

function withoutHistory(input: PlanInput, fieldManager: string | undefined): Required<Detection> {
  if (fieldManager) {
    const choice = { applier: applierOfManager(fieldManager) ?? fallbackApplier, fieldManager };
    return { choice, reason: `the manager is set to ${fieldManager}`, alternatives: [] };
  }
  const { live, usual, declaredSet } = input;
  if (!live && usual && (!declaredSet || declaredSet.tool === toolOf(usual.applier).name))
    return { choice: usual, reason: 'it is new, and that is how the rest of its set is applied', alternatives: [] };

  const clue = strongestClue(input);
  return clue ? { choice: { applier: clue.applier }, reason: clue.reason, alternatives: [] } : fallbackFor(input);
}

function strongestClue(input: PlanInput): Clue | undefined {
  const { live, declaredSet, records } = input;
  const declared = ({ name, setNoun }: Tool, applier: ApplierName | undefined): Clue | undefined =>
    applier && declaredSet?.tool === name
      ? { applier, reason: `it is rendered for the ${setNoun} ${declaredSet.name}` }
      : undefined;
  return [
    ...tools.map((tool) => declared(tool, tool.recordedApplier?.(records))),
    ...tools.map((tool) => (live && tool.clueInLive(live)) ?? declared(tool, tool.defaultApplier)),
    ...tools.map((tool) => tool.clueInManifest?.(input)),
  ].find(Boolean);
}
