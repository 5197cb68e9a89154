import type { Inputs } from '../core/revisions';
import { childrenOf, declarationKey, oneForEach } from './declared';
import type { Change, Job } from './jobs';
import type { Scope } from './scope';
import type { Services } from './services';
import type { Candidate } from './sets';

/** Adds the sets that some of the jobs declare, at any depth, and those that prune one of them. Each declaration is checked once. */
export async function withDescendants(
  parents: readonly Job[],
  jobs: readonly Job[],
  { start, change }: { start: (candidates: Candidate[]) => Promise<Job[]>; change?: Change },
  services: Services,
  inputs: Inputs,
): Promise<Job[]> {
  const all = new Map(jobs.map((job) => [declarationKey(job.candidate) ?? job, job]));
  // A set that was asked about in part, or that has moved to this parent, is started again.
  const isSettled = (child: Scope): boolean => {
    const known = all.get(declarationKey(child) ?? '');
    return known !== undefined && !known.candidate.focus && known.loaded.declaration !== undefined;
  };
  for (let generation = parents; generation.length > 0;) {
    const found = generation.map(async ({ loaded, candidate: { targets } }) => {
      // A focus keeps out the children that a change leaves alone.
      const children = await childrenOf(change ? { ...loaded, focus: change.files } : loaded, services, inputs);
      return children.map((scope): Candidate => ({ ...scope, targets, ground: 'wanted' }));
    });
    generation = await start(oneForEach((await Promise.all(found)).flat().filter((child) => !isSettled(child))));
    for (const job of generation) all.set(declarationKey(job.candidate) ?? job, job);
  }
  const reporters = [...all.values()].flatMap(({ loaded: { droppedBy }, candidate: { targets } }): Candidate[] =>
    droppedBy && !isSettled(droppedBy) ? [{ ...droppedBy, targets, ground: 'wanted' }] : [],
  );
  for (const job of await start(oneForEach(reporters))) all.set(declarationKey(job.candidate) ?? job, job);
  return [...all.values()];
}
