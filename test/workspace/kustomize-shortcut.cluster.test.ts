import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Failure } from '../../server/src/core/failure';
import { Inputs } from '../../server/src/core/revisions';
import { Files } from '../../server/src/workspace/files';
import { renderForReal } from '../../server/src/workspace/kustomize/real-render';
import { shortcut } from '../../server/src/workspace/kustomize/shortcut';
import { SourceReader } from '../../server/src/workspace/kustomize/sources';
import { trace } from '../../server/src/workspace/kustomize/trace';
import { runs, timeout } from '../properties/settings';
import { describeWith } from '../support/cluster';
import { configMap, deployment } from '../support/manifests';
import { folderWith, readerWith } from './folder';
import { onPath, printedBy } from './kustomize';
import { applyEdit, edit, overlay } from './overlay-arbitraries';

const read = (folder) => new SourceReader().read(folder, readerWith());

const firstRender = async (folder) => renderForReal(await read(folder), undefined, { env: onPath('kustomize') });

const web = deployment({ replicas: 1, container: 'env: [{ name: A, value: a }, { name: B, value: "1" }]' });
const patch = (spec) => `apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }\nspec: ${spec}\n`;
const envPatch = (name) =>
  patch(`{ template: { spec: { containers: [{ name: web, env: [{ name: ${name}, value: a }] }] } } }`);
const patched = (text, target = '') => ({ settings: `patches: [{ path: p.yaml, ${target} }]`, 'p.yaml': text });

/** What is typed over what in the base or else the patch, and the overlay's other files. */
const taken = [
  ['replicas: 1', 'replicas: 12', { settings: 'namePrefix: p-\nnamespace: shop\ncommonLabels: { tier: a }' }],
  ['"1"', '"8080"', {}],
  ['nginx:1.25', 'nginx:1.26', { settings: 'images: [{ name: other, newTag: "1" }]' }],
  ['value: a', 'value: b', patched(envPatch('C'))],
  ['paused: true', 'paused: false', patched(patch('{ paused: true }'), 'target: { kind: Deployment }')],
];
const notTaken = [
  ['name: A', 'name: C', {}],
  ['"1"', '"yes"', {}],
  ['value: a', 'value: 1', {}],
  ['replicas: 1', 'replicas: 2\n  paused: true', {}],
  ['replicas: 1', 'replicas: 2', { settings: 'replicas: [{ name: web, count: 1 }]' }],
  ['nginx:1.25', 'other:1.25', { settings: 'images: [{ name: other, newTag: "1" }]' }],
  ['value: a', 'value: b', patched(envPatch('A'))],
  [
    'value: a',
    'value: b',
    patched(`{ apiVersion: v1, kind: List, items: [{ ${envPatch('A').trim().replaceAll('\n', ', ')} }] }`),
  ],
  ['&n 1', '&n 2', { 'a.yaml': web.replace('replicas: 1', 'replicas: &n 1\n  minReadySeconds: *n') }],
  ['value: a', 'value: b', { settings: 'configMapGenerator: [{ name: a, files: [a.yaml] }]' }],
  [
    'a: b',
    'a: c',
    { 'a.yaml': configMap({ a: 'b' }, 'a\n  annotations: { internal.config.kubernetes.io/needsHashSuffix: enabled }') },
  ],
  [
    'value: a',
    'value: b',
    {
      settings:
        'vars: [{ name: V, objref: { apiVersion: apps/v1, kind: Deployment, name: web }, fieldref: { fieldPath: "spec.template.spec.containers[0].env[0].value" } }]',
    },
  ],
];

describeWith('kustomize')('the shortcut for an edited scalar', () => {
  async function attempt(from, to, { settings = '', ...others }) {
    const files = { 'kustomization.yaml': `resources: [a.yaml]\n${settings}`, 'a.yaml': web, ...others };
    const at = folderWith(files);
    const last = await firstRender(at());
    const file = ['a.yaml', 'p.yaml'].find((name) => files[name].includes(from));
    writeFileSync(at(file), files[file].replace(from, to));
    return { at, outputs: shortcut(last, await read(at())) };
  }

  test.each(taken)('is taken from %j to %j (%#)', async (from, to, files) => {
    const { at, outputs } = await attempt(from, to, files);
    expect(outputs?.map(({ object }) => object)).toEqual(await printedBy('kustomize', at()));
  });

  test.each(notTaken)('is not taken from %j to %j (%#)', async (from, to, files) => {
    expect((await attempt(from, to, files)).outputs).toBeUndefined();
  });

  test(
    'gives what kustomize does, whenever it is taken',
    async () => {
      const counts = { base: 0, patch: 0, declined: 0 };
      // Edits build on each other, so that one run of kustomize judges many.
      const edits = fc.array(edit, { minLength: 60, maxLength: 60 });
      const property = fc.asyncProperty(overlay, edits, async (written, edits) => {
        const files = { ...written };
        const at = folderWith(files);
        let last = await firstRender(at('prod')).catch((error) =>
          error instanceof Failure ? undefined : Promise.reject(error),
        );
        fc.pre(last !== undefined);
        const [editor, reader] = [new Files(), new SourceReader()];
        for (const one of edits) {
          const { file, text } = applyEdit(files, one);
          editor.setText(at(file), text);
          const sources = await reader.read(at('prod'), editor.reader(new Inputs()));
          const outputs = shortcut(last, sources);
          counts[!outputs ? 'declined' : file.includes('patch') ? 'patch' : 'base']++;
          if (outputs) {
            files[file] = text;
            writeFileSync(at(file), text);
            last = trace(sources, outputs, last.routes);
          } else editor.setText(at(file), files[file]);
        }
        expect(last.rendered.objects.map(({ object }) => object)).toEqual(await printedBy('kustomize', at('prod')));
      });
      const settings = runs(25);
      await fc.assert(property, { ...settings, endOnFailure: true });
      expect(counts.base).toBeGreaterThan(settings.numRuns);
      expect(counts.patch).toBeGreaterThan(settings.numRuns);
      expect(counts.declined).toBeGreaterThan(settings.numRuns);
    },
    timeout,
  );
});
