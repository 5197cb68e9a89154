import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { cli } from '../support/cli-in-process';

const declarations = ['Kustomization', 'HelmRelease'];
const kinds = 'configmaps,secrets,deployments,persistentvolumeclaims,kustomizations,helmreleases,gitrepositories';

/** With full rights, read-only and from a snapshot. Where the case has an `apply`, it must delete what was foretold. */
export async function runScenario(box, scenario) {
  await box.step(`${scenario.setup}\ncommit\n${scenario.edit ?? ''}`);
  const snapshot = path.join(box.plane.dir, `${box.namespace}.json`);
  const before = await box.bash(`kubectl get ${kinds} -o json --show-managed-fields | tee ${snapshot}`);
  const run = async (command: string, ...flags: string[]) =>
    (await cli(box, [command, ...(scenario.check ?? '.').split(' '), '--format=json', ...flags])).json();
  const readOnly = [`--kubeconfig=${box.kubeconfig('viewer')}`];
  const [checked, { objects }, fromSnapshot] = await Promise.all([
    run('check'),
    run('diff', ...readOnly),
    run('check', `--snapshot=${snapshot}`, `--namespace=${box.namespace}`),
  ]);

  expectFindings(box, checked, scenario);
  expectFindings(box, fromSnapshot, scenario);
  const changes = objects.filter(
    ({ action, object }) => action !== 'none' && !(action === 'update' && declarations.includes(object.kind)),
  );
  const actions = Object.fromEntries(changes.map(({ object, action }) => [`${object.kind}/${object.name}`, action]));
  expect(actions).toEqual(scenario.actions);
  if (!scenario.apply) return;

  await box.step(scenario.apply);
  const after = standing(await box.bash(`kubectl get ${kinds} -o json`));
  const gone = [...standing(before)].filter(([uid]) => !after.has(uid)).map(([, name]) => name);
  expect(gone.sort()).toEqual(
    Object.keys(actions)
      .filter((name) => actions[name] === 'delete')
      .sort(),
  );
}

function standing(list: string) {
  const { items } = JSON.parse(list);
  const kept = items.filter(({ metadata }) => !metadata.deletionTimestamp);
  return new Map(kept.map(({ kind, metadata }) => [metadata.uid, `${kind}/${metadata.name}`]));
}

function expectFindings(box, { findings, notes }, scenario) {
  const seen = findings
    .filter(({ code }) => !['restarts-pods', 'not-in-snapshot'].includes(code))
    .map((finding) => ({
      ...finding,
      object: finding.object && `${finding.object.kind}/${finding.object.name}`,
      at: readFileSync(path.join(box.dir, finding.file), 'utf8').split('\n')[finding.line - 1],
      says: finding.message,
      set: finding.set.name,
    }));
  const expected = scenario.expect.map(({ at = '', says = '', ...rest }) =>
    expect.objectContaining({ ...rest, at: expect.stringContaining(at), says: expect.stringContaining(says) }),
  );
  expect(seen).toEqual(expect.arrayContaining(expected));
  expect(seen, JSON.stringify(seen)).toHaveLength(expected.length);
  if (scenario.note) expect(notes).toContainEqual(expect.stringContaining(scenario.note));
}
