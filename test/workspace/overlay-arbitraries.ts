import fc from 'fast-check';
import { stringify } from 'yaml';
import { documentsOf } from '../../server/src/workspace/cursor';

// Overlays whose parts meet in the same few fields, with values so few that they often agree by chance.

const word = fc.constantFrom('a', 'b');
const count = fc.constantFrom(1, 2);
const workload = fc.constantFrom('web', 'api');
const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const few = (item, maxLength = 2) => fc.array(item, { maxLength });
const oneOf = (...values) => fc.constantFrom(...values);
const rarely = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 7 }, { arbitrary: rare, weight: 1 });
const byName = (item) => fc.uniqueArray(item, { minLength: 1, maxLength: 2, selector: ({ name }) => name });
const withName = (name, fields) => fc.tuple(name, some(fields)).map(([name, rest]) => ({ name, ...rest }));

const container = withName(oneOf('main', 'side'), {
  image: oneOf('shop:1', 'proxy:1'),
  args: fc.array(word, { minLength: 1, maxLength: 2 }),
  env: byName(fc.record({ name: oneOf('A', 'B'), value: oneOf('a', 'b', '1', 'true') })),
  envFrom: fc.constant([{ configMapRef: { name: 'settings', optional: true } }]),
  ports: fc.tuple(oneOf(80, 81), count).map(([containerPort, hostPort]) => [{ containerPort, hostPort }]),
  resources: fc.record({ limits: fc.record({ cpu: oneOf('100m', 1) }) }),
});
const labels = some({ tier: word, team: word });
const deploymentBody = fc
  .record({
    marks: some({ labels, annotations: some({ note: word }) }),
    spec: some({ replicas: count, minReadySeconds: count, paused: fc.boolean() }),
    pod: some({ serviceAccountName: word, tolerations: few(fc.record({ key: word, value: word })) }),
    podLabels: labels,
    containers: byName(container),
  })
  .map(({ marks, spec, pod, podLabels, containers }) => ({
    metadata: marks,
    spec: { ...spec, template: { metadata: { labels: podLabels }, spec: { ...pod, containers } } },
  }));
const widgetBody = fc.record({ spec: some({ size: count, containers: byName(container) }) });
const settingsBody = fc.record({ data: fc.record({ a: word, b: word }) });

const object = (apiVersion, kind, name, body) =>
  fc
    .tuple(name, body)
    .map(([name, { metadata, ...rest }]) => ({ apiVersion, kind, metadata: { name, ...metadata }, ...rest }));
const deploymentOf = (name, body = deploymentBody) => object('apps/v1', 'Deployment', name, body);
const widgetOf = (body = widgetBody) => object('example.com/v1', 'Widget', fc.constant('gear'), body);
const configMapOf = (name) => object('v1', 'ConfigMap', name, settingsBody);

const inPod = (spec) => ({ spec: { template: { spec } } });
const directive = oneOf(
  { spec: { replicas: null } },
  { spec: { $patch: 'replace', replicas: 1, minReadySeconds: 1, template: { spec: { containers: [] } } } },
  inPod({ containers: [{ name: 'side', $patch: 'delete' }] }),
  inPod({ containers: [{ name: 'main', image: 'shop:1' }, { $patch: 'replace' }] }),
);
const target = oneOf(
  { kind: 'Deployment' },
  { name: 'web' },
  { kind: 'Deployment', name: 'a.*' },
  { kind: 'Deployment', name: 'base-web' },
  { kind: 'Deployment', labelSelector: 'tier=a' },
  { kind: 'Deployment', annotationSelector: 'note=a' },
);
const operation = oneOf(
  { op: 'add', path: '/spec/replicas', value: 1 },
  { op: 'add', path: '/spec/paused', value: true },
  { op: 'add', path: '/spec/template/spec/containers/0/image', value: 'shop:1' },
  { op: 'add', path: '/spec/template/spec/containers/0', value: { name: 'first', args: ['a'] } },
  { op: 'copy', from: '/spec/template/spec/containers/0', path: '/spec/copied' },
  { op: 'add', path: '/metadata/labels', value: { tier: 'a' } },
);
const patch = fc.oneof(
  { weight: 4, arbitrary: fc.record({ content: deploymentOf(workload, rarely(deploymentBody, directive)) }) },
  { weight: 2, arbitrary: fc.record({ content: deploymentOf(workload), target }) },
  { weight: 2, arbitrary: fc.record({ content: fc.array(operation, { minLength: 1, maxLength: 2 }), target }) },
  { weight: 1, arbitrary: fc.record({ content: widgetOf() }) },
  { weight: 1, arbitrary: fc.record({ content: configMapOf(oneOf('settings', 'made')) }) },
);

