import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { textEdits } from '../../server/src/core/manifest/edit';
import { readManifests } from '../../server/src/core/manifest/read';
import { applyTextEdits } from '../../server/src/core/manifest/splices';
import { describeWith } from '../support/cluster';
import { folderWith } from './folder';
import { describePlace, onPath, render } from './kustomize';

const web = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  minReadySeconds: 5
  paused: false
  template:
    spec:
      containers:
        - name: proxy
          image: proxy:1
        - name: app
          image: shop:1
          args: [serve]
          envFrom:
            - configMapRef: { name: settings }
          env:
            - { name: MODE, value: base }
            - { name: KEPT, value: kept }
`;

const repository = {
  'base/kustomization.yaml': `resources: [web.yaml, service.yaml]
configMapGenerator:
  - name: settings
    literals:
      - COLOR=blue
      - SIZE=small
    envs: [settings.env]
    files: [conf/app.conf]
`,
  'base/web.yaml': web,
  'base/service.yaml': 'apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  ports:\n    - port: 80\n',
  'base/settings.env': '# comment\nREGION=eu\n',
  'base/conf/app.conf': 'text',
  'prod/kustomization.yaml': `namePrefix: prod-
namespace: shop
resources: [../base]
labels:
  - pairs:
      tier: gold
patches:
  - path: size.yaml
  - path: ops.yaml
    target: { kind: Deployment, name: w.* }
images:
  - name: shop
    newTag: '2'
configMapGenerator:
  - name: settings
    behavior: merge
    literals: [COLOR=red]
`,
  'prod/size.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web # patched
spec:
  replicas: 5
  paused: null
  template:
    spec:
      containers:
        - name: app
          env:
            - name: MODE
              value: prod
`,
  'prod/ops.yaml': `- op: add
  path: /spec/template/spec/containers/0/args/-
  value: --fast
- op: add
  path: /spec/strategy
  value:
    type: Recreate
- op: remove
  path: /spec/minReadySeconds
`,
  'dev/kustomization.yaml': `nameSuffix: -dev
namespace: dev
resources: [../base]
components: [../debug]
replicas:
  - name: web
    count: 2
patches:
  - target: { kind: Service }
    patch: |-
      - op: replace
        path: /spec/ports/0/port
        value: 8080
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        minReadySeconds: 0
  - target: { labelSelector: tier=gold }
    patch: '[{"op": "add", "path": "/spec/paused", "value": false}]'
replacements:
  - source: { kind: Service, fieldPath: metadata.name }
    targets:
      - select: { kind: Deployment }
        fieldPaths:
          - spec.template.spec.containers.[name=app].env.[name=KEPT].value
`,
  'debug/kustomization.yaml': `apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
commonAnnotations:
  debug: 'on'
transformers: [image.yaml]
`,
  'debug/image.yaml':
    'apiVersion: builtin\nkind: ImageTagTransformer\nmetadata: { name: a }\nimageTag:\n  name: proxy\n  newName: debug\n',
  'all/kustomization.yaml': 'resources: [../prod, ../dev]\n',
};

const objectOf = ({ objects }, name) =>
  objects.find(({ object }) => `${object.kind}/${object.metadata.name}`.startsWith(name));
const pointerOf = (path) =>
  path
    .replace(/^#/, 'spec.template.spec.containers.')
    .split('.')
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step));

// The strategic patch moves the container "app" to the front in prod.
const places = {
  'Deployment/prod-web': {
    kind: 'base/web.yaml: kind: Deployment',
    'metadata.name': 'base/web.yaml: name: web',
    'metadata.namespace': 'prod/kustomization.yaml: namespace: shop',
    'metadata.labels.tier': 'prod/kustomization.yaml: tier: gold',
    'spec.replicas': 'prod/size.yaml: replicas: 5',
    'spec.paused': 'prod/size.yaml: paused: null',
    'spec.strategy.type': 'prod/ops.yaml: type: Recreate',
    'spec.minReadySeconds': 'prod/ops.yaml: path: /spec/minReadySeconds',
    '#0.image': "prod/kustomization.yaml: newTag: '2'",
    '#0.args.0': 'base/web.yaml: args: [serve]',
    '#0.args.1': 'prod/ops.yaml: path: /spec/template/spec/containers/0/args/-',
    '#0.env.0.value': 'prod/size.yaml: value: prod',
    '#0.env.1.value': 'base/web.yaml: - { name: KEPT, value: kept }',
    '#0.envFrom.0.configMapRef.name': 'base/web.yaml: - configMapRef: { name: settings }',
    '#1.image': 'base/web.yaml: image: proxy:1',
  },
  'ConfigMap/prod-settings-': {
    'data.COLOR': 'prod/kustomization.yaml: literals: [COLOR=red]',
    'data.SIZE': 'base/kustomization.yaml: - SIZE=small',
    'data.REGION': 'base/settings.env: REGION=eu',
  },
  'Deployment/web-dev': {
    'spec.replicas': 'dev/kustomization.yaml: count: 2',
    'spec.minReadySeconds': 'dev/kustomization.yaml: minReadySeconds: 0',
    'spec.paused': 'base/web.yaml: paused: false',
    'spec.template.metadata.annotations.debug': "debug/kustomization.yaml: debug: 'on'",
    '#0.image': 'debug/image.yaml: newName: debug',
    '#1.image': 'base/web.yaml: image: shop:1',
    '#1.env.1.value': 'dev/kustomization.yaml: - spec.template.spec.containers.[name=app].env.[name=KEPT].value',
  },
  'Service/web-dev': { 'spec.ports.0.port': 'dev/kustomization.yaml: path: /spec/ports/0/port' },
  'Service/prod-web': { 'spec.ports.0.port': 'base/service.yaml: - port: 80' },
};

