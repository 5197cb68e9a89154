import path from 'node:path';
import { identityOf } from '../core/sets/identity';
import { type Problem, wholeOf } from '../core/sets/rendered';
import { isPlain, namedFilesOf } from '../workspace/apply-set';
import { isBelow } from '../workspace/disk';
import { projectFileName } from '../workspace/project';
import { isDeployed, isDeployedBase, isFragment } from './deployed';
import type { LoadedSet } from './load-set';
import type { ObservedSet } from './observe-set';
import type { SetResult } from './results';
import type { Candidate } from './sets';

// What a run leaves out: overlays that are not deployed, and files and paths that hold nothing.

/** One candidate on its way through a run. */
export interface Job {
  candidate: Candidate;
  loaded: LoadedSet;
  observed?: ObservedSet;
  result?: SetResult;
}

/** What a run of only the touched sets has to know of the whole. */
export interface Change {
  files: readonly string[];
  /** Whether Flux or Argo CD deploys some of the checkout. */
  hasControllers: boolean;
}

const editorFolders = ['.vscode', '.idea', '.zed', '.devcontainer'];
const nothingFound = 'This holds or renders no Kubernetes object, so nothing was checked.';

/** An overlay that a path merely leads to is passed over if it is not in the cluster, while something else there is. */
export function selectDeployed(jobs: readonly Job[], change?: Change): { checked: Job[]; notDeployed: Job[] } {
  const overlays = jobs.flatMap(({ candidate, observed }) =>
    candidate.ground !== 'base' && observed?.label.overlay ? observed : [],
  );
  const inUse = jobs.filter(({ candidate: { ground, targets, set }, observed }) => {
    const isAsked = targets.some((target) => !isBelow(set.path, target));
    return ground !== 'base' || (observed !== undefined && isDeployedBase(observed, overlays, isAsked));
  });
  const fruitful = new Set(
    inUse.flatMap(({ candidate, observed }) => (observed && isDeployed(observed) ? candidate.targets : [])),
  );
  const isBystander = bystanderTest(jobs, change?.hasControllers);
  const isUnused = ({ candidate, observed }: Job): boolean =>
    candidate.ground === 'found' &&
    observed !== undefined &&
    !observed.hasUnread &&
    (!isDeployed(observed) || (!observed.focus && isFragment(observed, overlays))) &&
    (change !== undefined || candidate.targets.every((target) => fruitful.has(target)));
  const isPassedOver = (job: Job): boolean => isUnused(job) || isBystander(job);
  // A file that its kustomization has dropped is in the cluster still, and the prune speaks for it.
  const isWorthNaming = ({ observed, loaded }: Job): boolean => !isPlain(loaded.set) || !observed?.live.size;
  return {
    checked: inUse.filter((job) => !isPassedOver(job)),
    notDeployed: inUse.filter((job) => isPassedOver(job) && isWorthNaming(job)),
  };
}

/** Where controllers deploy a checkout, what none of them reads counts only if something else has deployed it. */
function bystanderTest(jobs: readonly Job[], hasControllers = false): (job: Job) => boolean {
  const declared = jobs.flatMap(({ observed }) => (observed?.folders ? observed : []));
  const held = new Set(
    declared.flatMap(({ members, inventories }) => [
      ...members.map(({ identity }) => identity),
      ...[...inventories.values()].flatMap((inventory) => inventory.members.map(identityOf)),
    ]),
  );
  const declaring = new Set(jobs.map(({ loaded }) => loaded.declaration?.written?.file));
  return ({ candidate, observed }) =>
    (hasControllers || declared.length > 0) &&
    observed !== undefined &&
    !(isPlain(candidate.set) ? namedFilesOf(candidate.set).length > 0 : candidate.isNamed) &&
    !candidate.declaredBy &&
    !observed.record &&
    !observed.hasUnread &&
    observed.problems.length === 0 &&
    [...observed.live.keys()].every(({ identity }) => held.has(identity)) &&
    !observed.members.some(({ rendered, identity }) => declaring.has(rendered.file) && !held.has(identity));
}

/** The named paths that gave no object. Like kubectl, it lets a file of comments pass beside a path that gave one. */
export function emptyTargets(targets: readonly string[], jobs: readonly Job[]): Problem[] {
  const fruitful = jobs.filter(
    ({ loaded, result }) =>
      loaded.inFocus.length + loaded.problems.length > 0 || result?.removals.length || loaded.declaration,
  );
  const excused = fruitful.length > 0 ? jobs.flatMap(({ loaded }) => loaded.rendered.passedOver ?? []) : [];
  const settled = new Set([...fruitful.flatMap(({ candidate }) => candidate.targets), ...excused]);
  return targets
    .filter((target) => !settled.has(target))
    .map((target) => ({ ...wholeOf(target), message: nothingFound }));
}

export function countPassedOver(jobs: readonly Job[]): number {
  return jobs.flatMap(({ loaded }) => loaded.rendered.passedOver ?? []).filter((file) => !isSettings(file)).length;
}

/** Nobody takes these for manifests, so they are not worth counting. */
function isSettings(file: string): boolean {
  return path.basename(file) === projectFileName || editorFolders.includes(path.basename(path.dirname(file)));
}