const replacement = fc.record({
  source: oneOf(
    { kind: 'ConfigMap', name: 'settings', fieldPath: 'data.a' },
    { kind: 'Deployment', name: 'api', fieldPath: 'spec.template.spec.containers.0.name' },
  ),
  targets: fc
    .tuple(
      oneOf({ name: 'web' }, { kind: 'Deployment' }),
      oneOf('spec.template.spec.containers.*.env.[name=A].value', 'metadata.annotations.note'),
    )
    .map(([select, path]) => [{ select, fieldPaths: [path], options: { create: true } }]),
});
const sometimes = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, { arbitrary, weight: 1 });
const layer = (name) =>
  fc.record({
    patches: few(patch),
    settings: fc.record({
      namePrefix: sometimes(fc.constant(`${name}-`)),
      namespace: sometimes(fc.constant(name)),
      images: sometimes(oneOf([{ name: 'shop', newTag: '1' }], [{ name: 'proxy', newName: 'shop' }])),
      replicas: sometimes(fc.tuple(fc.record({ name: workload, count }))),
      labels: sometimes(fc.tuple(fc.record({ pairs: fc.record({ tier: word }), includeSelectors: fc.boolean() }))),
      commonAnnotations: sometimes(fc.record({ note: word })),
      replacements: sometimes(fc.tuple(replacement)),
    }),
  });

const print = (value) => stringify(value, { aliasDuplicateObjects: false });

function filesOf(folder, { patches, settings }, own) {
  const entries = patches.map(({ target }, index) => ({ path: `patch${index}.yaml`, target }));
  return {
    [`${folder}/kustomization.yaml`]: print({ ...own, ...settings, patches: entries }),
    ...Object.fromEntries(patches.map(({ content }, index) => [`${folder}/patch${index}.yaml`, print(content)])),
  };
}

/** The files of a base, a Component and an overlay in `prod`. */
export const overlay = fc
  .record({
    apps: fc.tuple(deploymentOf(fc.constant('web')), deploymentOf(fc.constant('api')), widgetOf()),
    settings: configMapOf(fc.constant('settings')),
    base: layer('base'),
    part: sometimes(layer('part')),
    prod: layer('prod'),
    generator: sometimes(
      oneOf({ name: 'settings', behavior: 'merge', literals: ['a=a'] }, { name: 'more', literals: ['a=a'] }),
    ),
    isSettingsEmbedded: rarely(fc.constant(false), fc.constant(true)),
  })
  .map(({ apps, settings, base, part, prod, generator, isSettingsEmbedded }) => ({
    'base/apps.yaml': apps.map(print).join('---\n'),
    'base/settings.yaml': print(settings),
    ...filesOf('base', base, {
      resources: ['apps.yaml', 'settings.yaml'],
      configMapGenerator: [{ name: 'made', literals: ['a=a'], files: isSettingsEmbedded ? ['settings.yaml'] : [] }],
    }),
    ...(part && filesOf('part', part, { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component' })),
    ...filesOf('prod', prod, {
      resources: ['../base'],
      components: part ? ['../part'] : [],
      configMapGenerator: generator ? [generator] : [],
    }),
  }));

const awkward = oneOf(
  'yes',
  '"yes"',
  'null',
  '',
  '1.0',
  '010',
  '1e3',
  '2001-01-01',
  '1:30',
  '"a"',
  '7',
  'a #b',
  '$(A)',
  '1_0',
);

/** Picks a scalar of the files, and what to type in its place. */
export const edit = fc.record({
  position: fc.noBias(fc.nat()),
  choice: fc.noBias(fc.nat()),
  awkward: rarely(fc.constant(undefined), awkward),
});

const alike = [
  [/^\d+$/, ['1', '2', '0', '80', '81', '123456789']],
  [/^(true|false)$/, ['true', 'false']],
  [/^"/, ['"1"', '"20"', '"true"', '"false"']],
  [/:\d/, ['shop:1', 'shop:22', 'proxy:1', 'other/app:1.2']],
  [/./, ['a', 'b', 'two words', '--flag=on', '250Mi', '1.2.3', '/a/b', 'main', 'side', 'settings', 'A']],
];

function scalarsOf(cursor) {
  if (typeof cursor.value !== 'object') return [cursor];
  const children = cursor.entries().filter(([key]) => key !== 'apiVersion' && key !== 'kind');
  return [...cursor.items(), ...children.map(([, value]) => value)].flatMap(scalarsOf);
}

export function applyEdit(files, { position, choice, awkward }) {
  const editable = Object.entries(files).filter(([file]) => !file.endsWith('kustomization.yaml'));
  const scalars = editable.flatMap(([file, text]) => documentsOf({ file, text }).flatMap(scalarsOf));
  const { source, span } = scalars[position % scalars.length];
  const old = source.text.slice(span.start, span.end);
  const others = alike.find(([pattern]) => pattern.test(old))[1].filter((one) => one !== old);
  const typed = awkward ?? others[choice % others.length];
  return { file: source.file, text: source.text.slice(0, span.start) + typed + source.text.slice(span.end) };
}
