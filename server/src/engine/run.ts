import pLimit from 'p-limit';
import { Failure } from '../core/failure';
import { groupBy } from '../core/maps';
import { Inputs } from '../core/revisions';
import { Declared } from '../core/sets/declared';
import type { ClusterInfo, ConnectedCluster } from './connected-cluster';
import { withDescendants } from './descendants';
import type { Eagerness } from './dry-runs';
import { type Change, countPassedOver, emptyTargets, type Job, selectDeployed } from './jobs';
import { loadSet } from './load-set';
import { observeSet } from './observe-set';
import { Peers } from './peers';
import { placeProblem } from './placement';
import { predictSet, uncheckedSet } from './predict-set';
import { reconcile } from './removals/reconcile';
import type { PlacedFinding, SetResult } from './results';
import type { Services } from './services';
import { type Candidate, type Found, setsOf, standardInput } from './sets';

export interface RunOptions {
  /** Set where the user has named the paths, so that one with nothing to check is a problem. */
  isNamed?: boolean;
  /** An earlier run on the same paths. Its results stand for the sets whose files have not changed. */
  earlier?: Run;
  /** Set where only the sets that a change touches are checked. */
  change?: Change;
  /** By default, the server is asked for dry runs. */
  eagerness?: Eagerness;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** Some paths, checked together. */
export interface Run {
  sets: readonly SetResult[];
  /** Those of all the sets, and those on paths that gave none. */
  findings: readonly PlacedFinding[];
  /** The plain files, in the order in which they were named. */
  files: readonly string[];
  /** Sentences on what was left out. */
  notes: readonly string[];
  /** How many files hold no manifest. */
  passedOver: number;
  /** The overlays that were found but not checked, because nothing of them is in the cluster. */
  notDeployed: readonly string[];
  clusters: readonly ClusterInfo[];
  /** Set where only a change was checked: where it starts, and how many files it has. */
  since?: { ref: string; commit: string; files: number };
}

const setsAtOnce = 32;

/** What a later run needs of an earlier one. Its inputs keep the parsed files in their caches. */
const histories = new WeakMap<Run, { jobs: Map<string, Job>; inputs: Inputs }>();

/** The one path: paths, their sets, renders, live objects, predictions, findings. */
export async function checkPaths(paths: readonly string[], options: RunOptions, services: Services): Promise<Run> {
  const inputs = new Inputs();
  return (await checkFound(await setsOf(paths, services, inputs), options, services, inputs)).run;
}

/** `jobs` are those of the run's sets. */
export async function checkFound(
  { candidates, files, targets, problems, notes }: Found,
  options: RunOptions,
  services: Services,
  inputs: Inputs,
): Promise<{ run: Run; jobs: Job[] }> {
  const { change } = options;
  const earlier = options.earlier && histories.get(options.earlier)?.jobs;
  const start = async (candidate: Candidate): Promise<Job> => {
    options.signal?.throwIfAborted();
    const job = earlier?.get(JSON.stringify(candidate));
    if (job && !job.loaded.inputs.haveChanged) return { ...job };
    const loaded = await loadSet(candidate, services, inputs);
    if (candidate.set.path !== standardInput) return { candidate, loaded };
    return { candidate, loaded: await (await import('./helm/piped')).asPipedRelease(loaded, services, inputs) };
  };
  const children = (parents: readonly Job[], jobs: readonly Job[]): Promise<Job[]> =>
    withDescendants(parents, jobs, { start: (more) => someAtOnce(more, start), change }, services, inputs);

  // What an overlay declares counts only once the overlay is known to be deployed here.
  const found = await someAtOnce(candidates, start);
  const certain = await children(
    found.filter(({ candidate }) => candidate.declaredBy),
    found,
  );
  await observeAll(certain, services, inputs);
  const jobs = await children(
    selectDeployed(certain, change).checked.filter(({ candidate }) => !candidate.declaredBy),
    certain,
  );
  await observeAll(jobs, services, inputs);
  if (earlier) dropResultsOnPeers(jobs, [...earlier.values()]);
  const { checked, notDeployed } = selectDeployed(jobs, change);
  const sets = await predictAll(checked, options, services, inputs);

  const empty = options.isNamed ? emptyTargets(targets, checked) : [];
  const run: Run = {
    sets,
    findings: [...problems.map(placeProblem), ...sets.flatMap(({ findings }) => findings), ...empty.map(placeProblem)],
    files,
    notes,
    passedOver: countPassedOver(checked),
    notDeployed: notDeployed.map(({ loaded }) => loaded.set.path),
    clusters: [...new Set(checked.flatMap(({ observed }) => observed?.cluster ?? []))].map(({ info }) => info),
  };
  histories.set(run, { jobs: new Map(jobs.map((job) => [JSON.stringify(job.candidate), job])), inputs });
  return { run, jobs: checked.map((job, index) => ({ ...job, result: sets[index] })) };
}

function someAtOnce<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const limit = pLimit(setsAtOnce);
  return Promise.all(items.map((item) => limit(work, item)));
}

