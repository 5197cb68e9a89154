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
import type { ChartTarget } from './files';
import { type ChartReleases, releaseNameOf, releasesOf } from './scopes';

/** Nobody is there to be asked, so every release that a path bears on is checked. */
export async function releaseCandidates(
  targets: readonly ChartTarget[],
  services: Services,
  inputs: Inputs,
): Promise<Candidate[]> {
  const answers = await Promise.all(
    targets.map(async (each) => ({ ...each, ...(await releasesOf(each.chart, each.valuesFile, services, inputs)) })),
  );
  const all: Candidate[] = [];
  for (const answer of answers) {
    if (!(await isExcused(answer, answers, services, inputs))) all.push(...candidatesOf(answer, services));
  }
  return [...groupBy(all, ({ set, obstacle }) => keyOf(set) + (obstacle?.file ?? '')).values()].map((group) => ({
    ...group[0],
    targets: [...new Set(group.flatMap((candidate) => candidate.targets))],
  }));
}

type Answer = ChartTarget & ChartReleases;

/** Whether a values file that gives no release needs no word. */
async function isExcused(
  answer: Answer,
  all: readonly Answer[],
  { workspace }: Services,
  inputs: Inputs,
): Promise<boolean> {
  const { target, chart, valuesFile, isFound, isInstalled, scopes } = answer;
  if (scopes.length > 0 || !valuesFile) return false;
  // It can fit several charts.
  if (all.some((other) => other.valuesFile === valuesFile && other.scopes.length > 0)) return true;
  if (!isFound) return false;
  // A folder can hold the values of another cluster's release, but an edit of them must not pass unseen.
  if (isInstalled && (await workspace.valuesFiles.hasUncommitted(valuesFile, inputs))) return false;
  const speaksForIt = (other: Answer): boolean =>
    other.scopes.length > 0 || (other.chart === chart && !other.valuesFile);
  return all.some((other) => other.target === target && speaksForIt(other));
}

function candidatesOf(answer: Answer, { policy }: Services): Candidate[] {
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
  // The chart itself is checked too, and says what is unknown.
  if (answer.isFound && answer.isChartNamed && isOnlyAtHand(answer)) return [];

  // Values that were not matched to a release fit only one.
  const { values, assignments } = policy.helmFlags;
  const isGuessed = values.length + assignments.length > 0 || isOnlyAtHand(answer);
  if (isGuessed && nearest.length > 1)
    return stopped(`These values can be for ${titles(nearest)}. Say which with --release and --namespace.`);

  const others = scopes.filter((scope) => !nearest.includes(scope));
  const notes = others.length > 0 ? [`Outside the context's namespace, and so not checked: ${titles(others)}.`] : [];
  return nearest.map((scope) => ({ ...scope, ...common, release: scope.release && { ...scope.release, notes } }));
}

/** Whether no record or rule says that the file is passed to these releases. */
function isOnlyAtHand({ valuesFile, nearest }: Answer): boolean {
  return valuesFile !== undefined && nearest.some(({ release }) => !release?.sources && !release?.areValuesGiven);
}
