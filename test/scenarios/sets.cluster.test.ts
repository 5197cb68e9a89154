import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { cli } from '../support/cli-in-process';
import { describeWith, sandbox } from '../support/cluster';
import { eventually } from '../support/eventually';
import { kubernetesMinor } from '../support/programs';
import { scenarios } from '../support/scenarios';

const hasApplySets = kubernetesMinor >= 27;
const cases = [...scenarios('sets'), ...scenarios('surprises')].filter(
  ({ name }) => hasApplySets || !name.startsWith('applyset'),
);

async function repository({ setup, edit = '' }) {
  const box = await sandbox();
  const script = (step: string) => `NS=${box.namespace}; . ${path.join(__dirname, 'sets.sh')}\n${step}`;
  await box.bash(script(`git init -q\n${setup}\ncommit\n${edit}`));
  // A Deployment's ReplicaSet and Pods arrive a moment after the write.
  await eventually(async () => {
    const { items } = await box.driver.must('GET', `/apis/apps/v1/namespaces/${box.namespace}/deployments`);
    expect(items.every(({ metadata, status }) => status.observedGeneration === metadata.generation)).toBe(true);
  });
  return { ...box, script };
}

async function standingObjects(box) {
  const { items } = JSON.parse(await box.bash('kubectl get deployments,configmaps,persistentvolumeclaims -o json'));
  return items
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map(({ kind, metadata }) => `${kind}/${metadata.name}`);
}

function expectFindings(box, { findings, notes }, scenario) {
  const lineOf = ({ file, line }) => readFileSync(path.join(box.dir, file), 'utf8').split('\n')[line - 1];
  const compared = findings.filter(({ code }) => !scenario.mayAlso?.includes(code));
  const seen = compared.map((finding) => ({
    ...finding,
    object: finding.object && `${finding.object.kind}/${finding.object.name}`,
    at: lineOf(finding),
    says: finding.message,
    set: finding.set.name,
  }));
  const expected = scenario.expect.map(({ at = '', says = '', ...rest }) => ({
    ...rest,
    at: expect.stringContaining(at),
    says: expect.stringContaining(says),
  }));
  expect(seen).toMatchObject(expected);
  const aboutPrunes = notes.filter((note) => note.startsWith('No prune'));
  expect(aboutPrunes).toEqual(scenario.note ? [expect.stringContaining(scenario.note)] : []);
}

describeWith('kustomize', 'helm')('sets', () => {
  it.for(cases)('$name: $about', async (scenario) => {
    const box = await repository(scenario);
    const run = async (command: string, ...flags: string[]) =>
      (await cli(box, [command, ...(scenario.check ?? '.').split(' '), '--format=json', ...flags])).json();
    expectFindings(box, await run('check'), scenario);
    expectFindings(box, await run('check', `--kubeconfig=${box.kubeconfig('viewer')}`), scenario);

    const { objects } = await run('diff');
    const changes = objects.filter(({ action }) => action !== 'none' && action !== 'hook');
    const actions = Object.fromEntries(changes.map(({ object, action }) => [`${object.kind}/${object.name}`, action]));
    if (scenario.actions) expect(actions).toEqual(scenario.actions);
    const restarts = objects.filter((each) => each.restarts).map(({ object }) => `${object.kind}/${object.name}`);
    if (scenario.restarts) expect(restarts).toEqual(scenario.restarts);

    const before = await standingObjects(box);
    const real = await box.run('bash', ['-ec', box.script(scenario.apply)]);
    expect(real.status !== 0, real.stderr).toBe(scenario.refused ?? false);
    const after = await standingObjects(box);
    const foretold = Object.keys(actions).filter((name) => actions[name] === 'delete');
    expect(before.filter((name) => !after.includes(name))).toEqual(foretold);
  });
});
