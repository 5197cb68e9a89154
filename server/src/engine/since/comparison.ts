import { idOf } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { identityOf } from '../../core/sets/identity';
import type { Job } from '../jobs';
import { placeRemoval, withoutSilenced } from '../placement';
import type { Services } from '../services';
import { type ReviewedSet, withDriftMarked } from './drift';
import { leftBehindBy } from './left-behind';
import { candidateKey } from './touched';

/** The results of the sets as they are, in the light of those of the sets as they were. */
export async function compared(
  now: readonly Job[],
  before: readonly Job[],
  services: Services,
  inputs: Inputs,
): Promise<ReviewedSet[]> {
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
    // A tool with a record of its own tells what leaves. A release whose chart is gone is upgraded no more.
    const isAccountedFor = former.candidate.declaredBy ?? (twin && former.candidate.release);
    if (!former.result || isAccountedFor || isUnsure) continue;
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
  // A folder of values files, or of other YAML, is no set to speak of.
  return [...sets.values()].filter(
    ({ objects, removals, findings, notes }) => objects.length + removals.length + findings.length + notes.length > 0,
  );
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
