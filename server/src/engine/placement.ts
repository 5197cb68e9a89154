import type { Failure, FailureReason } from '../core/failure';
import { type Finding, finding } from '../core/findings/registry';
import { isSilenced, mentionsSilence } from '../core/manifest/silence';
import { entryOf } from '../core/maps';
import { idOf } from '../core/object';
import type { Inputs } from '../core/revisions';
import type { Location, Problem } from '../core/sets/rendered';

import { failureOf, type ObjectResult, type PlacedFinding, type Removal } from './results';
import { pathRuling, type Scope } from './scope';
import type { Services } from './services';

/** A rule that accepts some unchecked file must not make a run without a cluster look clean. */
const outages = new Set<FailureReason | undefined>([
  'kubeconfig',
  'credentials',
  'unreachable',
  'unauthorized',
  'server-error',
  'snapshot',
]);

export function isOutage(failure: Failure | undefined): boolean {
  return outages.has(failure?.reason);
}

export function placeProblem(problem: Problem): PlacedFinding {
  const { message, isRefusal, isOutage: isFromOutage } = problem;
  const remark = finding(isRefusal ? 'rejected' : 'unchecked', { message, pointer: [] });
  return { ...remark, ...placeOf(problem), related: [], isOutage: isFromOutage };
}

/** From a field to the line that the user can change. `others` are further places that have a say. */
export function placeFinding(found: Finding, result: ObjectResult, others: readonly Location[] = []): PlacedFinding {
  const { rendered, manifest } = result;
  const location = rendered.locate(found.pointer);
  const related = [...others, ...(found.path || location.value ? (rendered.relatedTo?.(found.pointer) ?? []) : [])];
  return {
    ...found,
    ...placeOf(location),
    related,
    object: idOf(manifest),
    result,
    isOutage: isOutage(failureOf(result)),
  };
}

export function placeRemoval({ findings, live, set, location }: Removal): PlacedFinding[] {
  return findings.map((each) => ({ ...each, ...placeOf(location), related: [], object: idOf(live), set }));
}

/** A templated field has several lines that feed it. Its finding goes to the one in the file that the user has open. */
export function placeIn(file: string, placed: PlacedFinding): PlacedFinding {
  const here =
    placed.result?.rendered.isTemplated && placed.file !== file && placed.related.find((each) => each.file === file);
  if (!here) return placed;
  const { text, anchor } = placed;
  const related = [{ file: placed.file, text, anchor }, ...placed.related.filter((each) => each !== here)];
  return { ...placed, ...placeOf(here), related };
}

function placeOf(location: Location): Pick<PlacedFinding, 'file' | 'text' | 'anchor' | 'inValues'> {
  const { file, text, anchor, value } = location;
  return { file, text, anchor, inValues: value && location };
}

/** Leaves out what a comment or the project's configuration turns off. */
export async function withoutSilenced(
  findings: readonly PlacedFinding[],
  scope: Scope,
  { workspace }: Services,
  inputs: Inputs,
): Promise<PlacedFinding[]> {
  const commented = new Map<string, boolean>();
  const hasComment = (code: string, { text, anchor }: Pick<Location, 'text' | 'anchor'>): boolean =>
    entryOf(commented, text, () => mentionsSilence(text)) && isSilenced(text, anchor, code);
  const shown: PlacedFinding[] = [];
  for (const each of findings) {
    const { code, related } = each;
    const { disable } = await workspace.rulesFor(pathRuling(scope, each.file), inputs);
    const isOff = disable.includes(code) || [each, ...related].some((place) => hasComment(code, place));
    if (!isOff || (code === 'unchecked' && each.isOutage)) shown.push(each);
  }
  return shown;
}
