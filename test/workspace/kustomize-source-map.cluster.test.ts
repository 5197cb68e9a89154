import { expect, test } from 'vitest';
import { Inputs } from '../../server/src/core/revisions';
import { describeWith } from '../support/cluster';
import { configMap, deployment } from '../support/manifests';
import { folderWith } from './folder';
import { describePlace, editorWith, render } from './kustomize';

const patch = (name, rest) => `apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: ${name}\n${rest}\n`;
const plugin = (kind, rest) => `apiVersion: builtin\nkind: ${kind}\nmetadata: { name: extra }\n${rest}\n`;

const repository = {
  'base/kustomization.yaml': `resources: [apps.yaml, plain.yaml]
configMapGenerator: [{ name: conf, files: [app.conf, logo.png] }]
secretGenerator: [{ name: db, envs: [db.env] }]
generatorOptions: { disableNameSuffixHash: true }
`,
  'base/apps.yaml': ['web', 'api', 'old'].map((name) => deployment({ name, replicas: 1 })).join('---\n'),
  'base/plain.yaml': configMap({ a: 'b' }, 'plain'),
  'base/app.conf': 'text',
  'base/logo.png': Buffer.from([0xff, 1]),
  'base/db.env': 'A=b',
  'other/kustomization.yaml': `resources: [other.yaml]
generators: [generator.yaml]
transformers: [labeller.yaml]
configurations: [fields.yaml]
crds: [crd.json]
`,
  'other/other.yaml': configMap({ a: 'b' }, 'other'),
  'other/generator.yaml': plugin('ConfigMapGenerator', 'files: [extra.txt]\noptions: { disableNameSuffixHash: true }'),
  'other/extra.txt': 'text',
  'other/labeller.yaml': plugin(
    'LabelTransformer',
    'labels: { a: b }\nfieldSpecs: [{ path: metadata/labels, create: true }]',
  ),
  'other/fields.yaml': 'namePrefix: []\n',
  'other/crd.json': '{}',
  'part/kustomization.yaml':
    'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: [{ path: api.yaml }]',
  'part/api.yaml': patch('api', 'spec:\n  paused: true'),
  'prod/kustomization.yaml': `namespace: shop
resources: [../base, ../other]
components: [../part]
labels: [{ pairs: { tier: gold } }]
patches:
  - path: web.yaml
  - path: drop.yaml
  - { path: ops.yaml, target: { kind: Deployment } }
  - { path: early.yaml, target: { labelSelector: tier=gold } }
replicas:
  - name: web
    count: 7
replacements: [{ path: copy.yaml }]
`,
  'prod/web.yaml': patch('web', 'spec:\n  replicas: 5'),
  'prod/drop.yaml': patch('old', '$patch: delete'),
  'prod/ops.yaml': '- { op: add, path: /spec/minReadySeconds, value: 1 }',
  'prod/early.yaml': '- { op: add, path: /early, value: 1 }',
  'prod/copy.yaml': 'source: { name: web }\ntargets: [{ select: { name: plain }, fieldPaths: [data.a] }]',
  'prod/unused.yaml': patch('web', ''),
  'schema/kustomization.yaml': 'resources: [../other]\nopenapi: { path: schema.json }\ntransformers: [plugins]',
  'schema/schema.json': '{"definitions": {}}',
  'schema/plugins/kustomization.yaml': 'resources: [prefix.yaml]',
  'schema/plugins/prefix.yaml': plugin('PrefixTransformer', 'prefix: p-\nfieldSpecs: [{ path: metadata/name }]'),
};

const shaped = {
  prod: {
    'base/apps.yaml': 'api web',
    'base/plain.yaml': 'plain',
    'base/app.conf': 'conf',
    'base/logo.png': 'conf',
    'base/db.env': 'db',
    'base/kustomization.yaml': 'api conf db plain web',
    'other/kustomization.yaml': 'extra other',
    'other/generator.yaml': 'extra',
    'other/extra.txt': 'extra',
    'other/labeller.yaml': 'extra other',
    'other/fields.yaml': 'extra other',
    'other/crd.json': 'extra other',
    'part/kustomization.yaml': 'api',
    'part/api.yaml': 'api',
    'prod/kustomization.yaml': 'api conf db extra other plain web',
    'prod/web.yaml': 'web',
    'prod/drop.yaml': '',
    'prod/ops.yaml': 'api web',
    // Patches run before the labels of their own kustomization are added.
    'prod/early.yaml': '',
    'prod/copy.yaml': 'plain',
  },
  schema: {
    'other/other.yaml': 'p-other',
    'schema/schema.json': 'p-extra p-other',
    'schema/plugins/kustomization.yaml': 'p-extra p-other',
    'schema/plugins/prefix.yaml': 'p-extra p-other',
  },
};

