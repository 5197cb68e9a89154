import path from 'node:path';
import { Failure } from '../../core/failure';
import type { Inputs } from '../../core/revisions';
import { countOf } from '../../core/text/phrases';
import { isAtOrBelow } from '../../workspace/disk';
import { projectFileName } from '../../workspace/project';
import type { Job } from '../jobs';
import { placeProblem } from '../placement';
import { checkFound, type Run, type RunOptions } from '../run';
import type { Services } from '../services';
import type { Candidate, Found } from '../sets';
import { compared } from './comparison';
import { type Past, pastOf } from './past';
import { candidateKey, findTouched } from './touched';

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
  const found = await findTouched(paths, changed, services, inputs);
  // Only the files as they were can tell which sets a deleted one was in, and what the former rules made of them.
  const editsRules = [...changed].some((file) => path.basename(file) === projectFileName);
  const formerly =
    editsRules || past.deleted.size > 0 ? await findTouched(paths, changed, past.services, inputs) : undefined;
  const reruled = editsRules ? await ruledOtherwise(found.candidates, past, services, inputs) : [];
  const keys = new Set([...found.touched, ...(formerly?.touched ?? []), ...reruled].map(candidateKey));
  const among = ({ candidates }: Found): Candidate[] => candidates.filter((each) => keys.has(candidateKey(each)));

  const change = { files: [...changed], hasControllers: found.reaches.size > 0 };
  const checkNow = (candidates: Candidate[]) =>
    checkFound({ ...found, candidates }, { ...options, isNamed: false, change }, services, inputs);
  let now = await checkNow(among(found));
  // A declared set is found through its parent, and so is taken from the jobs.
  const declared = now.jobs.flatMap(({ candidate }) => (candidate.declaredBy ? candidate : []));
  const candidates = [...among(formerly ?? found).filter(({ declaredBy }) => !declaredBy), ...declared];
  const byModel = { signal: options.signal, change, eagerness: 'never' } as const;
  const { jobs: before } = await checkFound({ ...found, candidates }, byModel, past.services, inputs);

  // An overlay whose objects the change has all renamed only seems not to be deployed.
  const isAmong = (jobs: readonly Job[], each: Candidate): boolean =>
    jobs.some(({ candidate }) => candidateKey(candidate) === candidateKey(each));
  const isMissed = (each: Candidate): boolean =>
    each.ground === 'found' && isAmong(before, each) && !isAmong(now.jobs, each);
  if (among(found).some(isMissed))
    now = await checkNow(among(found).map((each) => (isMissed(each) ? { ...each, ground: 'wanted' } : each)));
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

/** The candidates whose rules in .kube-ownership.yaml the change has edited. */
async function ruledOtherwise(
  candidates: readonly Candidate[],
  past: Past,
  services: Services,
  inputs: Inputs,
): Promise<Candidate[]> {
  const rulesOf = async ({ ruledBy }: Candidate, { workspace }: Services): Promise<string> =>
    JSON.stringify(await workspace.rulesFor(ruledBy, inputs));
  const verdicts = await Promise.all(
    candidates.map(async (each) => (await rulesOf(each, services)) !== (await rulesOf(each, past.services))),
  );
  return candidates.filter((_, index) => verdicts[index]);
}
