import type { Inputs } from '../../core/revisions';
import { filesOf, helmStepOf, keyOf, overlayOf } from '../../workspace/apply-set';
import { foldersAbove, isBelow } from '../../workspace/disk';
import { isChartsOwn } from '../../workspace/helm/chart';
import { declarationKey } from '../declared';
import type { Services } from '../services';
import type { Candidate, Found } from '../sets';

/** The same for a set before and after a change. */
export function candidateKey(candidate: Candidate): string {
  return declarationKey(candidate) ?? keyOf(candidate.set) + (candidate.obstacle?.file ?? '');
}

/** The candidates that read one of the changed files. Nothing is rendered to find out. */
export async function touchedAmong(
  { candidates, reaches }: Found,
  changed: ReadonlySet<string>,
  { workspace }: Services,
  inputs: Inputs,
): Promise<Candidate[]> {
  // A submodule, or a link to a folder, changes as a whole.
  const isChanged = (file: string): boolean => [file, ...foldersAbove(file)].some((each) => changed.has(each));
  const isTouched = async (candidate: Candidate): Promise<boolean> => {
    const { set, obstacle } = candidate;
    const [key, overlay, helm] = [declarationKey(candidate), overlayOf(set), helmStepOf(set)];
    if (key) return (reaches.get(key) ?? []).some(isChanged);
    if (overlay) return (await workspace.layoutAround(overlay, inputs).filesUsedBy(overlay)).some(isChanged);
    const files = [...filesOf(set), ...(helm?.values ?? []), ...(obstacle ? [obstacle.file] : [])];
    return files.some(isChanged) || (set.tool === 'helm' && (await changesChart(set.path)));
  };
  /** A values file that lies in a chart counts only for the releases that it is passed to. */
  const changesChart = async (chart: string): Promise<boolean> => {
    const own = [...changed].filter((file) => isBelow(file, chart));
    const passed =
      own.length > 0 ? await workspace.valuesFiles.readBy(chart, await workspace.topOf(chart, inputs), inputs) : [];
    return isChanged(chart) || own.some((file) => !passed.includes(file) || isChartsOwn(chart, file));
  };
  const verdicts = await Promise.all(candidates.map(isTouched));
  return candidates.filter((_, index) => verdicts[index]);
}
