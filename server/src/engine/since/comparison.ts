import path from 'node:path';
import { finding } from '../../core/findings/registry';
import { idOf } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { identityOf } from '../../core/sets/identity';
import { wholeOf } from '../../core/sets/rendered';
import type { Job } from '../jobs';
import type { LoadedSet } from '../load-set';
import { placeRemoval, withoutSilenced } from '../placement';
import type { SetResult } from '../results';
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
    if (!former.result || former.candidate.declaredBy || isUnsure) continue;
    if (former.candidate.release) {
      if (!twin) sets.set(former, abandonedRelease(former.result, former.loaded));
      continue;
    }
    const set = twin && sets.get(twin);
    const removals = leftBehindBy(former.result, set, heldIn(now, former));
    if (removals.length === 0) continue;
    const base = set ?? emptied(former.result);
    const placed = removals.flatMap(placeRemoval).map((each) => ({ ...each, from: former.loaded.label }));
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

function emptied(set: SetResult): ReviewedSet {
  return { ...set, objects: [], removals: [], findings: [], notes: [], leftOut: 0 };
}

function abandonedRelease(result: SetResult, { set, label }: LoadedSet): ReviewedSet {
  const message = `The change takes away the chart of ${label.name}. The release stays installed, and nothing upgrades it any more. Uninstall it if it is no longer needed.`;
  const remark = finding('object-left-behind', { message, pointer: [] });
  const placed = { ...remark, ...wholeOf(path.join(set.path, 'Chart.yaml')), related: [], set: set.id, from: label };
  return { ...emptied(result), findings: [placed] };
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
