import fc from 'fast-check';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { documentAddress, schemes } from '../../server/src/protocol';
import { lab } from '../lsp/lab';
import { describeWith } from '../support/cluster';
import { configMap } from '../support/manifests';
import { damagedForms } from './damage';
import { base64, expectNoTrace, marker, outputsOf, secret, served } from './secret-traces';
import { runs, timeout } from './settings';
import { tour } from './tour';

const secretText = (field: string, value: string) =>
  `apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n  labels:\n    app: shop\n${field}:\n  password: ${value}\n`;
const someDamagedForms = (text: string) => fc.sample(fc.constantFrom(...damagedForms(text)), runs(6));
const nearText = configMap({ a: 'mine' }, 'near');

/** Live objects that another manager owns, so that there are findings with excerpts, and owners to blame. */
async function contestedLab() {
  const box = await lab();
  await box.applyAs('other', configMap({ a: 'theirs', password: 'theirs' }, 'near'));
  await box.applyAs('other', stringify(secret('db', { data: { password: 'YQ==' } })));
  return box;
}

async function expectNoTraceInCommands(box, ...expected: string[]) {
  const flags = ['.', '--applier=kubectl-server-side'];
  const outputs = await outputsOf(box, [
    ['check', ...flags],
    ['check', ...flags, '--format=sarif'],
    ['diff', ...flags, '--force-conflicts', '--no-dry-run'],
    ['blame', '.'],
  ]);
  expectNoTrace(outputs);
  for (const text of expected) expect(outputs[0].stdout).toContain(text);
  expect(outputs[0].stdout).not.toMatch(/(kind|name): \(hidden\)/);
  return outputs;
}

