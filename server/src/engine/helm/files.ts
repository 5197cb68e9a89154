import path from 'node:path';
import { Failure } from '../../core/failure';
import type { Inputs } from '../../core/revisions';
import { isBelow } from '../../workspace/disk';
import { isChartsOwn, pathIn } from '../../workspace/helm/chart';
import type { FolderContents } from '../../workspace/layout';
import type { Services } from '../services';

/** A chart that a file may bear on. */
export interface ChartUse {
  chart: string;
  /** Set where the file counts only for the releases that it is passed to. */
  valuesFile?: string;
  /** False where it merely has keys that the chart reads. */
  isSure: boolean;
}

/** A path of the command line, and a chart that it leads to. */
export interface ChartTarget extends Omit<ChartUse, 'isSure'> {
  target: string;
  /** Set where the path is a folder that merely holds the values file. */
  isFound?: boolean;
  /** Set where that folder holds the chart too. */
  isChartNamed?: boolean;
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

/** The charts in a folder, and the values files in it. `files` are those that no chart or kustomization has claimed. */
export async function usesWithin(
  folder: string,
  { charts, files }: Pick<FolderContents, 'charts' | 'files'>,
  services: Services,
  inputs: Inputs,
): Promise<Omit<ChartTarget, 'target'>[]> {
  const { workspace } = services;
  const top = await workspace.topOf(folder, inputs);
  if ((await workspace.valuesFiles.chartsIn(top, inputs)).length === 0) return charts.map((chart) => ({ chart }));

  const loose = await Promise.all(files.map((file) => valuesUsesOf(file, false, services, inputs)));
  const inCharts = charts.map(async (chart) => {
    const read = await workspace.valuesFiles.readBy(chart, top, inputs);
    return read
      .filter((file) => isBelow(file, chart) && isBelow(file, folder))
      .map((valuesFile) => ({ chart, valuesFile }));
  });
  const found = [...loose, ...(await Promise.all(inCharts))]
    .flat()
    .filter(({ chart, valuesFile = '' }) => !isChartsOwn(chart, valuesFile));
  return [
    ...charts.map((chart) => ({ chart })),
    ...found.map(({ chart, valuesFile }) => ({
      chart,
      valuesFile,
      isFound: true,
      isChartNamed: charts.includes(chart),
    })),
  ];
}

/** The charts that a file without manifests may hold values for. */
export async function valuesUsesOf(
  file: string,
  isNamed: boolean,
  services: Services,
  inputs: Inputs,
): Promise<ChartUse[]> {
  const parsed = await services.workspace.manifests.in(file, inputs, isNamed);
  if (parsed instanceof Failure || parsed.syntax.manifests.length > 0) return [];
  // A pipe can be read only once.
  const isFile = await services.workspace.files.reader(inputs).isFile(file);
  return isFile ? chartsUsing(file, services, inputs) : [];
}
