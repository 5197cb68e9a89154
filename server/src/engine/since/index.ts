import path from 'node:path';
import { Failure } from '../../core/failure';
import { idOf } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { identityOf } from '../../core/sets/identity';
import { countOf } from '../../core/text/phrases';
import { isPlain, overlayOf } from '../../workspace/apply-set';
import { isAtOrBelow } from '../../workspace/disk';
import type { Job } from '../jobs';
import { placeProblem, placeRemoval, withoutSilenced } from '../placement';
import type { SetResult } from '../results';
import { checkFound, type Run, type RunOptions } from '../run';
import type { Services } from '../services';
import { type Candidate, type Found, setsOf } from '../sets';
import { withDriftMarked } from './drift';
import { leftBehindBy } from './left-behind';
import { type Past, pastOf } from './past';
import { candidateKey, touchedAmong } from './touched';

/** Checks the sets that a change touches, as they are and as they were, and tells the two apart. */
export async function checkChange(
  paths: readonly string[],
  ref: string,
  options: RunOptions,
  services: Services,
  inputs: Inputs,
): Promise<Run> {
  const past = await pastOfPaths(paths, ref, services, inputs);
  const changed = new Set([...past.before.keys(), ...(await unsavedFiles(past, services, inputs))]);
  const found = await setsOf(paths, services, inputs);
  // Only the files as they were can tell which sets a deleted one was in.
  const formerly = past.deleted.size > 0 ? await setsOf(paths, past.services, inputs) : undefined;
  const touchedBefore = formerly ? await touchedAmong(formerly, changed, past.services, inputs) : [];
  const keys = new Set([...(await touchedAmong(found, changed, services, inputs)), ...touchedBefore].map(candidateKey));

  const candidates = found.candidates.filter((each) => keys.has(candidateKey(each)));
  const change = { files: [...changed], hasControllers: found.reaches.size > 0 };
  const now = await checkFound({ ...found, candidates }, { ...options, isNamed: false, change }, services, inputs);
  const before = await checkFormer(now.jobs, touchedBefore, found, { signal: options.signal, change }, past, inputs);
  const sets = await compared(now.jobs, before, services, inputs);

  const leftOut = sets.reduce((sum, set) => sum + set.leftOut, 0);
  const foreign = new Set([...found.foreign].flatMap(([file, owner]) => (changed.has(file) ? owner : [])));
  return {
    ...now.run,
    sets,
    findings: [...found.problems.map(placeProblem), ...sets.flatMap(({ findings }) => findings)],
    notes: [
      ...[...foreign].map((owner) => `Not checked: what belongs to ${owner}.`),
      ...(leftOut > 0
        ? [`Left out: ${countOf(leftOut, 'finding')} from before this change that its apply does not hit.`]
        : []),
    ],
    since: { ref, commit: past.commit, files: changed.size },
  };
}

async function pastOfPaths(paths: readonly string[], ref: string, services: Services, inputs: Inputs): Promise<Past> {
  if (paths.includes('-'))
    throw new Failure('config', 'Git knows nothing of standard input. Name the files, or leave out --since.');
  const [root = ''] = services.workspace.roots(inputs);
  const pasts = await Promise.all(paths.map((each) => pastOf(path.resolve(root, each), ref, services, inputs)));
  const [past = new Failure('config', 'Name a file or folder.')] = pasts;
  for (const each of pasts) if (each instanceof Failure) throw each;
  if (past instanceof Failure || pasts.some((each) => each !== past))
    throw new Failure('config', 'These paths are in several Git repositories. Check each by itself.');
  return past;
}

async function unsavedFiles({ top }: Past, { workspace }: Services, inputs: Inputs): Promise<string[]> {
  const reader = workspace.files.reader(inputs);
  const open = [...workspace.files.openTexts.keys()].filter((file) => isAtOrBelow(file, top));
  const texts = await Promise.all(open.map((file) => reader.unsavedText(file)));
  return open.filter((_, index) => texts[index] !== undefined);
}

/** The same sets on the files as they were, by the local model. A folder had other files then, or may be gone. */
async function checkFormer(
  jobs: readonly Job[],
  touchedBefore: readonly Candidate[],
  found: Found,
  options: RunOptions,
  past: Past,
  inputs: Inputs,
): Promise<readonly Job[]> {
  const folders = touchedBefore.filter(hasOnlyFiles);
  const keys = new Set(folders.map(candidateKey));
  const others = jobs.map(({ candidate }) => candidate).filter((each) => !keys.has(candidateKey(each)));
  const candidates = [...folders, ...others];
  return (await checkFound({ ...found, candidates }, { ...options, eagerness: 'never' }, past.services, inputs)).jobs;
}

function hasOnlyFiles({ set }: Candidate): boolean {
  return isPlain(set) || overlayOf(set) !== undefined;
}

async function compared(now: readonly Job[], before: readonly Job[], services: Services, inputs: Inputs) {
  const twinOf = (job: Job, others: readonly Job[]): Job | undefined =>
    others.find(
      ({ candidate, observed }) =>
        candidateKey(candidate) === candidateKey(job.candidate) &&
        (!observed || !job.observed || observed.cluster === job.observed.cluster),
    );
  const sets = new Map(
    now.flatMap((job) => (job.result ? [[job, withDriftMarked(job.result, twinOf(job, before)?.result)]] : [])),
  );

  for (const former of before) {
    const twin = twinOf(former, now);
    const isUnsure = twin && (twin.loaded.rendered.problems.length > 0 || twin.result?.hasInventory);
    if (!former.result || !hasOnlyFiles(former.candidate) || isUnsure) continue;
    const set = twin && sets.get(twin);
    const removals = leftBehindBy(former.result, set, heldIn(now, former));
    if (removals.length === 0) continue;
    const base = set ?? { ...former.result, objects: [], removals: [], findings: [], notes: [], leftOut: 0 };
    const placed = removals.flatMap(placeRemoval).map((finding) => ({ ...finding, from: former.loaded.label }));
    const findings = await withoutSilenced(placed, former.loaded, services, inputs);
    sets.set(twin ?? former, {
      ...base,
      removals: [...base.removals, ...removals],
      findings: [...base.findings, ...findings],
    });
  }
  return [...sets.values()] satisfies SetResult[];
}

function heldIn(jobs: readonly Job[], { observed }: Job): Set<string> {
  const inCluster = jobs.filter((job) => job.observed?.cluster === observed?.cluster);
  return new Set(
    inCluster.flatMap((job) => [
      ...(job.observed?.members.map(({ identity }) => identity) ?? []),
      ...(job.result?.removals.map(({ live }) => identityOf(idOf(live))) ?? []),
    ]),
  );
}