describeWith('kustomize', 'kubectl')('Kustomize', () => {
  describe.each(['kustomize', 'kubectl'])('through %s', (program) => {
    test.each(Object.entries(places))('each field of %s leads to its line, and back', async (name, expected) => {
      const at = folderWith(repository);
      const rendering = await render(at('all'), { env: onPath(program) });
      const rendered = objectOf(rendering, name);
      for (const [field, line] of Object.entries(expected)) {
        const place = rendered.locate(pointerOf(field));
        expect.soft(describePlace(at, place), field).toBe(line);
        const back = rendering.fieldsAt(place.file, place.anchor.start + 1).filter((one) => one.rendered === rendered);
        expect
          .soft(
            back.map(({ pointer }) => pointer),
            field,
          )
          .toContainEqual(pointerOf(field));
      }
    });
  });

  test('a line of the base stands for a field in each overlay', async () => {
    const at = folderWith(repository);
    const fields = (await render(at('all'))).fieldsAt(at('base/web.yaml'), web.indexOf('shop:1'));
    expect(Object.fromEntries(fields.map(({ rendered, pointer }) => [rendered.object.metadata.name, pointer]))).toEqual(
      {
        'prod-web': pointerOf('#0.image'),
        'web-dev': pointerOf('#1.image'),
      },
    );
  });

  test('what is missing is placed at its parent in the base, or at the generator', async () => {
    const at = folderWith(repository);
    const rendering = await render(at('prod'));
    const place = objectOf(rendering, 'Deployment').locate(pointerOf('#0.env.2'));
    expect([describePlace(at, place), place.pointer]).toEqual(['base/web.yaml: env:', pointerOf('#1.env.2')]);
    const generated = objectOf(rendering, 'ConfigMap');
    expect(describePlace(at, generated.locate(['data', 'GONE']))).toBe('base/kustomization.yaml: - name: settings');
    expect(describePlace(at, generated.locate(['data', 'app.conf']))).toContain('files: [conf/app.conf]');
  });

  test.each([
    ['prod', 'spec.replicas'],
    ['dev', 'spec.minReadySeconds'],
  ])('an unsaved edit to the patch of %s is rendered, and nothing is written', async (overlay, field) => {
    const at = folderWith(repository);
    const listing = readdirSync(at(), { recursive: true });
    const { file, text, manifest, pointer } = objectOf(await render(at(overlay)), 'Deployment').locate(
      pointerOf(field),
    );
    const edited = applyTextEdits(text, textEdits(readManifests(text), manifest, [{ set: pointer, value: 9 }]));
    const rendering = await render(at(overlay), { unsaved: new Map([[file, edited]]) });
    expect(objectOf(rendering, 'Deployment').object.spec[pointer[1]]).toBe(9);
    expect([readFileSync(file, 'utf8'), readdirSync(at(), { recursive: true })]).toEqual([text, listing]);
  });

  test('links to folders are followed, and files keep the path that was opened', async () => {
    const at = folderWith({ ...repository, 'linked/kustomization.yaml': 'resources: [inner]' });
    symlinkSync(at('prod'), at('linked/inner'));
    symlinkSync(at(), at('opened'));
    const rendered = objectOf(await render(at('opened/linked')), 'Deployment');
    expect(rendered.locate(['spec', 'replicas']).file).toBe(at('opened/linked/inner/size.yaml'));
    expect(objectOf(await render(at('opened/prod')), 'Deployment').file).toBe(at('opened/base/web.yaml'));
  });

  test('a rendered object with a variable in it is not checked', async () => {
    const at = folderWith({ ...repository, 'base/web.yaml': web.replace('proxy:1', 'proxy:${TAG}') });
    const { objects, problems } = await render(at('prod'));
    expect(objects.map(({ object }) => object.kind)).toEqual(['ConfigMap', 'Service']);
    expect(problems.map((one) => [one.message, describePlace(at, one)])).toEqual([
      [expect.stringContaining('a variable that has not been expanded'), 'base/web.yaml: image: proxy:${TAG}'],
    ]);
  });
});
