import fc from 'fast-check';

const some = <T>(...values: T[]) => fc.constantFrom(...values);
const perhaps = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });

const expressions = [
  ...[
    'plain',
    '${A}',
    '"${N}"',
    '${N}',
    'x-${A}-${B}',
    '$A',
    '$${A}',
    '${UNSET:=fallback}',
    '${A:-other}',
    '${EMPTY:-d}',
  ],
  ...[
    '${A^^}',
    '${B,,}',
    '${A^}',
    '${#A}',
    '${A:1:2}',
    '${B/./-}',
    '${B//o/0}',
    '${B#*.}',
    '${B%.*}',
    '${B%%.*}',
    '${FLAG}',
  ],
];
const variables = { A: 'alpha', B: 'Shop.Foo.example', N: '3', FLAG: 'true', EMPTY: '' };

const widget = (name: string) =>
  fc
    .record({
      values: fc.array(some(...expressions), { minLength: 1, maxLength: 5 }),
      namespace: some('', ', namespace: own'),
      annotations: some('', '', '', ', annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}'),
    })
    .map(({ values, namespace, annotations }) => {
      const lines = values.map((value, index) => `  v${index}: ${value}\n`).join('');
      return `apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: ${name}${namespace}${annotations}}\nspec:\n${lines}`;
    });

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers: [{name: a, image: 'web:1', envFrom: [{configMapRef: {name: made}}]}, {name: b, image: helper}]
`;
const image = some(
  { name: 'web', newTag: '2' },
  { name: 'web', newName: 'mirror/web' },
  { name: 'helper', newName: 'other', newTag: 'v3' },
  { name: 'web', digest: `sha256:${'a'.repeat(64)}` },
);
const patch = some(
  { target: { kind: 'Widget' }, patch: '[{"op": "add", "path": "/spec/patched", "value": "${A}"}]' },
  {
    target: { kind: 'Deployment' },
    patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: any}, spec: {replicas: 4}}',
  },
  { target: { name: 'two' }, patch: '{apiVersion: v1, kind: Widget, metadata: {name: two}, $patch: delete}' },
);
const shared = { namePrefix: some('a-', 'b-'), nameSuffix: some('-y', '-z') };
const lists = {
  images: fc.uniqueArray(image, { selector: ({ name }) => name }),
  patches: fc.array(patch, { maxLength: 2 }),
};

/** The files of a repository, and the spec of a Kustomization for its folder `app`. */
export const repositories = fc
  .record({
    one: widget('one'),
    two: widget('two'),
    outside: widget('outside'),
    part: widget('part'),
    hasInner: fc.boolean(),
    top: perhaps(fc.record({ ...shared, ...lists, namespace: some('of-file') }, { requiredKeys: [] })),
    spec: fc.record(
      {
        ...{ ...shared, ...lists, targetNamespace: some('target'), components: some(['../part']) },
        postBuild: some({ substitute: variables }, { substitute: variables }, {}),
      },
      { requiredKeys: [] },
    ),
  })
  .map(({ one, two, outside, part, hasInner, top, spec }) => {
    const generator = { configMapGenerator: [{ name: 'made', literals: ['host=${B}'] }] };
    const resources = ['one.yaml', 'web.yml', hasInner ? 'inner' : 'inner/two.yaml', '../outside.yaml'];
    const files = {
      ...{ 'app/one.yaml': one, 'app/web.yml': deployment, 'app/inner/two.yaml': two, 'outside.yaml': outside },
      'app/left-out.json': JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'json' } }),
      'part/part.yaml': part,
      'part/kustomization.yaml':
        'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [part.yaml]\n',
      ...(hasInner && { 'app/inner/kustomization.yaml': JSON.stringify({ resources: ['two.yaml'], ...generator }) }),
      ...(top && { 'app/kustomization.yaml': JSON.stringify({ ...top, resources }) }),
    };
    return { files, spec };
  });
