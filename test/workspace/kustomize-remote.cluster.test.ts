import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { configMap } from '../support/manifests';
import { describeWith, programs } from '../support/cluster';
import { folderWith } from './folder';
import { describePlace, failureOf, render } from './kustomize';

const top = 'kustomization.yaml';
const plugin = (kind: string, fields: string) =>
  `{ apiVersion: builtin, kind: ${kind}, metadata: { name: a }, ${fields} }`;
const patcher = (fields: string) => plugin('PatchTransformer', fields);
const withPlugin = (config: string, list = 'transformers') => ({ [top]: `${list}: [a.yaml]`, 'a.yaml': config });

/** A loopback server for one test, which answers every request with `body`. */
async function serving(body = '') {
  let requests = 0;
  const server = createServer((_, response) => {
    requests++;
    response.end(body);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/a.yaml`, requests: () => requests };
}

/** URL stands for the address of the test's own server. */
const fetching: Record<string, Record<string, string>> = {
  ...Object.fromEntries(
    [
      'Resources: [URL]',
      'RESOURCES: [URL]',
      're\u017fource\u017f: [URL]',
      'Resources: []\nresources: [URL]',
      'resources: [URL]\nResources: []',
      '<<: { Resources: [URL] }',
      'Bases: [URL]',
      'CRDs: [URL]',
      'Configurations: [URL]',
      'OpenAPI: { path: URL }',
      'PatchesStrategicMerge: [URL]',
      'Patches: [{ Path: URL }]',
      'Patches: [{ path: URL }]\npatches: [{ target: { kind: A } }]',
      'patchesjson6902: [{ PATH: URL, target: { name: a } }]',
      'Replacements: [{ Path: URL }]',
      'ConfigMapGenerator: [{ name: a, Files: [key=URL] }]',
      'secretgenerator: [{ name: a, Envs: [URL] }]',
      'secretGenerator: [{ name: a, ENV: URL }]',
      'Generators: [URL]',
      'Transformers: [URL]',
      'Validators: [URL]',
      `Transformers: ['${patcher('Path: URL')}']`,
    ].map((text) => [text, { [top]: text }]),
  ),
  'a base': { [top]: 'Resources: [base]', [`base/${top}`]: 'Resources: [URL]' },
  'a Component': { [top]: 'Components: [part]', [`part/${top}`]: 'Kind: Component\nResources: [URL]' },
  PatchTransformer: withPlugin(patcher('PATH: URL')),
  PatchJson6902Transformer: withPlugin(plugin('PatchJson6902Transformer', 'Path: URL, target: { name: a }')),
  PatchStrategicMergeTransformer: withPlugin(plugin('PatchStrategicMergeTransformer', 'Paths: [URL]')),
  ReplacementTransformer: withPlugin(plugin('ReplacementTransformer', 'Replacements: [{ Path: URL }]')),
  ValueAddTransformer: withPlugin(plugin('ValueAddTransformer', 'targetfilepath: URL')),
  SecretGenerator: withPlugin(plugin('SecretGenerator', 'Envs: [URL]'), 'generators'),
  ConfigMapGenerator: withPlugin(plugin('ConfigMapGenerator', 'Files: [key=URL]'), 'generators'),
  'a List of plugins': withPlugin(`{ apiVersion: v1, kind: List, items: [${patcher('path: URL')}] }`),
  'a plugin that only kustomize can parse': withPlugin(
    patcher(`path: URL, unused: ${'['.repeat(600)}${']'.repeat(600)}`),
  ),
  'a plugin that a patch gives the address': {
    [top]: 'transformers: [plugins]',
    [`plugins/${top}`]: `resources: [a.yaml]\npatches: [{ target: { name: a }, path: edit.yaml }]`,
    'plugins/a.yaml': patcher('path: local.yaml'),
    'plugins/edit.yaml': '[{ "op": "replace", "path": "/path", "value": "URL" }]',
  },
};

describeWith('kustomize')('a kustomization is read as kustomize reads it', () => {
  test.each(Object.entries(fetching))('%j makes kustomize fetch, and is refused', async (_, files) => {
    const { url, requests } = await serving();
    const at = folderWith(
      Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replace('URL', url)])),
    );

    expect((await failureOf(render(at()))).message).toMatch(/^[\w/]+\.yaml:\d names a remote base/);
    expect(requests()).toBe(0);
    await promisify(execFile)(programs.kustomize, ['build', at()], { env: {} }).catch(() => undefined);
    expect(requests()).toBeGreaterThan(0);
  });

  test('a remote resource is fetched only on request', async () => {
    const web =
      'apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }\nspec: { replicas: 1, paused: false }\n';
    const { url, requests } = await serving(web);
    const at = folderWith({
      'base/kustomization.yaml': `resources:\n- ${url}\n`,
      'prod/kustomization.yaml': 'namePrefix: p-\nresources: [../base]\nreplicas: [{ name: web, count: 3 }]\n',
      'patch/kustomization.yaml': `patches: [{ path: '${url}' }]\n`,
      'plugin/kustomization.yaml': 'transformers: [a.yaml]\n',
      'plugin/a.yaml': `{ apiVersion: builtin, kind: PatchTransformer, metadata: { name: a }, path: '${url}' }`,
      'nested/kustomization.yaml': 'transformers: [outer]\n',
      'nested/outer/kustomization.yaml': 'resources: [inner]\n',
      'nested/outer/inner/kustomization.yaml': 'resources: [a.yaml]\n',
      'nested/outer/inner/a.yaml': `{ apiVersion: builtin, kind: PatchTransformer, metadata: { name: a }, path: '${url}' }`,
    });
    const refusal = await failureOf(render(at('prod')));
    expect(refusal.message).toMatch(/^\.\.\/base\/kustomization\.yaml:2 names a remote base/);
    expect(describePlace(at, refusal)).toBe(`base/kustomization.yaml: - ${url}`);
    for (const folder of ['patch', 'plugin', 'nested'])
      expect((await failureOf(render(at(folder)))).message).toContain('remote');
    expect(requests()).toBe(0);
    const [rendered] = (await render(at('prod'), { allowRemote: true })).objects;
    expect(describePlace(at, rendered.locate(['spec', 'paused']))).toBe(`base/kustomization.yaml: - ${url}`);
    expect(describePlace(at, rendered.locate(['spec', 'replicas']))).toContain('count: 3');
  });

  test('a folder with @ in its name is local', async () => {
    const at = folderWith({
      [top]: 'resources: [app@v1]',
      [`app@v1/${top}`]: 'resources: [a.yaml]',
      'app@v1/a.yaml': configMap({}, 'a'),
    });
    expect((await render(at())).objects.map(({ object }) => object.metadata.name)).toEqual(['a']);
  });

  test('keys in any letter case name local files, and lead to their lines', async () => {
    const text = `Resources: [unused.yaml]
resources: [base]
NamePrefix: p-
Patches: [{ Path: patch.yaml, Target: { Kind: ConfigMap } }]
CommonLabels: { Tier: gold, tier: tin }
`;
    const at = folderWith({
      [top]: text,
      'unused.yaml': configMap({}, 'unused'),
      'patch.yaml': '- { op: add, path: /data/b, value: patched }',
      [`base/${top}`]: 'RESOURCES: [a.yaml]\nConfigMapGenerator: [{ Name: made, Literals: [c=d] }]',
      'base/a.yaml': configMap({ a: 'plain' }, 'a'),
    });
    const [plain, made, ...others] = (await render(at())).objects;
    const written = (rendered, ...pointer) => {
      const { file, text, anchor } = rendered.locate(pointer);
      return `${path.relative(at(), file)}: ${text.slice(anchor.start, anchor.end)}`;
    };
    expect([plain.object.metadata.name, others]).toEqual(['p-a', []]);
    expect([
      written(plain, 'data', 'a'),
      written(plain, 'data', 'b'),
      written(plain, 'metadata', 'labels', 'Tier'),
      written(made, 'data', 'c'),
    ]).toEqual(['base/a.yaml: a', 'patch.yaml: path', `${top}: Tier`, `base/${top}: c`]);
  });
});
