import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { describeWith } from '../support/cluster';
import { configMap, deployment } from '../support/manifests';
import { folderWith } from './folder';
import { describePlace, editorWith, onPath, printedBy, render } from './kustomize';

const top = 'app/kustomization.yaml';
const annotated = (annotations) =>
  configMap({ a: 'b' }, 'noted').replace('data:\n  a', `  annotations:${annotations}\ndata:\n  a`);
const base = {
  'base/kustomization.yaml': 'resources: [web.yaml, noted.yaml]\nsecretGenerator: [{ name: db, envs: [db.env] }]',
  'base/web.yaml': deployment({ container: 'envFrom: [{ secretRef: { name: db } }]' }),
  'base/noted.yaml': annotated('\n    a: |\n      one\n\n      two\n    z: last'),
  'base/db.env': 'PASSWORD=hunter2',
};
const overlay = (lines = '') => ({ [top]: `resources: [../base]\n${lines}` });
const jsonPatch = (operation) => overlay(`patches: [{ target: { name: noted }, patch: '[${operation}]' }]`);

const overlays = {
  'a prefix and a hash': overlay('namePrefix: p-'),
  'an order of its own': overlay('sortOptions: { order: fifo }'),
  'the managed-by label': overlay('buildMetadata: [managedByLabel]'),
  'origin annotations of its own': overlay('buildMetadata: [originAnnotations]'),
  'transformer annotations': overlay('namePrefix: p-\nbuildMetadata: [transformerAnnotations]'),
  'a base that asks for origins': {
    ...overlay(),
    'base/kustomization.yaml': 'resources: [web.yaml]\nbuildMetadata: [originAnnotations]',
  },
  'empty annotations': { ...overlay(), 'base/noted.yaml': annotated(' {}') },
  'null annotations': { ...overlay(), 'base/noted.yaml': annotated('') },
  'a Component': { [top]: 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [../base]' },
  'a patch that replaces the annotations': jsonPatch(
    '{"op": "replace", "path": "/metadata/annotations", "value": {"b": "c"}}',
  ),
  'a replacement that copies the annotations': overlay(`replacements:
- source: { name: noted, fieldPath: metadata.annotations }
  targets: [{ select: { name: web }, fieldPaths: [spec.template.metadata.annotations], options: { create: true } }]`),
  'a folder whose name needs escapes': {
    [top]: 'resources: [🚀 a long name that makes the printer fold the annotation over more lines than one]',
    'app/🚀 a long name that makes the printer fold the annotation over more lines than one/kustomization.yaml':
      'resources: [../../base]',
  },
};

describeWith('kustomize', 'kubectl')("Kustomize's origin annotations", () => {
  afterEach(() => vi.unstubAllEnvs());

  describe.each(['kustomize', 'kubectl'])('through %s', (program) => {
    test.each(Object.entries(overlays))('make no difference to an overlay with %s', async (_, files) => {
      const at = folderWith({ ...base, ...files });
      const expected = await printedBy(program, at('app'));
      for (const unsaved of [new Map(), new Map([[at(top), `${files[top]}\n`]])]) {
        const { objects } = await render(at('app'), { env: onPath(program), unsaved });
        expect(objects.map(({ object }) => object)).toEqual(expected);
        expect(objects.find(({ object }) => object.kind === 'Deployment').file).toBe(at('base/web.yaml'));
      }
    });

    test.each(['', 'buildMetadata: [originAnnotations]'])('tell apart objects that swap names (%j)', async (line) => {
      const at = folderWith({
        'a.yaml': configMap({ next: 'b' }, 'a'),
        'b.yaml': configMap({ next: 'c' }, 'b'),
        'kustomization.yaml': `resources: [a.yaml, b.yaml]\n${line}
replacements:
- { source: { name: b, fieldPath: data.next }, targets: [{ select: { name: b }, fieldPaths: [metadata.name] }] }
- { source: { name: a, fieldPath: data.next }, targets: [{ select: { name: a }, fieldPaths: [metadata.name] }] }`,
      });
      for (const unsaved of [new Map(), new Map([[at('a.yaml'), `${configMap({ next: 'b' }, 'a')}\n`]])]) {
        const { objects } = await render(at(), { env: onPath(program), unsaved });
        expect(
          objects.map((one) => [one.object.metadata.name, describePlace(at, one.locate(['data', 'next']))]),
        ).toEqual([
          ['b', 'a.yaml: next: b'],
          ['c', 'b.yaml: next: c'],
        ]);
      }
    });
  });

  test('take one run, and no copy of a saved file', async () => {
    const listing = folderWith({})('listing');
    const editor = editorWith({ ...base, ...overlay() }, `find "$TMPDIR" -type f >> '${listing}'`);
    expect((await editor.render('app')).objects).toHaveLength(3);
    const files = readFileSync(listing, 'utf8').trim().split('\n');
    expect(files.map((file) => file.split(path.sep).slice(-2))).toEqual([['wrapper', 'kustomization.yaml']]);
  });

  test('take one run to fail', async () => {
    const editor = editorWith({ ...base, ...overlay('patches: [{ path: absent.yaml }]') });
    expect((await editor.render('app')).problems).toHaveLength(1);
    expect(editor.runs()).toBe(1);
  });

  test.each([
    ['cannot be made', 'absent'],
    ['lies inside the overlay, which kustomize takes for a cycle', 'app/tmp'],
  ])('are done without where the temporary folder %s', async (_, temporary) => {
    const at = folderWith({ ...base, ...overlay() });
    mkdirSync(at('app/tmp'));
    vi.stubEnv('TMPDIR', at(temporary));
    const { objects } = await render(at('app'));
    expect(objects.map(({ file }) => path.basename(file))).toEqual(['noted.yaml', 'kustomization.yaml', 'web.yaml']);
  });
});