/** A result that was kept can rest on a set that has changed: one with the same inventory, or with one of its objects. */
function dropResultsOnPeers(jobs: readonly Job[], earlier: readonly Job[]): void {
  const [before, now] = [new Set(earlier.map(({ loaded }) => loaded)), new Set(jobs.map(({ loaded }) => loaded))];
  const changed = [...jobs, ...earlier].filter(({ loaded }) => before.has(loaded) !== now.has(loaded));
  const identities = new Set(
    changed.flatMap(({ observed }) => observed?.members.map(({ identity }) => identity) ?? []),
  );
  for (const job of changed.length > 0 ? jobs : []) {
    const { inventories, members = [] } = job.observed ?? {};
    if (inventories?.size || members.some(({ identity }) => identities.has(identity))) job.result = undefined;
  }
}

function byCluster(jobs: readonly Job[]): [ConnectedCluster, Job[]][] {
  return [...groupBy(jobs, ({ loaded }) => loaded.link?.cluster)].flatMap(([cluster, group]) =>
    !cluster || cluster instanceof Failure ? [] : [[cluster, group] satisfies [ConnectedCluster, Job[]]],
  );
}

function declaredBy(jobs: readonly Job[]): Declared {
  return new Declared(jobs.flatMap(({ loaded }) => loaded.rendered.objects));
}

/** All at once, so that the objects of a kind can share a list. */
async function observeAll(jobs: readonly Job[], services: Services, inputs: Inputs): Promise<void> {
  const observing = byCluster(jobs).flatMap(([cluster, group]) => {
    const declared = declaredBy(group);
    return group.map(
      async (job) => (job.observed ??= await observeSet(job.loaded, cluster, declared, services, inputs)),
    );
  });
  await Promise.all(observing);
}

async function predictAll(
  jobs: readonly Job[],
  options: RunOptions,
  services: Services,
  inputs: Inputs,
): Promise<SetResult[]> {
  const { signal, onProgress, eagerness = 'ask' } = options;
  const total = jobs.reduce((sum, { observed, result }) => sum + (result ? 0 : (observed?.inFocus.length ?? 0)), 0);
  let done = 0;
  const onPredicted = (): void => onProgress?.(++done, total);
  const occasions = new Map(
    byCluster(jobs).map(([cluster, group]) => {
      const peers = new Peers(group.flatMap(({ observed }) => observed ?? []));
      return [
        cluster,
        { declared: declaredBy(group), peers, eagerness, isNarrow: true, inputs, signal, onPredicted } as const,
      ];
    }),
  );
  const results = await someAtOnce(jobs, async (job) => {
    const { loaded, observed } = job;
    const occasion = observed && occasions.get(observed.cluster);
    job.result ??= await (occasion ? predictSet(observed, occasion, services) : uncheckedSet(loaded, services, inputs));
    return { result: job.result, cluster: observed?.cluster };
  });
  const reconciled = new Map<object, SetResult | undefined>();
  for (const group of groupBy(results, ({ cluster }) => cluster).values()) {
    const sets = reconcile(group.map(({ result }) => result));
    group.forEach((each, index) => reconciled.set(each, sets[index]));
  }
  return results.map((each) => reconciled.get(each) ?? each.result);
}
