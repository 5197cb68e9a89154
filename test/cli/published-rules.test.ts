import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { crdOf, instanceOf, policyOf, rule } from '../differential/published/support';
import { cli, cliPath, scratch } from '../support/cli';

const managedFields = [
  { manager: 'setup', operation: 'Update', apiVersion: 'v1', fieldsType: 'FieldsV1', fieldsV1: {} },
];
const other = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default', managedFields } };
const documents = (objects) => objects.map((each) => stringify(each, { aliasDuplicateObjects: false })).join('---\n');

/** Each refusal as its line's text and its message. */
async function refusals(snapshot, files, place = scratch(), env = {}) {
  place.write('dump.yaml', documents([other, ...snapshot]));
  const lines = readFileSync(place.write('files.yaml', documents(files)), 'utf8').split('\n');
  const result = await cli(place, ['check', 'files.yaml', '--snapshot=dump.yaml', '--format=json'], { env });
  const { findings } = result.json();
  expect(findings.filter(({ code }) => code === 'unchecked')).toEqual([]);
  return findings
    .filter(({ code }) => code === 'rejected')
    .map(({ line, message }) => `${lines[line - 1].trim()} | ${message}`);
}

const queues = (tier) => crdOf('Queue', { type: 'object', properties: { tier: { type: 'string', ...tier } } });
const [strict, relaxed] = [queues({ enum: ['gold', 'silver'] }), queues({ enum: ['gold', 'legacy'] })];
const queue = (tier: string) => instanceOf(strict, { tier });

it.each([
  ['the snapshot', [strict], []],
  ['the files', [], [strict]],
  ['both', [strict], [strict]],
])('refuses by a CRD in %s', async (_, snapshot, files) => {
  expect(await refusals(snapshot, [...files, queue('legacy')])).toEqual([
    expect.stringMatching(/^tier: legacy \| .*"legacy" is not one of gold, silver/),
  ]);
});

it('refuses only what both refuse where the files change the CRD', async () => {
  const objects = ['legacy', 'silver', 'tin'].map((tier) => instanceOf(strict, { tier }, tier));
  expect(await refusals([strict], [relaxed, ...objects])).toEqual([expect.stringMatching(/^tier: tin /)]);
});

const pinned = policyOf('pinned', {
  matchConstraints: { resourceRules: [rule('apps', 'deployments')] },
  variables: [{ name: 'containers', expression: 'object.spec.template.spec.containers' }],
  validations: [{ expression: "variables.containers.all(c, !c.image.endsWith(':latest'))", message: 'pin the image' }],
});
const containers = ['a:1', 'b:latest', 'c:1'].map((image) => ({ name: image[0], image }));
const labels = { app: 'web' };
const web = {
  ...{ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' } },
  spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } },
};

it("places a policy's denial on the field that decided it", async () => {
  expect(await refusals(pinned, [web])).toEqual([expect.stringMatching(/^image: b:latest \| .*pinned.*pin the image/)]);
});

it('foretells no denial of an object that a mutating webhook sees first', async () => {
  const hook = (resource: string) => ({
    ...{ apiVersion: 'admissionregistration.k8s.io/v1', kind: 'MutatingWebhookConfiguration' },
    ...{ metadata: { name: 'hook' }, webhooks: [{ name: 'hook.example.com', rules: [rule('apps', resource)] }] },
  });
  expect(await refusals([...pinned, hook('deployments')], [web])).toEqual([]);
  expect(await refusals([...pinned, hook('daemonsets')], [web])).toHaveLength(1);
});

it("shows no value of a Secret in a policy's denial", async () => {
  const policy = policyOf('nosy', {
    matchConstraints: { resourceRules: [rule('', 'secrets')] },
    validations: [
      { expression: 'false', message: 'no Secrets', messageExpression: 'object.data.token' },
      { expression: "{'a': true}[object.data.token]" },
    ],
  });
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'key' }, stringData: { token: 'hunter2' } };
  const said = (await refusals(policy, [secret])).map((each) => each.split(' | ')[1]).join();
  expect(said).toMatch(/no Secrets/);
  expect(said).not.toMatch(/hunter2|aHVudGVyMg/);
});

it.each([
  ['neither library', { enum: ['gold'] }, [false, false]],
  ['only the patterns', { pattern: '^g' }, [false, true]],
  ['CEL', { 'x-kubernetes-validations': [{ rule: "self == 'gold'" }] }, [true, true]],
])('loads %s for a schema that needs no more', async (_, tier, expected) => {
  const place = scratch();
  await refusals([queues(tier)], [queue('gold')], place, { NODE_V8_COVERAGE: `${place.dir}/coverage` });
  const [file] = readdirSync(`${place.dir}/coverage`);
  const { result } = JSON.parse(readFileSync(`${place.dir}/coverage/${file}`, 'utf8'));
  const ranges = result.find(({ url }) => url.endsWith('cli.js')).functions.map(({ ranges }) => ranges[0]);
  // Texts that each library sets up as it loads.
  const hasRun = ['Octal escape must be 3 digits', 'missing argument to repetition operator'].map((text) => {
    const mark = readFileSync(cliPath, 'utf8').indexOf(text);
    const around = ranges.filter(({ startOffset, endOffset }) => startOffset <= mark && mark < endOffset);
    // The first is the whole bundle, and the second the library's module.
    return around[1].count > 0;
  });
  expect(hasRun).toEqual(expected);
});
