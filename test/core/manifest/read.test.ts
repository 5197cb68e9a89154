import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lineIndex } from '../../../server/src/core/manifest/positions';
import { readManifests } from '../../../server/src/core/manifest/read';
import { mistyped, scale, validSpec } from './arbitraries';

const configMap = (name, rest = '') => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${rest}`;
const pod = (container) => `apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n  - ${container}\n`;
const custom = (spec) => `apiVersion: example.com/v1\nkind: Sample\nmetadata:\n  name: a\nspec: ${spec}\n`;
const slice = (text, { start, end }) => text.slice(start, end);
const names = (file) => file.manifests.map(({ object }) => object.metadata.name);

describe('places', () => {
  const web = `# 설명 🚀
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, labels: &labels { "app.io/이름": 🚀 } }
spec:
  replicas: 1
  replicas: 2
  selector:
    <<: *labels
  containers:
    - name: app
      args: [a, "b"]
    - |
      text
`;

  describe.each([
    ['LF', web],
    ['CRLF', web.replaceAll('\n', '\r\n')],
    ['a byte-order mark', `\ufeff${web}`],
  ])('%s', (_, text) => {
    const [manifest] = readManifests(text).manifests;

    test.each([
      [[], 4, 'kind'],
      [['metadata', 'labels', 'app.io/이름'], 5, '"app.io/이름"'],
      [['spec', 'replicas'], 8, 'replicas'],
      [['spec', 'selector', 'app.io/이름'], 5, '"app.io/이름"'],
      [['spec', 'containers', 0], 12, 'name'],
      [['spec', 'containers', 0, 'args', 1], 13, '"b"'],
      [['spec', 'containers', 1], 14, '|'],
      [['spec', 'containers', 0, 'absent', 'deeper'], 12, 'name'],
      [['spec', 'constructor'], 6, 'spec'],
    ])('%j is on line %i', (pointer, line, underlined) => {
      const { anchor } = manifest.locate(pointer);
      expect([lineIndex(text).positionAt(anchor.start).line + 1, slice(text, anchor)]).toEqual([line, underlined]);
    });

    test.each([
      ['Deployment', ['kind']],
      ['args', ['spec', 'containers', 0, 'args']],
      ['"b"', ['spec', 'containers', 0, 'args', 1]],
      ['web', ['metadata', 'name']],
    ])('the pointer under %s', (word, pointer) => {
      const found = manifest.pointerAt(text.indexOf(word) + 1);
      expect([found.pointer, slice(text, found.span)]).toEqual([pointer, word]);
    });

    test('comments and indentation point at nothing', () => {
      expect([manifest.pointerAt(3), manifest.pointerAt(text.indexOf('  selector'))]).toEqual([undefined, undefined]);
    });
  });

  test('the items of a JSON List have places of their own', () => {
    const item = (name) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name } });
    const text = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [item('a'), item('b')] }, undefined, 2);
    const values = readManifests(text).manifests.map((one) => slice(text, one.locate(['metadata', 'name']).value));
    expect(values).toEqual(['"a"', '"b"']);
  });

  test('lines', () => {
    const lines = lineIndex('a\r\n🚀b\n\rc');
    expect([0, 1, 2, 3, 4].map(lines.lineText)).toEqual(['a', '🚀b', '', 'c', '']);
    expect([lines.positionAt(5), lines.positionAt(99)]).toEqual([
      { line: 1, character: 2 },
      { line: 3, character: 1 },
    ]);
  });
});

test('an edit keeps the objects of the other documents, and moves their places', () => {
  const before = readManifests([configMap('a'), configMap('b'), configMap('c'), configMap('c')].join('---\n'));
  const after = readManifests(before.text.replace('name: b', 'name: longer'), before);
  expect(after.manifests.map(({ object }, i) => object === before.manifests[i].object)).toEqual([
    true,
    false,
    true,
    true,
  ]);
  expect(after.manifests[2].object).not.toBe(after.manifests[3].object);
  expect(slice(after.text, after.manifests[3].locate(['metadata', 'name']).value)).toBe('c');
});

test('__proto__ is a key like any other', () => {
  const [{ object }] = readManifests(configMap('a', 'data:\n  <<: {__proto__: {x: 1}}\n')).manifests;
  expect(JSON.stringify(object.data)).toBe('{"__proto__":{"x":1}}');
});

test.each([
  ['an open quote', configMap('a', 'data:\n  key: "hunter2\n'), 'syntax', 'key: "hunter2'],
  ['an open bracket', configMap('a', 'data: [hunter2,\n'), 'syntax', 'data: [hunter2,'],
  ['a half-typed key', configMap('a', '  labe\ndata: {}\n'), 'syntax', 'labe'],
  ['a tab', configMap('a', 'data:\n\tkey: hunter2\n'), 'syntax', 'key: hunter2'],
  ['an unknown alias', configMap('a', 'data: *hunter2\n'), 'syntax', 'data: *hunter2'],
  [
    'broken JSON',
    '{"apiVersion": "v1", "kind": "Pod",\n"metadata": {"name" "a"}}\n',
    'syntax',
    '"metadata": {"name" "a"}}',
  ],
  ['a missing kind and apiVersion', 'data: {key: hunter2}\n', 'stray', 'data: {key: hunter2}'],
  ['broken YAML that is no manifest', 'hunter2: [\n', 'syntax', 'hunter2: ['],
  ['a bad escape', configMap('a', 'data: "\\hunter2"\n'), 'syntax', 'data: "\\hunter2"'],
  ['U+2028 in folded text', configMap('a', 'data: >\n  hunter2\u2028  b\n'), 'limit', 'data: >'],
  ['no name', configMap(''), 'incomplete', 'name'],
  ['a name that is a number', configMap('123'), 'incomplete', 'name'],
  ['no metadata', 'apiVersion: apps/v1\nkind: Deployment\n', 'incomplete', 'kind'],
  ['a line joined to the kind', configMap('a').replace('ConfigMap', 'Secret\n  hunter2'), 'syntax', 'kind'],
  ['a value as a key', configMap('a', 'data:\n  a=hunter2: b\n').replace('ConfigMap', 'Secret'), 'syntax', 'a=hunter2'],
  ['no apiVersion', 'kind: Pod\nmetadata:\n  name: a\n', 'incomplete', 'kind'],
  ['no kind', 'apiVersion: v1\nmetadata:\n  name: a\n', 'incomplete', 'apiVersion'],
  ['a list of broken items', 'apiVersion: v1\nkind: List\nitems: [1, 2]\n', 'incomplete', '1'],
  ['a template value', configMap('{{ .Release.Name }}'), 'template', 'name: {{ .Release.Name }}'],
  ['a template action', `{{- if .Values.on }}\n${configMap('a')}{{- end }}\n`, 'template', '{{- if .Values.on }}'],
  ['a quoted template', pod('image: "app:{{ tag }}"'), 'template', 'image'],
  ['a Helm value in text', pod('args: ["{{ .Values.flag }}"]'), 'template', '"{{ .Values.flag }}"'],
  ['a variable in a name', configMap('app-${ENV}'), 'variable', 'name'],
  ['a variable in an image', pod('image: app:$TAG'), 'variable', 'image'],
  ['a variable in a number', pod('ports:\n    - containerPort: $(PORT)'), 'variable', 'containerPort'],
  ['a variable for base64', configMap('a', 'data:\n  key: ${KEY}\n').replace('ConfigMap', 'Secret'), 'variable', 'key'],
  ['SOPS', configMap('a', 'data:\n  key: ENC[AES256_GCM,data:hunter2]\nsops:\n  mac: ENC[x]\n'), 'encrypted', 'kind'],
  [
    'SOPS throughout',
    'apiVersion: ENC[a]\nkind: ENC[b]\nmetadata:\n  name: ENC[c]\nsops:\n  mac: d\n',
    'encrypted',
    'kind',
  ],
])('%s makes one document unreadable', (_, broken, reason, underlined) => {
  const file = readManifests([configMap('before'), broken, configMap('after')].join('---\n'));
  expect(names(file)).toEqual(['before', 'after']);
  expect(file.unreadable.map((one) => [one.reason, slice(file.text, one.span)])).toEqual([[reason, underlined]]);
  expect(file.unreadable[0].message).not.toContain('hunter2');
});

test.each([
  ['a script', configMap('a', 'data:\n  run.sh: |\n    echo ${HOME} $(date) {{ .Values.x }}\n  name: $USER\n')],
  ['arguments', pod('args: ["--pod=$(POD)", "${HOME}", "--format={{.Name}}"]\n    env: [{name: A, value: "${B}"}]')],
  ['annotations', configMap('a', '  annotations:\n    vault: "{{ with secret }}"\n    rewrite: /$1\n')],
  ['an alert rule', custom('{rules: [{labels: {pod: "{{ $labels.pod }}"}}]}')],
  ['an ApplicationSet or a Task', custom('{template: {metadata: {name: "{{cluster}}"}}, image: $(params.image)}')],
  ['generateName', 'apiVersion: batch/v1\nkind: Job\nmetadata:\n  generateName: run-\n'],
])('%s is a manifest', (_, text) => {
  expect(readManifests(text)).toMatchObject({ manifests: [{}], unreadable: [] });
});

test.each([
  [
    'a workflow',
    'on: push\njobs:\n  a:\n    steps:\n    - run: |\n        apiVersion: v1\n        kind: Pod\n        metadata: {}\n',
  ],
  ['values', 'kind: Deployment\nextra:\n  - apiVersion: v1\n    kind: Pod\n    metadata: {name: a}\n'],
  ['a Compose file', 'services:\n  kind:\n    image: ${IMAGE}\n'],
  ['Chart.yaml', 'apiVersion: v2\nname: web\nversion: 1.0.0\n'],
  ['a kustomization', 'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nmetadata:\n  name: a\n'],
  ['a kustomization without apiVersion', 'kind: Kustomization\nmetadata:\n  name: a\n'],
  ['a Component', 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n'],
  ['a kubeconfig', 'apiVersion: v1\nkind: Config\nclusters: []\n'],
  ['a kind cluster', 'kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n'],
  ['an audit policy', 'apiVersion: audit.k8s.io/v1\nkind: Policy\n'],
  ['a Backstage entity', 'apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata:\n  name: a\n'],
  ['a Drone pipeline', 'kind: pipeline\nmetadata:\n  namespace: ci\n'],
  ['a JSON patch', '- op: add\n  path: /kind\n  value: Pod\n'],
  ['a JSON schema', '{"properties": {"apiVersion": {}, "kind": {}, "metadata": {}}}'],
  ['nothing', ''],
])('%s is left alone, even when broken', (_, text) => {
  for (const variant of [text, `${text}  broken: "{{\n`])
    expect(readManifests(variant)).toMatchObject({ manifests: [], unreadable: [] });
});

