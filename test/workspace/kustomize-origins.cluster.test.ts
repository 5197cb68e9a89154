import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { describeWith } from '../support/cluster';
import { configMap, deployment } from '../support/manifests';
import { folderWith } from './folder';
import { describePlace, editorWith, onPath, printedBy, render } from './kustomize';

const top = 'app/kustomization.yaml';
const rename = (name) =>
  `- { source: { name: ${name}, fieldPath: data.next }, targets: [{ select: { name: ${name} }, fieldPaths: [metadata.name] }] }`;

/** The object that was declared as a comes out as b, so that names alone lead to the wrong file. */
const base = {
  'base/kustomization.yaml': `resources: [a.yaml, b.yaml, web.yaml]
secretGenerator: [{ name: db, envs: [db.env] }]
commonAnnotations: { note: old }
replacements:
${rename('b')}
${rename('a')}`,
  'base/a.yaml': configMap({ next: 'b' }, 'a'),
  'base/b.yaml': configMap({ next: 'c' }, 'b'),
  'base/web.yaml': deployment(),
  'base/db.env': 'PASSWORD=hunter2',
};
const overlay = (lines = '') => ({ [top]: `resources: [../base]\n${lines}` });
const filesOf = ({ objects }) => objects.map(({ file }) => path.basename(file));
const origins = ['a.yaml', 'b.yaml', 'kustomization.yaml', 'web.yaml'];

const overlays = {
  'a prefix': overlay('namePrefix: p-'),
  'origin annotations of its own': overlay('buildMetadata: [originAnnotations, managedByLabel]'),
  'the kind Component': {
    [top]: 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [../base]',
  },
  'a patch that replaces all annotations': overlay(
    `patches: [{ target: { name: web }, patch: '[{"op": "replace", "path": "/metadata/annotations", "value": {}}]' }]`,
  ),
  'a replacement that origin annotations would alter': overlay(`replacements:
- { source: { name: web }, targets: [{ select: { name: web }, fieldPaths: [metadata.annotations.note] }] }`),
};

describeWith('kustomize', 'kubectl')("Kustomize's origin annotations", () => {
  afterEach(() => vi.unstubAllEnvs());

  describe.each(['kustomize', 'kubectl'])('through %s', (program) => {
    test.each(Object.entries(overlays))('give the files, and change no object, with %s', async (_, files) => {
      const at = folderWith({ ...base, ...files });
      const expected = await printedBy(program, at('app'));
      for (const unsaved of [new Map(), new Map([[at(top), `${files[top]}\n`]])]) {
        const rendered = await render(at('app'), { env: onPath(program), unsaved });
        expect(rendered.objects.map(({ object }) => object)).toEqual(expected);
        expect(filesOf(rendered)).toEqual(origins);
        expect(describePlace(at, rendered.objects[0].locate(['data', 'next']))).toBe('base/a.yaml: next: b');
      }
    });
  });

  test('lead through a link', async () => {
    const at = folderWith({ ...base, ...overlay(), 'deep/down/kustomization.yaml': 'resources: [link]' });
    symlinkSync(at('app'), at('deep/down/link'));
    expect(filesOf(await render(at('deep/down')))).toEqual(origins);
  });

  test('take no copy of a saved file', async () => {
    const listing = folderWith({})('listing');
    const editor = editorWith({ ...base, ...overlay() }, `[ "$TMPDIR" ] && find "$TMPDIR" -type f >> '${listing}'`);
    expect(filesOf(await editor.render('app'))).toEqual(origins);
    const files = readFileSync(listing, 'utf8').trim().split('\n');
    expect(files.map((file) => file.split(path.sep).slice(-2))).toEqual([['wrapper', 'kustomization.yaml']]);
  });

  test('are asked for again only when a name or its file has changed', async () => {
    const editor = editorWith({ ...base, ...overlay() });
    await editor.render('app');
    await editor.save('base/web.yaml', deployment({ replicas: 1 }));
    expect([filesOf(await editor.render('app')), editor.runs()]).toEqual([origins, 3]);
    await editor.save('base/a.yaml', base['base/b.yaml']);
    await editor.save('base/b.yaml', base['base/a.yaml']);
    expect(filesOf(await editor.render('app')).slice(0, 2)).toEqual(['b.yaml', 'a.yaml']);
  });

  test('are done without where there is no temporary folder', async () => {
    const at = folderWith({ ...base, ...overlay() });
    vi.stubEnv('TMPDIR', at('absent'));
    expect(filesOf(await render(at('app'))).slice(2)).toEqual(origins.slice(2));
  });
});
