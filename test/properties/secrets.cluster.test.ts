import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { URI } from 'vscode-uri';
import { documentAddress, liveAddress, schemes } from '../../server/src/protocol';
import { lab } from '../lsp/lab';
import { cli, startWatch } from '../support/cli';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { configMap } from '../support/manifests';
import { damagedForms } from './damage';
import { runs, timeout } from './settings';
import { tour } from './tour';

const base64 = (text: string) => Buffer.from(text).toString('base64');
const marker = 'Zq7hush';
const pin = 7391462805;

/** Every secret value holds the marker, so finding no trace of it, plain or encoded at any alignment, finds no value. */
const traces = [
  marker,
  String(pin),
  [...marker].join('\\u0000'),
  [...marker].join('\\\\u0000'),
  [...Buffer.from(marker)].join(' '),
  ...['', 'a', 'aa'].map((lead) => base64(lead + marker).slice(lead ? 4 : 0, lead ? 10 : 8)),
  base64(base64(marker)).slice(0, 10),
];
const tails = fc.array(fc.constantFrom('a', '7', ' ', '"', "'", '\\', '\n', '<', '&', '=', ': ', '#', 'é', marker), {
  maxLength: 6,
});
const value = tails.map((tail) => marker + tail.join(''));

function expectNoTrace(outputs: unknown) {
  const text = JSON.stringify(outputs);
  const leaks = traces.flatMap((trace) =>
    text.includes(trace) ? text.slice(Math.max(0, text.indexOf(trace) - 300), text.indexOf(trace) + 60) : [],
  );
  expect(leaks).toEqual([]);
  expect(text).not.toContain('Internal error');
}

const secret = (name: string, fields: object) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, ...fields });
const outputsOf = (box, commands: string[][]) => Promise.all(commands.map((args) => cli(box, args)));
const inBothFormats = (...commands: string[][]) => commands.flatMap((args) => [args, [...args, '--format=json']]);

async function liveYaml(client, box, name: string) {
  const object = { apiVersion: 'v1', kind: 'Secret', namespace: box.namespace, name };
  return served(client, liveAddress({ origin: { context: 'lab' }, object }));
}

async function served(client, address) {
  const uri = URI.from(address).toString();
  const text = await client.request('kubeOwnership/content', { uri });
  return { text, ...(await tour(client, await client.open(uri, text))) };
}

