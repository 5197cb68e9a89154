import { compare } from '../fields/compare';
import { FieldSet } from '../fields/field-set';
import { fieldsOf } from '../fields/fields-of';
import { type Manager, managersOf } from '../fields/managers';
import { fieldName, itemKeys, type Path } from '../fields/path';
import { annotationOf, type KubeObject, lastAppliedAnnotation } from '../object';
import { argoTraces, looksLikeArgo } from './argocd/plan';
import { fieldsOfAll, isHousekeeping, mainEntries } from './entries';
import { fluxManager, fluxTraces, kustomizationOf, looksLikeFlux } from './flux/plan';
import { helmTraces, looksLikeHelm, releaseOf } from './helm/plan';
import { clientSideManager, kubectlTraces } from './kubectl/plan';
import type { ApplierChoice, ApplierName } from './plan';
import type { NamedChoice, Situation, Trace } from './tool';

export interface Detection {
  choice: NamedChoice;
  reason: string;
  alternatives: ApplierChoice[];
}

/** A trace, and how many of the manifest's fields it accounts for. */
type Candidate = Trace & { covered: number; size: number };

const applierOfManager = new Map<string, ApplierName>([
  [clientSideManager, 'kubectl-client-side'],
  ['helm', 'helm-server-side'],
  ['helm-controller', 'helm-server-side'],
  ['argocd-controller', 'argocd-client-side'],
  [fluxManager, 'flux'],
]);

const kubectlEdit = /^kubectl-(?!(create|run|expose|autoscale|replace)$)/;
const controllerName = /controller|operator|injector|manager|scheduler|autoscaler|kubelet/i;

/** Works out from an object's history how this manifest gets applied. */
export function detectApplier(situation: Situation, { fieldManager, forceConflicts }: ApplierChoice): Detection {
  const traces = tracesOf(situation).filter(({ choice }) => !fieldManager || choice.fieldManager === fieldManager);
  const [best, ...rivals] = fieldManager ? traces : contenders(traces, situation);
  const found: Detection = best
    ? { choice: best.choice, reason: best.reason, alternatives: rivals.map(({ choice }) => choice) }
    : withoutHistory(situation, fieldManager);
  if (!forceConflicts) return found;

  // kubectl takes --force-conflicts only with --server-side.
  if (found.choice.applier !== 'kubectl-client-side') return { ...found, choice: { ...found.choice, forceConflicts } };
  const choice = { applier: 'kubectl-server-side', fieldManager, forceConflicts } as const;
  return { choice, reason: `${found.reason}, and only a server-side apply can force`, alternatives: [] };
}

/** A tool that marks its objects explains its own entries; the rest are kubectl's or a plain client's. */
function tracesOf(situation: Situation): Trace[] {
  const marked = [...fluxTraces(situation), ...argoTraces(situation), ...helmTraces(situation)];
  const names = new Set(marked.map(({ entry }) => entry.name));
  const plain = kubectlTraces(situation).filter(({ entry }) => !names.has(entry.name));
  return [...marked, ...plain].filter(({ entry }) => !isHousekeeping(entry));
}

/** Whoever may have created the object without applying it. A controller that came after an applier did not. */
function creatorsOf(live: KubeObject | undefined, traces: Trace[]): Manager[] {
  return mainEntries(live).filter(({ name, operation, time = '' }) => {
    if (operation !== 'Update' || kubectlEdit.test(name)) return false;
    if (traces.some(({ entry }) => entry.name === name)) return false;
    return !controllerName.test(name) || traces.every((trace) => time < timeOf(trace));
  });
}

/** The traces that could be this manifest's applier, likeliest first. Edits and scales leave none. */
function contenders(traces: Trace[], { manifest, live, shape, release }: Situation): Trace[] {
  // Next to whoever created the object, the owner of a field or two is no more than a hotfix.
  const creators = creatorsOf(live, traces);
  const hasNoRival = creators.length === 0 && traces.length < 2 && !traces[0]?.marks;
  if (hasNoRival && !release) return traces;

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
  // A chart is no hotfix, and is for Helm or for a tool that renders charts.
  const [best, ...rest] = all.filter(release ? ({ marks }) => marks : isPlausible).sort(byLikelihood);
  return best ? [best, ...rest.filter((rival) => isRival(rival, best))] : [];
}

function byLikelihood(a: Candidate, b: Candidate): number {
  if (a.marks && b.marks) return timeOf(b).localeCompare(timeOf(a));
  return Number(!a.marks) - Number(!b.marks) || b.covered - a.covered || b.size - a.size;
}

function isRival(rival: Candidate, best: Candidate): boolean {
  if (rival.choice.applier === best.choice.applier && rival.choice.fieldManager === best.choice.fieldManager)
    return false;
  // Argo CD or Flux taking over from Helm is a migration. Helm run after them may have been a one-off.
  if (rival.marks) return best.choice.applier.startsWith('helm');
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

function withoutHistory({ manifest, live, shape, release }: Situation, fieldManager: string | undefined): Detection {
  const picked = (applier: ApplierName, reason: string, alternatives: ApplierChoice[] = []): Detection => ({
    choice: { applier, fieldManager },
    reason,
    alternatives,
  });
  if (fieldManager)
    return picked(applierOfManager.get(fieldManager) ?? 'kubectl-server-side', `the manager is set to ${fieldManager}`);
  if (kustomizationOf(live)) return picked('flux', "it has Flux's labels");
  if (live && looksLikeArgo(live)) return picked('argocd-client-side', 'it has annotations for Argo CD');
  if (releaseOf(live)) return picked('helm-client-side', "it has a Helm release's annotations");
  if (release) return picked('helm-server-side', `it is rendered for the release ${release.name}`);
  if (annotationOf(live, lastAppliedAnnotation))
    return picked('kubectl-client-side', 'it has a last-applied annotation');

  if (looksLikeFlux(manifest)) return picked('flux', 'the manifest has instructions for Flux');
  if (looksLikeArgo(manifest)) return picked('argocd-client-side', 'the manifest has annotations for Argo CD');
  if (!live && looksLikeHelm(manifest)) return picked('helm-server-side', "it is new and has Helm's labels");
  if (!live) return picked('kubectl-server-side', 'it is new, and nothing in the manifest names a tool');

  // The two modes of kubectl differ only over values that somebody owns already.
  const contested = compare(live, manifest, shape).modified.intersection(fieldsOfAll(managersOf(live)));
  const alternatives: ApplierChoice[] = contested.isEmpty ? [] : [{ applier: 'kubectl-client-side' }];
  return picked('kubectl-server-side', 'no tool has applied it yet', alternatives);
}
