import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { expect } from 'vitest';
import { collectorCaughtUp, ownersOf, realFate } from '../engine/owners/lab';
import { cli } from '../support/cli-in-process';
import { eventually } from '../support/eventually';
import { controllersCaughtUp, deployApplications, deployRelease, generated, liveObjectsOf } from './deleted-sets';

/** A case of test/scenarios/sets-deleted: the preview's answer, and then the real deletion's. */
export async function playScenario(box, scenario) {
  const filled = (text) => text.replaceAll('$NS', box.namespace);
  await box.step(scenario.setup);
  const words = [...filled(scenario.delete).split(' '), `--cascade=${scenario.cascade ?? 'background'}`];
  const viewer = `--kubeconfig=${box.kubeconfig('viewer')}`;
  const { objects, unsearched } = (await cli(box, ['delete-preview', ...words, '--format=json', viewer])).json();
  const deleted = objects.filter(({ fate, kind }) => fate === 'deleted' && kind !== 'Pod' && kind !== 'ReplicaSet');
  expect(Object.fromEntries(deleted.map(({ kind, name }) => [`${kind}/${name}`, 'delete']))).toEqual(
    JSON.parse(filled(JSON.stringify(scenario.actions))),
  );
  expect(unsearched).toEqual([]);

  await collectorCaughtUp(box);
  await box.bash(`kubectl delete ${words.join(' ')} --timeout=90s`);
  await eventually(async () => {
    for (const object of objects) expect(await realFate(box, object, false), object.name).toBe(object.fate);
  });
}

/** Deploys random sets, previews their deletion as a viewer, runs the previews' commands, and compares every object. */
export async function deleteGeneratedSets(box, { seed, count }) {
  const sampled = (tool, letter) =>
    fc.sample(fc.noBias(generated[tool]), { seed, numRuns: count }).map((plan, i) => ({ ...plan, name: letter + i }));
  const [applications, releases] = [sampled('argocd', 'a'), sampled('helm', 'h')];
  const limit = pLimit(2);
  const targets = await Promise.all([
    deployApplications(box, applications),
    Promise.all(releases.map((each) => limit(() => deployRelease(box, each)))),
  ]);
  const cases = [...applications, ...releases].map((each, index) => ({ ...each, target: targets.flat()[index] }));
  await collectorCaughtUp(box);
  const before = await controllersCaughtUp(box);

  const owners = ownersOf(box);
  const predicted = new Map();
  const commands = [];
  for (const { target, cascade } of cases) {
    const [{ objects, command }] = (await owners.previewDeletion(target, { cascade })).policies;
    for (const object of objects.filter(({ kind }) => kind !== 'Release')) predicted.set(object.uid, object);
    commands.push(`${command} --kubeconfig="$KUBECONFIG"${target.kind === 'Release' ? '' : ' --wait=false'}`);
  }
  expect([...predicted.keys()].filter((uid) => !before.has(uid))).toEqual([]);
  await Promise.all(commands.map((command) => limit(() => box.bash(command))));

  const outcomes = async () => {
    const now = await liveObjectsOf(box);
    return [...before].map(([uid, { kind, metadata }]) => {
      // What a preview leaves out has to stay as it is.
      const untouched = { fate: metadata.deletionTimestamp ? 'terminating' : 'kept', otherwise: [] };
      const { fate, otherwise, reason } = predicted.get(uid) ?? untouched;
      return { object: `${kind}/${metadata.name}`, real: fateOf(metadata, now.get(uid)), fate, otherwise, reason };
    });
  };
  const isWrong = ({ real, fate, otherwise }) => ![fate, ...otherwise].includes(real);
  let last = [];
  // That something stays shows only once nothing has moved for a while.
  await eventually(
    async () => {
      last = await outcomes();
      expect(last.filter(isWrong)).toEqual([]);
      await sleep(1500);
      expect(await outcomes()).toEqual(last);
    },
    { timeout: 60_000, interval: 300 },
  ).catch(() => {});
  const wrong = (await outcomes()).filter(isWrong);
  const planOf = ({ object }) => JSON.stringify(cases.find(({ name }) => object.includes(`${box.namespace}-${name}-`)));
  expect(wrong, [...new Set(wrong.map(planOf))].join('\n')).toEqual([]);
  return last;
}

function fateOf(before, after) {
  if (!after) return 'deleted';
  if (after.metadata.deletionTimestamp) return 'terminating';
  return before.ownerReferences && !after.metadata.ownerReferences ? 'orphaned' : 'kept';
}