test.each([
  [configMap('a').replace('kind: ', 'kind:\u00a0'), 'no-break space', 'kind:\u00a0ConfigMap'],
  ['```yaml\n' + configMap('a') + '```\n', 'code fence', '```yaml'],
  ['{\n  // why\n  "apiVersion": "v1",\n  "kind": "Pod"\n}', '// does not start a comment', '// why'],
])('what pasting left behind is named: %j', (text, cause, line) => {
  const [{ message, span }] = readManifests(text).unreadable;
  expect([message, slice(text, span)]).toEqual([expect.stringContaining(cause), line]);
});

test.each([
  ['misspelt metadata', 'apiVersion: cert-manager.io/v1\nkind: Certificate\nmetdata:\n  name: a\nspec: {}\n'],
  ['indented metadata', 'apiVersion: cert-manager.io/v1\nkind: Certificate\n  metadata:\n  name: a\nspec: {}\n'],
  ['a tab before every line', configMap('a').replace(/^(?=.)/gm, '\t')],
])('a manifest with %s is not taken for other YAML', (_, text) => {
  expect(readManifests(text)).toMatchObject({ manifests: [], unreadable: [{}] });
});

describe('limits', { timeout: 120_000 }, () => {
  const laughs = Array.from({ length: 30 }, (_, i) => `\n  a${i + 1}: &a${i + 1} [*a${i}, *a${i}, *a${i}]`).join('');
  const tower = Array.from({ length: 300 }, (_, i) => `\n  a${i + 1}: &a${i + 1} [*a${i}]`).join('');

  test.each([
    ['flow nesting', custom('['.repeat(1e6)), '200 levels'],
    ['block nesting', custom(`\n${'- '.repeat(1e6)}`), '200 levels'],
    [
      'JSON nesting',
      `{"apiVersion":"v1","kind":"Pod","metadata":${'{"a":'.repeat(1e5)}1${'}'.repeat(1e5 + 1)}`,
      '200 levels',
    ],
    ['nesting through aliases', custom(`\n  a0: &a0 x${tower}`), '200 levels'],
    ['a chain of merges', custom(`\n  a0: &a0 {}${tower.replaceAll('[', '{<<: ').replaceAll(']', '}')}`), '200 levels'],
    ['alias expansion', custom(`\n  a0: &a0 x${laughs}`), '100 times'],
    ['a flood of tokens', custom(`[${'1,'.repeat(600_000)}]`), '1,000,000 tokens'],
    ['size', custom('a'.repeat(65 * 1024 * 1024)), '64 MB'],
  ])('%s is refused by name', (_, text, limit) => {
    expect(readManifests(text).unreadable).toMatchObject([
      { reason: 'limit', message: expect.stringContaining(limit) },
    ]);
  });

  test('large real objects are far from them', () => {
    const keys = Array.from({ length: 20_000 }, (_, i) => `  key${i}: *value\n`).join('');
    const text = configMap('a', `data:\n  big: |\n${'    0123456789\n'.repeat(100_000)}  first: &value text\n${keys}`);
    expect(Object.keys(readManifests(text).manifests[0].object.data)).toHaveLength(20_002);
  });
});

test(
  'arbitrary text never throws, and every place lies on one line of it',
  () => {
    const manifests = validSpec.map((spec) => configMap('a', spec));
    const texts = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.json(),
      mistyped(manifests),
      mistyped(mistyped(manifests)),
    );
    const property = fc.property(fc.array(texts, { maxLength: 3 }), fc.nat(300), (parts, offset) => {
      const text = parts.join('---\n');
      const file = readManifests(text);
      const anchors = file.manifests.map((one) => one.locate(one.pointerAt(offset)?.pointer ?? []).anchor);
      for (const span of [...anchors, ...file.unreadable.map(({ span }) => span)]) {
        expect(0 <= span.start && span.start <= span.end && span.end <= text.length).toBe(true);
        expect(slice(text, span)).not.toMatch(/[\r\n]/);
      }
    });
    fc.assert(property, { numRuns: 2000 * scale });
  },
  30_000 * scale,
);
