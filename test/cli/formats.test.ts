import path from 'node:path';
import { expect, it } from 'vitest';
import { configMap } from '../support/manifests';
import { sarifErrors } from './sarif-schema';
import { shop } from './shop';

function repository() {
  const place = shop();
  place.write('my app/설정, 100%.yaml', configMap({ mode: 'fast' }));
  return place;
}

it('SARIF is valid against the schema, with findings and without', async () => {
  const { check, write } = repository();
  const result = await check(['.', 'gone.yaml', '-', '--format=sarif'], { input: configMap({ a: 'b' }, 'new') });
  const log = result.json();
  expect([sarifErrors(log), result.status]).toEqual([[], 2]);

  const [{ results, tool, invocations }] = log.runs;
  expect(results.map(({ ruleIndex, level }) => [tool.driver.rules[ruleIndex].id, level])).toEqual([
    ['unchecked', 'note'],
    ['not-in-snapshot', 'note'],
    ['field-deleted', 'warning'],
    ['conflict', 'error'],
  ]);
  expect(results[3].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'my%20app/%EC%84%A4%EC%A0%95%2C%20100%25.yaml' },
    region: { startLine: 6, startColumn: 3, endColumn: 7 },
  });
  expect(invocations[0].executionSuccessful).toBe(false);

  const clean = (await check([write('clean.yaml', configMap({ currency: 'EUR' })), '--format=sarif'])).json();
  expect([sarifErrors(clean), clean.runs[0].results]).toEqual([[], []]);
  results[3].level = 'information';
  expect(sarifErrors(log)).not.toEqual([]);
});

it('GitHub annotations name the file from the root of the checkout', async () => {
  const { check, dir } = repository();
  const { stdout, status } = await check(['.', '--format=github'], { env: { GITHUB_WORKSPACE: path.dirname(dir) } });
  const file = `${path.basename(dir)}/my app/설정%2C 100%25.yaml`;
  expect(stdout.split('\n').map((line) => line.replace(/(?<=.)::.*/, ''))).toEqual([
    `::warning file=${file},line=5,col=1,endColumn=5,title=field-deleted%3A ConfigMap shop/settings`,
    `::error file=${file},line=6,col=3,endColumn=7,title=conflict%3A ConfigMap shop/settings`,
    '::notice',
    '1 error and 1 warning in 1 object.',
    '',
  ]);
  expect(status).toBe(1);
});

it('a GitHub annotation for standard input names no file', async () => {
  const { stdout } = await shop().check(['-', '--format=github'], { input: configMap({ currency: 'EUR', mode: 'x' }) });
  expect(stdout).toMatch(/^::error title=conflict%3A ConfigMap shop\/settings::The apply will be refused/);
});