describeWith('helm', 'kustomize')('no Secret value reaches any output after a slip', { timeout }, () => {
  it('in a plain file', async () => {
    const box = await contestedLab();
    const [plain, encoded] = [secretText('stringData', marker), secretText('data', base64(marker))];
    const asItem = (text: string) => `- ${text.trimEnd().replaceAll('\n', '\n  ')}\n`;
    const byHand = [
      plain + nearText,
      encoded + nearText.replace(/data:.*/s, ''),
      nearText.replace('data:', `${plain.replace(/^(?=.)/gm, '# ')}data:`),
      `${nearText.replace('mine', `mine # like ${marker}`)}---\n${plain}`,
      `${nearText}  next:\n${plain.replace(/^(?=.)/gm, '    ')}`,
      plain.replace(/stringData.*/s, `stringData: {password:${marker}}`),
      plain.replace(/stringData.*/s, `stringData: {password: a,${marker}}`),
      plain.replace('Secret', 'secret'),
      plain.replace('name: db', 'name: "db').replace(marker, `${marker}"`),
      ...['apiVersion: v1', 'kind: Secret', 'name: db', 'app: shop'].map((line) =>
        encoded.replace(line, `${line}\n      password=${marker}`),
      ),
      ...[
        'type: Opaque',
        '  namespace: shop',
        '  annotations:\n    helm.sh/hook: test',
        '  finalizers:\n  - a.b/c',
        '  ownerReferences:\n  - uid: a',
      ].map((lines) => plain.replace('stringData:', `${lines}\n      password=${marker}\nstringData:`)),
      `${nearText}  script: |\n    ---\n${plain.replace(/^(?=.)/gm, '    ')}`,
    ];
    const texts = [
      ...byHand,
      ...[
        `${plain}---\n${nearText}`,
        `${nearText}---\n${encoded}`,
        `apiVersion: v1\nkind: List\nitems:\n${asItem(encoded)}${asItem(nearText)}`,
      ].flatMap(damagedForms),
    ];
    texts.forEach((text, i) => box.write(`${i}.yaml`, text));
    const outputs = await expectNoTraceInCommands(box, 'Put --- between them', 'a: mine', 'password: (hidden)');
    expect(outputs[3].stdout).toMatch(/other +\d+ \| +a: mine/);

    const client = await box.connect({ inlayHints: 'all' });
    const sample = fc.sample(fc.nat(texts.length - 1), runs(25));
    for (const i of new Set([...byHand.keys(), ...sample]))
      expectNoTrace(await tour(client, await client.open(`${i}.yaml`)));
    expectNoTrace(client.notifications);
  });

  it('in a kustomization or one of its files', async () => {
    const box = await contestedLab();
    const generator = `generatorOptions:\n  disableNameSuffixHash: true\nsecretGenerator:\n- name: db\n`;
    const literal = `${generator}  literals:\n  - password=${marker}\n  files:\n  - token\n`;
    const envFiles = [
      ...damagedForms(`password=${marker}\n`),
      Buffer.from(`\ufeffpassword=${marker}\r\n`, 'utf16le'),
      Buffer.from(`password=${marker}\r\n`, 'utf16le'),
      Buffer.from(`password=${marker}é\n`, 'latin1'),
      `password="-----BEGIN KEY-----\n${marker}\n${marker}+/\n-----END KEY-----"\n`,
      `password=abcd\n${marker}==\n`,
      `${marker}\n${marker}\n`,
    ];
    const folders = [
      ...[
        secretText('stringData', marker) + nearText,
        secretText('stringData', marker).replace(/stringData.*/s, `stringData: {password: a,${marker}}`),
      ].map((text) => ({ 'kustomization.yaml': 'resources: [a.yaml]', 'a.yaml': text })),
      ...envFiles.map((text) => ({ 'kustomization.yaml': `${generator}  envs: [a.env]\n`, 'a.env': text })),
      ...[
        ...someDamagedForms(literal),
        literal.replace('literals', 'envs'),
        ...['', '  type: Opaque\n'].map((line) => `${generator}${line}    - password=${marker}\n`),
        literal.replace(/literals|files/g, (key) => (key === 'files' ? 'literals' : 'files')),
      ].map((text) => ({ 'kustomization.yaml': text, token: marker })),
      ...someDamagedForms(`${secretText('data', base64(marker))}---\n${nearText}`).map((text) => ({
        'kustomization.yaml': 'resources: [a.yaml]',
        'a.yaml': text,
      })),
      ...someDamagedForms(secretText('stringData', marker)).map((text) => ({
        'kustomization.yaml': 'resources: [a.yaml]\npatches: [{ path: patch.yaml }]',
        'a.yaml': secretText('stringData', 'a'),
        'patch.yaml': text,
      })),
    ];
    for (const [i, files] of folders.entries())
      for (const [name, text] of Object.entries(files)) box.write(`${i}/${name}`, text);
    await expectNoTraceInCommands(box, 'a.env:1: it is not UTF-8', 'one KEY=value to a line', 'a key is repeated');

    const client = await box.connect();
    for (const [i, files] of folders.entries())
      if ('a.env' in files) expectNoTrace(await tour(client, await client.open(`${i}/kustomization.yaml`)));
    expectNoTrace(client.notifications);
  });

  it('in a chart or its values', async () => {
    const box = await contestedLab();
    const template = `${secretText('stringData', '{{ .Values.password }}')}---\n${nearText}`;
    const values = `password: ${marker}\n`;
    const awkward = ['*', '&', '!', '{', '[', '"', '@', '%', 'a: ', '!!int ', 'a\n', '{{ '].flatMap((lead) => [
      lead + marker,
      `${lead}${marker} }}`,
    ]);
    const actions = [
      'fail .',
      'fail (upper .)',
      'required . nil',
      'range . }}{{ end',
      'tpl (print "{{" . "}}") $',
      'include . $',
      'mustFromJson .',
      'index (list) .',
    ];
    const charts = [
      ...awkward.map((password) => [template, stringify({ password })]),
      ...someDamagedForms(values).map((text) => [template, text]),
      ...actions.map((action) => [`{{ with .Values.password }}{{ ${action} }}{{ end }}`, values]),
      [template.replace('---\n', ''), values],
      [nearText.replace('data:', '# stringData: {{ .Values.password }}\ndata:'), values],
      ...someDamagedForms(template).map((text) => [text, values]),
    ];
    for (const [i, [text, values]] of charts.entries()) {
      box.write(`${i}/Chart.yaml`, 'apiVersion: v2\nname: app\nversion: 1.0.0');
      box.write(`${i}/templates/a.yaml`, text);
      box.write(`${i}/values.yaml`, values);
    }
    box.write('.kube-ownership.yaml', 'helm: {release: app}');
    const outputs = await expectNoTraceInCommands(box, 'templates/a.yaml does not render as YAML', 'values.yaml');
    expect(JSON.stringify(outputs)).not.toContain(marker.toUpperCase());

    const client = await box.connect();
    for (const i of fc.sample(fc.nat(charts.length - 1), runs(20)))
      expectNoTrace(
        await served(client, documentAddress(schemes.chart, ['app'], { chart: `${box.dir}/${i}`, release: 'app' })),
      );
    expectNoTrace(client.notifications);
  });
});
