import { expect } from 'vitest';
import { cli } from '../support/cli-in-process';
import { sandbox } from '../support/cluster';
import { eventually } from '../support/eventually';

const predictionCodes = [
  'conflict',
  'rejected',
  'overwrite',
  'reverts-to-default',
  'field-deleted',
  'field-retained',
  'unchecked',
];

export async function prepare(scenario) {
  const box = await sandbox();
  // A new CRD's schema and a new Deployment's revision arrive a moment after the write.
  if (scenario.setup) await box.bash(`NS=${box.namespace} FILE=manifest.yaml\n${scenario.setup}`);
  await eventually(async () => {
    const { items } = await box.driver.must('GET', `/apis/apps/v1/namespaces/${box.namespace}/deployments`);
    expect(items.every(({ metadata, status }) => status.observedGeneration === metadata.generation)).toBe(true);
  });
  if (scenario.manifest) box.write('manifest.yaml', scenario.manifest);
  return box;
}

export function applierFlags({ applier, manager, force }) {
  return [
    `--applier=${applier}`,
    ...(manager ? [`--field-manager=${manager}`] : []),
    ...(force ? ['--force-conflicts'] : []),
  ];
}

/** Checks the manifest and compares the findings with the scenario's. */
export async function expectFindings(box, scenario, flags: string[], basis: string) {
  const result = await cli(box, ['check', 'manifest.yaml', '--format=json', ...flags]);
  expect(result.stderr).toBe('');
  const findings = result.json().findings.filter(({ code }) => predictionCodes.includes(code));
  const byPath = (a, b) => (a.path ?? '').localeCompare(b.path ?? '');
  const expected = scenario.expect.map(({ serverPath, ...rest }) => ({ ...rest, basis }));
  expect(findings.toSorted(byPath), flags.join(' ')).toMatchObject(expected.toSorted(byPath));
  expect(result.status).toBe(expected.some(({ code }) => code === 'conflict' || code === 'rejected') ? 1 : 0);
  expect(result.stdout).not.toMatch(/sample-one|sample-two|c2FtcGxl/);
  return result.json();
}

/** Runs the real command, which must be refused exactly where we said so, and leave what `diff` showed. */
export async function expectRealApplyAgrees(box, scenario) {
  const diff = async () =>
    (await cli(box, ['diff', 'manifest.yaml', '--format=json', '--no-dry-run', ...applierFlags(scenario)])).json()
      .objects[0];
  const predicted = await diff();
  const real = await box.run('bash', ['-ec', scenario.apply], { env: { FILE: 'manifest.yaml' } });
  const isRefused = scenario.expect.some(({ code }) => code === 'conflict' || code === 'rejected');
  expect(real.status !== 0, real.stderr).toBe(isRefused);
  if (isRefused) return;
  const values = (yaml: string) =>
    yaml.replace(
      / {2}# (owners?:|no owner).*|, changed| {2}annotations:\n| {4}deployment.kubernetes.io\/revision.*\n/g,
      '',
    );
  expect(values((await diff()).before)).toBe(values(predicted.after));
}