describeWith()('no Secret value reaches any output', { timeout }, () => {
  it('of plain files, however they are written and applied', async () => {
    const box = await lab();
    const styles = {
      'block.yaml': (object) => stringify(object),
      'flow.yaml': (object) =>
        `# flow style\n${stringify(object, { collectionStyle: 'flow', lineWidth: 0, doubleQuotedAsJSON: true, defaultStringType: 'QUOTE_DOUBLE' })}`,
      'line.json': (object) =>
        JSON.stringify({
          apiVersion: 'v1',
          kind: 'List',
          items: [
            object,
            { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'near' }, data: { a: 'mine' } },
            { ...object, metadata: {} },
          ],
        }),
    };
    await box.applyAs('other', configMap({ a: 'theirs' }, 'near'));
    const samples = fc.sample(fc.tuple(value, value, value), runs(3));
    const originals = samples.map(([old], i) =>
      secret(`s${i}`, { stringData: { contested: old, dropped: old, kept: old } }),
    );
    await box.bash('kubectl apply -f -', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: originals }));
    const names = [];
    for (const [i, [, theirs, mine]] of samples.entries()) {
      await box.patchAs('rotator', 'Secret', `s${i}`, { stringData: { contested: theirs } });
      const [suffix, print] = Object.entries(styles)[i % 3];
      names.push(`${i}-${suffix}`);
      box.write(names[i], print(secret(`s${i}`, { data: { contested: base64(mine) }, stringData: { kept: mine } })));
    }
    box.write('pasted.yaml', await box.bash('kubectl get secret s0 -o yaml --show-managed-fields'));
    box.write('broken.yaml', `${stringify(secret('broken', {}))}stringData:\n  a: "${marker}\n  b: *${marker}`);
    const dump = box.write('dump.txt', await box.bash('kubectl get secrets,configmaps -o json --show-managed-fields'));

    const ignoreDifferences = [
      { kind: 'Secret', jsonPointers: ['/data/kept', '/metadata'], managedFieldsManagers: ['rotator'] },
      {
        kind: 'Secret',
        jqPathExpressions: [
          '.data',
          '.data.kept[]',
          '.data.kept | @base64d',
          '.data.kept | error',
          '.data[.data.kept]',
        ],
      },
    ];
    const application = {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: 'app' },
      spec: { ignoreDifferences },
    };
    const rules = box.write('rules.txt', stringify(application));

    const serverSide = ['.', '--applier=kubectl-server-side', '--field-manager=gitops'];
    const outputs = await outputsOf(box, [
      ...['text', 'json', 'sarif', 'github'].map((format) => ['check', ...serverSide, `--format=${format}`]),
      ['check', '.', '--applier=kubectl-client-side', '--format=json'],
      ['check', ...serverSide, '--force-conflicts', '--snapshot', dump, '-n', box.namespace, '--format=json'],
      ...inBothFormats(
        ['diff', ...serverSide],
        ['blame', '.'],
        ['blame', 'secret/s0'],
        ['tree', 'secret/s0'],
        ['ignored', 'secret/s0', '--rules', rules],
        ['delete-preview', 'secret/s0'],
      ),
    ]);
    expect(outputs[0].stdout).toMatch(/contested: \(hidden\)[^]*"a":"mine"/);
    expect(outputs.some(({ stdout }) => stdout.includes('jqPathExpressions'))).toBe(true);
    expectNoTrace(outputs);

    const client = await box.connect({ inlayHints: 'all' });
    const watches = await Promise.all([startWatch(box, 'secret/s0'), startWatch(box, 'secret/s0', '--format=json')]);
    const files = await Promise.all(
      [...names.slice(0, 3), 'pasted.yaml', 'broken.yaml'].map((name) => client.open(name)),
    );
    await files[0].diagnostics();
    await box.bash(
      'kubectl apply -f -',
      stringify(secret('s0', { stringData: { contested: `${marker}2`, fresh: marker } })),
    );
    await eventually(async () => expect(await files[0].hover('contested')).toContain('Recent changes'));
    const shown = await Promise.all(files.map((file) => tour(client, file)));
    expect(shown[0].previews[0].after).toContain('(hidden, changed)');
    expectNoTrace([shown, await liveYaml(client, box, 's0'), client.notifications]);
    expectNoTrace(await Promise.all(watches.map((watch) => watch.stopAfter('.data.fresh'))));
  });

  it('of a refusal that quotes it', async () => {
    const box = await lab();
    const api = '/apis/admissionregistration.k8s.io/v1';
    const metadata = { name: box.namespace };
    const rule = {
      apiGroups: [''],
      apiVersions: ['v1'],
      operations: ['CREATE'],
      resources: ['secrets'],
      resourceNames: ['quoted'],
    };
    const namespaceSelector = { matchLabels: { 'kubernetes.io/metadata.name': box.namespace } };
    const validations = [
      { expression: 'false', messageExpression: '"too weak: " + string(object.data.a).substring(0, 10)' },
    ];
    const policy = {
      validatingadmissionpolicies: { matchConstraints: { resourceRules: [rule], namespaceSelector }, validations },
      validatingadmissionpolicybindings: { policyName: box.namespace, validationActions: ['Deny'] },
    };
    for (const [resource, spec] of Object.entries(policy)) {
      await box.driver.must('POST', `${api}/${resource}`, { metadata, spec });
      onTestFinished(() => box.driver.must('DELETE', `${api}/${resource}/${box.namespace}`));
    }
    const refused = [
      secret('quoted', { stringData: { a: `${marker}-and-more` } }),
      secret('number', { stringData: { a: pin } }),
      secret('nested', { stringData: { a: { b: marker } } }),
      secret('bare', { stringData: marker }),
      secret('unencoded', { data: { a: `${marker}!` } }),
      secret('misspelt', { stringdata: { a: marker } }),
      secret('docker', {
        type: 'kubernetes.io/dockerconfigjson',
        stringData: { '.dockerconfigjson': `{"auths": ${marker}}` },
      }),
    ];
    for (const object of refused) box.write(`${object.metadata.name}.yaml`, stringify(object));
    await eventually(async () => {
      const { stderr } = await box.run('kubectl', ['create', '--dry-run=server', '-f', 'quoted.yaml']);
      expect(traces.some((trace) => stderr.includes(trace))).toBe(true);
    });

    const outputs = await outputsOf(box, [
      ['check', '.', '--applier=kubectl-server-side', '--format=json'],
      ...['kubectl-server-side', 'kubectl-client-side'].flatMap((applier) => [
        ['check', '.', `--applier=${applier}`],
        ['diff', '.', `--applier=${applier}`, '--no-dry-run'],
      ]),
    ]);
    expect(outputs[0].json().findings.map(({ code }) => code)).toEqual(refused.map(() => 'rejected'));
    expect(outputs[0].stdout).toContain(`ValidatingAdmissionPolicy '${box.namespace}'`);
    const client = await box.connect();
    const shown = await Promise.all(
      refused.map(async ({ metadata }) => tour(client, await client.open(`${metadata.name}.yaml`))),
    );
    expectNoTrace([outputs, shown, client.notifications]);
  });
});

