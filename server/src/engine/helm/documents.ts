import path from 'node:path';
import { Failure } from '../../core/failure';
import type { Inputs } from '../../core/revisions';
import { listOf } from '../../core/text/phrases';
import { type ReleaseName, releaseTitle } from '../../core/tools/helm/release';
import type { Link } from '../connections';
import { type LoadedSet, loadSet } from '../load-set';
import type { Services } from '../services';
import { type ChartUse, chartsUsing } from './files';
import { releaseNameOf, releasesOf } from './scopes';

export interface ChartRelease extends ReleaseName {
  chart: string;
}

/** The releases that an open file can be checked as. */
export interface ReleaseChoice {
  chosen?: ChartRelease;
  all: readonly ChartRelease[];
}

export interface ChartReading {
  chart: string;
  release?: ReleaseChoice;
  loaded?: LoadedSet;
  link?: Link;
  obstacle?: string;
}

/** For a template or a values file: the user's latest pick, or else the only release, or the only one in the context's namespace. */
export async function readInChart(file: string, services: Services, inputs: Inputs): Promise<ChartReading | undefined> {
  const { policy } = services;
  const uses = await chartsUsing(file, services, inputs);
  const [first] = uses;
  if (!first) return undefined;
  if (!policy.isTrusted) return { chart: first.chart, obstacle: 'Helm does not run until you trust this workspace.' };

  const answers = await Promise.all(uses.map((use) => answerFor(use, services, inputs)));
  const options = answers.flatMap(({ options: own }) => own);
  if (options.length === 0) {
    const { link, obstacle } = answers[0] ?? {};
    // A file that merely resembles some chart's values is none of our business.
    const isPassing =
      !first.isSure &&
      !/values/i.test(path.basename(file)) &&
      !(link?.cluster instanceof Failure) &&
      !answers.some(({ isInstalled }) => isInstalled);
    return isPassing ? undefined : { chart: first.chart, link, obstacle: obstacle?.message };
  }

  const { releases: picks = [] } = policy.settings(inputs);
  const picked = picks.flatMap((pick) => options.filter(({ release }) => isSame(release, pick)));
  const nearest = options.filter(({ isNearest }) => isNearest);
  const chosen = picked[0] ?? (nearest.length === 1 ? nearest[0] : undefined);
  const release = { chosen: chosen?.release, all: options.map((option) => option.release) };
  if (!chosen) {
    const obstacle = `Several releases use this file: ${listOf(release.all.map(releaseTitle), 5)}. Pick the one to check.`;
    return { chart: first.chart, release, obstacle };
  }
  return { chart: chosen.release.chart, release, loaded: await loadSet(chosen.scope, services, inputs) };
}

async function answerFor({ chart, valuesFile }: ChartUse, services: Services, inputs: Inputs) {
  const { scopes, nearest, obstacle, link, isInstalled } = await releasesOf(chart, valuesFile, services, inputs);
  const options = scopes.map((scope) => ({
    scope,
    release: { chart, ...releaseNameOf(scope) },
    isNearest: nearest.includes(scope),
  }));
  return { options, obstacle, link, isInstalled };
}

function isSame(one: ChartRelease, other: ChartRelease): boolean {
  return one.chart === other.chart && one.namespace === other.namespace && one.name === other.name;
}
