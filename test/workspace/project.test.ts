import Ajv from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import schema from '../../schemas/kube-ownership.schema.json';
import { codes } from '../../server/src/core/findings/registry';
import { printYaml } from '../../server/src/core/manifest/print';
import { applierNames } from '../../server/src/core/tools/plan';
import { findProjectFile, loadProject } from '../../server/src/workspace/project';
import { readProject } from '../../server/src/workspace/project-file';
import { awkwardText, mistyped } from '../core/manifest/arbitraries';
import { folderWith, readerWith } from './folder';

const example = `applier: flux
disable: [field-retained]
rules:
  - files: [apps/**/*.yaml, '!apps/legacy']
    applier: kubectl-server-side
    fieldManager: ci
  - files: ./apps/prod/
    context: prod
    forceConflicts: true
    disable: [overwrite]
  - files: charts/web/**
    namespace: shop
    helm: { release: web, values: [values/prod.yaml] }
`;

const read = (text) => readProject({ file: '/repo/.kube-ownership.yaml', text });

async function projectOf(target, unsaved = new Map()) {
  const files = readerWith(unsaved);
  const file = await findProjectFile(target, files);
  return file && loadProject(file, files);
}

test('rules apply in order, over the settings at the top', async () => {
  const at = folderWith({ '.kube-ownership.yaml': example });
  const project = await projectOf(at('apps/prod/web.yaml'));
  const defaults = { applier: 'flux', disable: ['field-retained'] };
  expect(project.problems).toEqual([]);
  expect(project.settingsFor(at('other.yaml'))).toEqual(defaults);
  expect(project.settingsFor(at('apps/legacy/web.yaml'))).toEqual(defaults);
  expect(project.settingsFor(at('apps/prod/.hidden/web.yaml'))).toEqual({
    applier: 'kubectl-server-side',
    fieldManager: 'ci',
    context: 'prod',
    forceConflicts: true,
    disable: ['field-retained', 'overwrite'],
  });
  for (const name of ['charts/web', 'charts/web/Chart.yaml'])
    expect(project.settingsFor(at(name))).toEqual({
      ...defaults,
      namespace: 'shop',
      helm: [{ release: 'web', values: [at('values/prod.yaml')] }],
    });
});

test.each(['.', './', '**', '*', '!other'])('the glob %s matches everything', (glob) => {
  expect(read(`rules: [{files: '${glob}', context: a}]`).settingsFor('/repo/a/b.yaml').context).toBe('a');
});

test('the nearest file alone counts, saved or not', async () => {
  const at = folderWith({ 'a/.kube-ownership.yaml': example, 'a/b/c/web.yaml': '' });
  const project = await projectOf(at('a/b/c/web.yaml'), new Map([[at('a/b/.kube-ownership.yaml'), 'context: dev']]));
  expect(project.settingsFor(at('a/b/c/web.yaml'))).toEqual({ context: 'dev', disable: [] });
  expect(await projectOf(at('web.yaml'))).toBeUndefined();
});

test.each([
  ['context: a\napplier: argo\n', 2, 'applier must be one of auto, kubectl-server-side'],
  ['context: a\nkubeconfig: ./config\n', 2, 'kubeconfig is not a setting'],
  [
    'rules:\n- files: a\n  helm:\n    command: ./helm\n',
    4,
    'command is not a setting. Use release, values, namespace, context.',
  ],
  ['rules:\n- files: a\n- context: b\n', 3, 'This rule needs files'],
  ['rules:\n- files: ../a\n', 2, 'files must be a glob below'],
  ['rules:\n- files:\n  - a\n  - 1\n', 4, 'Each item of files must be a glob below'],
  ['disable:\n- conflict\n- conflicts\n', 3, 'Each item of disable must be one of conflict'],
  ['helm:\n  values: [https://example.com/a.yaml]\n', 2, 'not a URL'],
  ['\nrules:\n- files: **/a\n', 3, 'needs quotes'],
  ['- files: a\n', 1, 'must be a map'],
  ['context: a\n---\ncontext: b\n', 3, 'one YAML document'],
])('%j has a mistake on line %i', (text, line, message) => {
  expect(read(text).problems).toMatchObject([{ line, message: expect.stringContaining(message) }]);
});

test('a setting with a mistake is left out, and the rest holds', () => {
  const project = read(`applier: argo
context: dev
disable: [nothing, conflict, 1, overwrite]
rules:
  - files: [1, apps, ../up]
    namespace: shop
    helm: { release: Web, values: [a.yaml], chart: b }
  - files: /apps
    context: never
  - context: never
  - never
`);
  expect(project.problems.map(({ line }) => line)).toEqual([1, 3, 3, 5, 5, 7, 7, 8, 10, 11]);
  expect(project.settingsFor('/repo/apps/web.yaml')).toEqual({
    context: 'dev',
    namespace: 'shop',
    helm: [{ values: ['/repo/a.yaml'] }],
    disable: ['conflict', 'overwrite'],
  });
});

test('the schema and the reader accept the same files', () => {
  const isValid = new Ajv({ allowUnionTypes: true }).compile(schema);
  const wrong = fc.oneof(awkwardText, fc.constantFrom(null, 1, true, [], {}, [1], '', '/a', '../a', 'a'.repeat(129)));
  const mostly = (right) => fc.oneof({ arbitrary: right, weight: 12 }, { arbitrary: wrong, weight: 1 });
  const map = (fields) => mostly(fc.record(fields, { requiredKeys: [] }));
  const list = (item) => mostly(fc.array(item, { maxLength: 2 }));
  const name = mostly(fc.constant('web'));
  const settings = {
    applier: mostly(fc.constantFrom(...applierNames)),
    fieldManager: name,
    forceConflicts: mostly(fc.boolean()),
    namespace: name,
    context: name,
    helm: map({ release: name, values: list(name) }),
    disable: list(mostly(fc.constantFrom(...codes))),
  };
  const file = map({ ...settings, rules: list(map({ ...settings, files: fc.oneof(name, list(name)) })) });
  const samples = fc.sample(file, { numRuns: 3000, seed: 1 });
  expect(samples.filter((value) => isValid(value) !== (read(printYaml(value)).problems.length === 0))).toEqual([]);
  expect(samples.filter((value) => isValid(value)).length).toBeGreaterThan(300);
});

test('a mistyped file never throws', () => {
  const withGlob = awkwardText.map((files) => printYaml({ rules: [{ files }] }));
  const property = fc.property(fc.oneof(mistyped(fc.constant(example)), withGlob), (text) => {
    expect(read(text).settingsFor('/repo/apps/a.yaml').disable).toBeInstanceOf(Array);
  });
  fc.assert(property, { numRuns: 2000 });
});
