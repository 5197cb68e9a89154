import { expect, it } from 'vitest';
import { cli } from '../support/cli';
import { describeWith } from '../support/cluster';
import { configMap, deployment } from '../support/manifests';
import { argoLab, onDeployments, replicasRule, respect } from './lab';

const web = deployment({ replicas: 2 });
const imageRule = { ...onDeployments, jqPathExpressions: ['.spec.template.spec.containers[].image'] };
const pathsOf = ({ rules }) => rules.map(({ fields }) => fields.map(({ path }) => path));

describeWith()('ignored', () => {
  it("prints what the cluster's rules cover, the same from a snapshot, and what a file's would", async () => {
    const box = await argoLab();
    await box.sync(web);
    await box.patchAs('scaler', 'Deployment', 'web', { spec: { replicas: 5 } });
    await box.install([imageRule, { kind: 'Deployment', jsonPointers: ['/spec'] }]);
    const data = {
      'resource.customizations.ignoreDifferences.apps_Deployment': 'managedFieldsManagers: [scaler]',
    };
    await box.applyAs('installer', box.config(data));
    box.write('rules.yaml', box.applicationYaml([replicasRule], respect));
    await box.bash('kubectl get deploy,cm,applications.argoproj.io -o yaml --show-managed-fields > dump.yaml');

    const [text, snapshot, tried] = await Promise.all([
      cli(box, ['ignored', 'deploy/web']),
      cli(box, ['ignored', 'deploy/web', '--snapshot', 'dump.yaml']),
      cli(box, ['ignored', 'deploy/web', '--rules', 'rules.yaml', '--format', 'json']),
    ]);
    expect(text.stdout.replaceAll(box.namespace, 'shop')).toMatchInlineSnapshot(`
      "Deployment shop/web
      Application shop: from namespace shop
      argocd-cm: from namespace shop

      The rule for apps/Deployment in argocd-cm
        managedFieldsManagers: scaler (wherever Git sets another value)
          .spec.replicas  5

      Rule 1 of the Application shop
        jqPathExpressions: .spec.template.spec.containers[].image
          .spec.template.spec.containers[name="web"].image  nginx:1.25

      A sync still overwrites those that Git sets: the Application lacks RespectIgnoreDifferences=true.
      It is not selected by rule 2 of the Application shop, which names no group and so means the core group, not apps.
      "
    `);
    expect([text.status, snapshot.stdout]).toEqual([0, text.stdout]);
    expect(tried.json()).toMatchObject({ managed: true, respectIgnoreDifferences: true, unread: [] });
    expect(tried.json().rules[1]).toEqual({
      rule: 'rule 1 of the Application shop',
      file: 'rules.yaml',
      type: 'jsonPointers',
      entry: '/spec/replicas',
      fields: [{ path: '.spec.replicas', live: 5 }],
    });
  });

  it('does not take unreadable rules for none, nor a file without rules, and knows an unmanaged object', async () => {
    const box = await argoLab();
    await box.sync(web);
    await box.install([replicasRule]);
    await box.applyAs('gitops', configMap({ a: 'b' }));
    box.write('web.yaml', web);
    const [denied, wrongFile, unmanaged] = await Promise.all([
      cli(box, ['ignored', 'deploy/web', '--kubeconfig', await box.allowOnly('deployments')]),
      cli(box, ['ignored', 'deploy/web', '--rules', 'web.yaml']),
      cli(box, ['ignored', 'cm/settings']),
    ]);
    expect(denied).toMatchObject({ status: 2, stdout: expect.stringContaining('you may not read the Application') });
    expect(denied.stdout).not.toContain('No ignore rule');
    expect(wrongFile).toMatchObject({ status: 2, stderr: expect.stringContaining('holds neither') });
    expect(unmanaged).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Argo CD does not manage ConfigMap'),
    });
  });

  it("shows no Secret value, even in jq's complaints, and outlasts a runaway expression", async () => {
    const box = await argoLab();
    await box.sync({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'login' }, data: { word: btoa('hunter22') } });
    await box.install([{ kind: 'Secret', jqPathExpressions: ['error(.data.word)', 'until(false; .)', '.data[]'] }]);
    const result = await cli(box, ['ignored', 'secret/login', '--format', 'json']);
    expect(pathsOf(result.json())).toEqual([[], [], ['.data.word']]);
    expect(result.json().rules[1].problem).toContain('it was stopped');
    expect(result.stdout).not.toContain(btoa('hunter22'));
  });
});

describeWith()('check', () => {
  it('warns of a useless rule and of a field that is still synced, and the sync bears it out', async () => {
    const box = await argoLab();
    await box.sync(web);
    await box.scale(5);
    await box.install();
    box.write('web.yaml', web);
    box.write('shop.yaml', box.applicationYaml([replicasRule, { ...onDeployments, jqPathExpressions: ['.spec['] }]));
    const { findings } = (await cli(box, ['check', '.', '--format', 'json'])).json();
    expect(findings.map(({ file, code }) => `${file} ${code}`).sort()).toEqual([
      'shop.yaml ignore-rule-unmatched',
      'web.yaml ignored-but-synced',
      'web.yaml overwrite',
    ]);
    const { spec } = await box.sync(web);
    expect(findings.find(({ code }) => code === 'ignored-but-synced')).toMatchObject({ live: 5, after: spec.replicas });
  });

  it.for(['argocd-server-side', 'argocd-client-side'])(
    'predicts that %s leaves respected fields alone, and no others',
    async (applier) => {
      const box = await argoLab();
      await box.sync(web);
      await box.install([replicasRule, imageRule], respect);
      const template = { spec: { containers: [{ name: 'web', image: 'nginx:1.27' }] } };
      await box.patchAs('hotfix', 'Deployment', 'web', { spec: { replicas: 5, minReadySeconds: 9, template } });
      box.write('web.yaml', deployment({ replicas: 2, spec: 'minReadySeconds: 3' }));
      const check = async (...flags) =>
        (await cli(box, ['check', 'web.yaml', '--applier', applier, '--format', 'json', ...flags])).json().findings;
      for (const findings of await Promise.all([check(), check('--no-dry-run')]))
        expect(findings.map(({ code, path }) => `${code} ${path}`)).toEqual(['overwrite .spec.minReadySeconds']);
    },
  );
});

describeWith()('check', () => {
  it('tells of an edit that is lost with a list of which a rule covers a part, and not of that part', async () => {
    const box = await argoLab();
    const tolerating = (pool: string, seconds: number) =>
      deployment({
        pod: `tolerations: [{key: pool, value: ${pool}, effect: NoExecute, tolerationSeconds: ${seconds}}]`,
      });
    await box.sync(tolerating('small', 60));
    await box.install(
      [{ ...onDeployments, jsonPointers: ['/spec/template/spec/tolerations/0/tolerationSeconds'] }],
      respect,
    );
    box.write('web.yaml', tolerating('large', 30));
    expect((await cli(box, ['check', 'web.yaml', '--format=json'])).json().findings).toMatchObject([
      {
        code: 'not-applied',
        message: expect.stringMatching(/^tolerations\[0\]\.value will stay small, .* sends the whole live list/),
      },
    ]);
  });
});
