import path from 'node:path';
import type { Inputs } from '../../core/revisions';
import { pathIn } from '../../workspace/helm/chart';
import type { Services } from '../services';

/** A chart that a file may bear on. */
export interface ChartUse {
  chart: string;
  /** Set where the file counts only for the releases that it is passed to. */
  valuesFile?: string;
  /** False where it merely has keys that the chart reads. */
  isSure: boolean;
}

/** For a template, or a file that holds no manifest. It runs no Helm and asks no cluster. */
export async function chartsUsing(file: string, { workspace, policy }: Services, inputs: Inputs): Promise<ChartUse[]> {
  const folder = path.dirname(file);
  const role = await workspace.layoutAround(folder, inputs).chartRoleOf(file);
  const isOwn =
    role &&
    (role.kind === 'helm-template' || /^(charts\/[^/]+\/)*(values|Chart)\.yaml$/.test(pathIn(role.chart, file)));
  if (isOwn) return [{ chart: role.chart, isSure: true }];

  const top = await workspace.topOf(folder, inputs);
  const named: string[] = [];
  for (const chart of await workspace.valuesFiles.chartsIn(top, inputs)) {
    const { helm = [] } = await workspace.rulesFor(chart, inputs);
    if (helm.some(({ values }) => values.includes(file))) named.push(chart);
  }
  if (named.length > 0) return named.map((chart) => ({ chart, valuesFile: file, isSure: true }));
  const isFlagged = policy.helmFlags.values.includes(file);
  const charts = await workspace.valuesFiles.chartsReading(file, top, inputs);
  return charts.map((chart) => ({ chart, valuesFile: file, isSure: isFlagged || chart === role?.chart }));
}