describeWith('helm', 'kustomize')('no Secret value reaches any output', { timeout }, () => {
  it('of a chart or its release', async () => {
    const box = await lab();
    const [old, next] = fc.sample(value, runs(2));
    box.write('chart/Chart.yaml', 'apiVersion: v2\nname: app\nversion: 1.0.0');
    box.write('chart/values.yaml', stringify({ password: old, extra: true }));
    const head = (name: string) => stringify(secret(name, {}));
    box.write(
      'chart/templates/a.yaml',
      `${head('a')}data:\n  password: {{ b64enc .Values.password }}\n{{- if .Values.extra }}\n  extra: ${base64(marker)}\n{{- end }}\n`,
    );
    box.write(
      'chart/templates/hook.yaml',
      `${head('hook')}  annotations: {helm.sh/hook: test}\nstringData: {a: ${marker}}\n`,
    );
    await box.bash('helm install app chart');
    await box.patchAs('rotator', 'Secret', 'a', { stringData: { password: `${marker}3` } });
    box.write('chart/values.yaml', stringify({ password: next }));
    box.write('.kube-ownership.yaml', 'helm: {release: app}');

    const release = 'sh.helm.release.v1.app.v1';
    const record = JSON.parse(await box.bash(`kubectl get secret ${release} -o json`)).data.release;
    const client = await box.connect({ applier: 'auto', fieldManager: '' });
    const outputs = [
      ...(await outputsOf(box, [
        ['check', 'chart', '--format=json'],
        ['check', 'chart'],
        ['diff', 'chart'],
        ['blame', 'chart'],
        ['blame', `secret/${release}`],
      ])),
      await cli(box, ['check', '-'], { input: await box.bash('helm template app chart') }),
      await served(client, documentAddress(schemes.chart, ['app'], { chart: `${box.dir}/chart`, release: 'app' })),
      await liveYaml(client, box, release),
    ];
    expect(outputs[0].json().findings.map(({ code }) => code)).toEqual(['field-deleted', 'conflict']);
    expect(JSON.stringify(outputs)).not.toContain(record.slice(0, 24));

    box.write('chart/templates/b.yaml', '{{ fail (printf "too weak: %s" .Values.password) }}');
    const failed = await cli(box, ['check', 'chart']);
    expect(failed.stdout).toContain('helm template failed: templates/b.yaml:1: too weak: %s');
    expectNoTrace([outputs, failed, client.notifications]);
  });

  it('of a secretGenerator', async () => {
    const box = await lab();
    const generate = (folder: string, literals: string[], style: object) => {
      const generator = { name: folder, literals, envs: ['a.env'], files: ['token'] };
      const kustomization = {
        generatorOptions: { disableNameSuffixHash: true },
        configMapGenerator: [{ name: folder, literals: ['a=mine'] }],
        secretGenerator: [generator],
      };
      box.write(`${folder}/kustomization.yaml`, stringify(kustomization, { lineWidth: 0, ...style }));
      box.write(`${folder}/a.env`, `key=${marker}\n`);
      box.write(`${folder}/token`, marker);
    };
    for (const [folder, style] of Object.entries({ block: {}, flow: { collectionStyle: 'flow' } })) {
      generate(folder, [`password=${marker}: 1`], style);
      await box.applyAs('other', stringify(secret(folder, { data: { password: 'YQ==', key: 'YQ==', token: 'YQ==' } })));
      await box.applyAs('other', configMap({ a: 'theirs' }, folder));
    }
    generate('broken', [marker], {});

    const flags = ['.', '--applier=kubectl-server-side'];
    const outputs = await outputsOf(box, [
      ['check', ...flags, '--format=json'],
      ['check', ...flags],
      ['diff', ...flags],
      ['blame', '.'],
    ]);
    expect(outputs[0].json().findings.filter(({ code }) => code === 'conflict')).toHaveLength(8);
    expect(outputs[1].stdout).toContain('- a=mine');
    const client = await box.connect();
    const shown = [];
    for (const folder of ['block', 'flow', 'broken'])
      shown.push(await tour(client, await client.open(`${folder}/kustomization.yaml`)));
    expectNoTrace([outputs, shown, client.notifications]);
  });
});

const secretText = (field: string, value: string) =>
  `apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n  labels:\n    app: shop\n${field}:\n  password: ${value}\n`;
const someDamagedForms = (text: string) => fc.sample(fc.constantFrom(...damagedForms(text)), runs(15));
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
    for (const i of charts.keys())
      expectNoTrace(
        await served(client, documentAddress(schemes.chart, ['app'], { chart: `${box.dir}/${i}`, release: 'app' })),
      );
    expectNoTrace(client.notifications);
  });
});
