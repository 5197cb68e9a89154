import path from 'node:path';
import { groupBy } from '../../core/maps';
import type { Inputs } from '../../core/revisions';
import { wholeOf } from '../../core/sets/rendered';
import { listOf } from '../../core/text/phrases';
import { releaseTitle } from '../../core/tools/helm/release';
import { keyOf } from '../../workspace/apply-set';
import { isOutage } from '../placement';
import type { Services } from '../services';
import type { Candidate } from '../sets';
import type { ChartUse } from './files';
import { type ChartReleases, releaseNameOf, releasesOf } from './scopes';

/** A path of the command line, and a chart that it leads to. */
export interface ChartTarget extends Omit<ChartUse, 'isSure'> {
  target: string;
}

/** Nobody is there to be asked, so every release that a path bears on is checked. */
export async function releaseCandidates(
  targets: readonly ChartTarget[],
  services: Services,
  inputs: Inputs,
): Promise<Candidate[]> {
  const answers = await Promise.all(
    targets.map(async (each) => ({ ...each, ...(await releasesOf(each.chart, each.valuesFile, services, inputs)) })),
  );
  // A values file can fit several charts, and a folder can hold files that no release uses.
  const isExcused = ({ target, valuesFile }: ChartTarget): boolean =>
    valuesFile !== undefined && answers.some((other) => other.target === target && other.scopes.length > 0);
  const all = answers.flatMap((answer) =>
    answer.scopes.length === 0 && isExcused(answer) ? [] : candidatesOf(answer, services),
  );
  return [...groupBy(all, ({ set, obstacle }) => keyOf(set) + (obstacle?.file ?? '')).values()].map((group) => ({
    ...group[0],
    targets: [...new Set(group.flatMap((candidate) => candidate.targets))],
  }));
}

function candidatesOf(answer: ChartTarget & ChartReleases, { policy }: Services): Candidate[] {
  const { chart, valuesFile, target, scopes, nearest, obstacle } = answer;
  const common = { ground: 'wanted', targets: [target] } as const;
  const stopped = (message: string): Candidate[] => [
    {
      ...common,
      set: { path: chart, tool: 'helm', steps: [] },
      ruledBy: chart,
      obstacle: { ...wholeOf(valuesFile ?? path.join(chart, 'Chart.yaml')), message, isOutage: isOutage(obstacle) },
    },
  ];
  const titles = (some: typeof scopes): string =>
    listOf(
      some.map((scope) => releaseTitle(releaseNameOf(scope))),
      5,
    );
  if (obstacle) return stopped(obstacle.message);

  // Values that were not matched to a release fit only one.
  const { values, assignments } = policy.helmFlags;
  const isGuessed =
    values.length + assignments.length > 0 ||
    (valuesFile && nearest.some(({ release }) => !release?.sources && !release?.areValuesGiven));
  if (isGuessed && nearest.length > 1)
    return stopped(`These values can be for ${titles(nearest)}. Say which with --release and --namespace.`);

  const others = scopes.filter((scope) => !nearest.includes(scope));
  const notes = others.length > 0 ? [`Outside the context's namespace, and so not checked: ${titles(others)}.`] : [];
  return nearest.map((scope) => ({ ...scope, ...common, release: scope.release && { ...scope.release, notes } }));
}