const namesOf = (objects) =>
  objects
    .map(({ object }) => object.metadata.name)
    .sort()
    .join(' ');

describeWith('kustomize')("an overlay's source map", () => {
  test.each(Object.entries(shaped))(
    'gives the objects that each file of %s declares or changes',
    async (name, files) => {
      const at = folderWith(repository);
      const rendered = await render(at(name));
      const expected = { ...files, 'prod/unused.yaml': '' };
      const found = Object.keys(expected).map((file) => [file, namesOf(rendered.objectsFrom(at(file)))]);
      expect(Object.fromEntries(found)).toEqual(expected);
    },
  );

  test.each(Object.entries(shaped))('rests on each file that %s reads, and on no other', async (name, files) => {
    const editor = editorWith(repository);
    const outdates = async (file) => {
      const inputs = new Inputs();
      await editor.render(name, inputs);
      await editor.save(file, repository[file]);
      return inputs.haveChanged;
    };
    for (const file of Object.keys(files)) expect(await outdates(file), file).toBe(true);
    expect(await outdates('prod/unused.yaml')).toBe(false);
  });

  test('gives the other lines that have a say in a field', async () => {
    const at = folderWith(repository);
    const [web] = (await render(at('prod'))).objectsFrom(at('prod/web.yaml'));
    const related = (...pointer) => web.relatedTo(pointer).map((place) => describePlace(at, place));
    expect(describePlace(at, web.locate(['spec', 'replicas']))).toBe('prod/kustomization.yaml: count: 7');
    expect(related('spec', 'replicas')).toEqual(['base/apps.yaml: replicas: 1', 'prod/web.yaml: replicas: 5']);
    expect([related('spec', 'minReadySeconds'), related('metadata', 'name'), related('spec', 'absent')]).toEqual([
      [],
      [],
      [],
    ]);
  });

  test.each([
    ['old', 'shop', 'base/apps.yaml', 'prod/drop.yaml: $patch: delete'],
    ['old', 'shop', undefined, 'prod/drop.yaml: $patch: delete'],
    ['old', 'elsewhere', undefined, 'prod/kustomization.yaml: resources: [../base, ../other]'],
    ['gone', 'shop', 'base/sub/gone.yaml', 'base/kustomization.yaml: resources: [apps.yaml, plain.yaml]'],
    ['gone', 'shop', 'part/gone.yaml', 'prod/kustomization.yaml: resources: [../base, ../other]'],
    ['gone', 'shop', 'dropped/gone.yaml', 'prod/kustomization.yaml: resources: [../base, ../other]'],
  ])('gives the line that leaves out %s in %s, once in %s', async (name, namespace, formerFile, line) => {
    const at = folderWith(repository);
    const id = { apiVersion: 'apps/v1', kind: 'Deployment', namespace, name };
    const place = (await render(at('prod'))).omissionOf(id, formerFile && at(formerFile));
    expect(describePlace(at, place)).toBe(line);
    expect(place.text.slice(place.anchor.start, place.anchor.end)).toMatch(/^(resources|\$patch)$/);
  });

  test('follows an object that is deleted and declared anew', async () => {
    const at = folderWith({
      ...repository,
      'top/kustomization.yaml': 'namespace: shop\nresources: [../prod, new.yaml]',
      'top/new.yaml': deployment({ name: 'old' }),
    });
    const rendered = await render(at('top'));
    expect([at('top/new.yaml'), at('base/apps.yaml')].map(rendered.objectsFrom).map(namesOf)).toEqual([
      'old',
      'api web',
    ]);
  });
});
