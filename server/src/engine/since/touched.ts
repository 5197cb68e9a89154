import path from 'node:path';
import type { Inputs } from '../../core/revisions';
import { filesOf, helmStepOf, keyOf, overlayOf } from '../../workspace/apply-set';
import { foldersAbove, isAtOrBelow, isBelow, isManifestName } from '../../workspace/disk';
import { isChartsOwn } from '../../workspace/helm/chart';
import { declarationKey } from '../declared';
import { valuesUsesOf } from '../helm/files';
import type { Services } from '../services';
import { type Candidate, type Found, setsOf } from '../sets';

/** The same for a set before and after a change. */
export function candidateKey(candidate: Candidate): string {
  return declarationKey(candidate) ?? keyOf(candidate.set) + (candidate.obstacle?.file ?? '');
}

/** The sets of some paths, and those of them that read a changed file. Nothing is rendered to find out. */
export async function findTouched(
  paths: readonly string[],
  changed: ReadonlySet<string>,
  services: Services,
  inputs: Inputs,
): Promise<Found & { touched: Candidate[] }> {
  // A folder's check passes over values that fit no release, or several. An edit of them must not pass unseen.
  const named = await changedValuesFiles(paths, changed, services, inputs);
  const found = await setsOf([...named, ...paths], services, inputs);
  const verdicts = await Promise.all(found.candidates.map((each) => isTouched(each, found, changed, services, inputs)));
  const problems = found.problems.filter(({ file }) => !named.includes(file));
  return { ...found, problems, touched: found.candidates.filter((_, index) => verdicts[index]) };
}

async function changedValuesFiles(
  paths: readonly string[],
  changed: ReadonlySet<string>,
  services: Services,
  inputs: Inputs,
): Promise<string[]> {
  const [root = ''] = services.workspace.roots(inputs);
  const isAsked = (file: string): boolean => paths.some((each) => isAtOrBelow(file, path.resolve(root, each)));
  const files = [...changed].filter((file) => isManifestName(file) && isAsked(file));
  const uses = await Promise.all(files.map((file) => valuesUsesOf(file, false, services, inputs)));
  return files.filter((_, index) => uses[index]?.some(({ valuesFile }) => valuesFile));
}

async function isTouched(
  candidate: Candidate,
  { reaches }: Found,
  changed: ReadonlySet<string>,
  { workspace }: Services,
  inputs: Inputs,
): Promise<boolean> {
  // A submodule, or a link to a folder, changes as a whole.
  const isChanged = (file: string): boolean => [file, ...foldersAbove(file)].some((each) => changed.has(each));
  const { set, obstacle, targets } = candidate;
  const [key, overlay] = [declarationKey(candidate), overlayOf(set)];
  if (key) return (reaches.get(key) ?? []).some(isChanged);
  if (overlay) return (await workspace.layoutAround(overlay, inputs).filesUsedBy(overlay)).some(isChanged);
  if (set.tool !== 'helm') return [...filesOf(set), ...(obstacle ? [obstacle.file] : [])].some(isChanged);

  const chart = set.path;
  if ([chart, ...targets, ...(helmStepOf(set)?.values ?? [])].some(isChanged)) return true;
  // A values file that lies in the chart counts only for the releases that it is passed to.
  const inChart = [...changed].filter((file) => isBelow(file, chart));
  if (inChart.length === 0) return false;
  const passed = await workspace.valuesFiles.readBy(chart, await workspace.topOf(chart, inputs), inputs);
  return inChart.some((file) => !passed.includes(file) || isChartsOwn(chart, file));
}
