import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { documentAddress, liveAddress, schemes } from '../../server/src/protocol';
import { lab } from '../lsp/lab';
import { cli, startWatch } from '../support/cli';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { configMap } from '../support/manifests';
import { base64, expectNoTrace, marker, outputsOf, pin, secret, served, traces } from './secret-traces';
import { runs, timeout } from './settings';
import { tour } from './tour';

const tails = fc.array(fc.constantFrom('a', '7', ' ', '"', "'", '\\', '\n', '<', '&', '=', ': ', '#', 'é', marker), {
  maxLength: 6,
});
const value = tails.map((tail) => marker + tail.join(''));

const inBothFormats = (...commands: string[][]) => commands.flatMap((args) => [args, [...args, '--format=json']]);

async function liveYaml(client, box, name: string) {
  const object = { apiVersion: 'v1', kind: 'Secret', namespace: box.namespace, name };
  return served(client, liveAddress({ origin: { context: 'lab' }, object }));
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
    expect(outputs[0].stdout).toContain(`policy ${box.namespace} denies it`);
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
    expect(outputs[0].json().findings.map(({ code }) => code)).toEqual(['conflict', 'field-deleted']);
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
