import type { FailureReason } from '../core/failure';
import { type Finding, unchecked } from '../core/findings/registry';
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

export function placeProblem({ message, file, text, anchor }: Problem): PlacedFinding {
  return { ...unchecked(message), file, text, anchor, related: [] };
}

/** From a field to the line that the user can change. `others` are further places that have a say. */
export function placeFinding(finding: Finding, result: ObjectResult, others: readonly Location[] = []): PlacedFinding {
  const { rendered, manifest } = result;
  const { file, text, anchor } = rendered.locate(finding.pointer);
  const related = [...others, ...(finding.path ? (rendered.relatedTo?.(finding.pointer) ?? []) : [])];
  return { ...finding, file, text, anchor, related, object: idOf(manifest), result };
}

export function placeRemoval({ findings, live, set, location: { file, text, anchor } }: Removal): PlacedFinding[] {
  return findings.map((finding) => ({ ...finding, file, text, anchor, related: [], object: idOf(live), set }));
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
  for (const finding of findings) {
    const { code, result, related } = finding;
    const isOutage = code === 'unchecked' && result !== undefined && outages.has(failureOf(result)?.reason);
    const { disable } = await workspace.rulesFor(pathRuling(scope, finding.file), inputs);
    const isOff = disable.includes(code) || [finding, ...related].some((place) => hasComment(code, place));
    if (isOutage || !isOff) shown.push(finding);
  }
  return shown;
}
