import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { parse } from 'yaml';
import { schemes } from '../../server/src/protocol';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { autoscaler, configMap, deployment } from '../support/manifests';
import { argoLab, onDeployments, replicasRule, respect } from './lab';

const web = deployment({ replicas: 2 });

/** Argo CD has synced two replicas, and an autoscaler has made it five. */
async function scaled() {
  const box = await argoLab();
  await box.sync(web);
  await box.scale(5);
  return box;
}

describeWith()('a field that a rule hides', () => {
  it('is still synced, as the hover and the finding say, until the Application respects the rule', async () => {
    const box = await scaled();
    await box.install([replicasRule]);
    const file = await (await box.connect()).open('web.yaml', web);
    const diagnostics = await file.diagnostics(['6:overwrite', '6:ignored-but-synced']);
    expect(diagnostics.at(-1).message).toContain(
      'rule 1 of the Application shop, but a sync still changes it from 5 to 2',
    );
    expect(await file.hover('replicas')).toContain(
      'rule 1 of the Application shop (jsonPointers: /spec/replicas). A sync still overwrites it',
    );
    expect(await file.hover('image')).not.toContain('Argo CD ignores');

    const { command } = await file.fix('replicas', /keep the live replicas.*copy the command/);
    await box.bash(command);
    await file.save();
    await file.diagnostics([]);
    expect(await file.hover('replicas')).toContain('A sync does not overwrite it');
  });

  it("follows the workspace's Application, unsaved edits included, and a keystroke sends nothing", async () => {
    const box = await scaled();
    await box.install();
    box.write('apps/shop.yaml', box.applicationYaml([replicasRule], respect));
    box.write('hpa.yaml', autoscaler);
    // A change to the object, even to its status, has its Application read again.
    await eventually(async () => expect((await box.get('Deployment', 'web')).status.updatedReplicas).toBe(5));
    const client = await box.connect();
    const file = await client.open('web.yaml', web);
    await file.diagnostics([]);
    expect(await file.hover('replicas')).toMatch(/shop in the workspace[^]*taken from shop.yaml/);

    const application = await client.open('apps/shop.yaml');
    await application.diagnostics([]);
    const reads = () => box.requests().filter(({ verb }) => verb === 'get').length;
    const before = reads();
    await application.replace('group: apps', "group: ''");
    await application.diagnostics(['15:ignore-rule-unmatched']);
    await file.diagnostics(['6:overwrite', '6:autoscaled-replicas']);
    await file.replace('nginx:1.25', 'nginx:1.26');
    await file.diagnostics(['6:overwrite', '6:autoscaled-replicas']);
    expect(reads()).toBe(before);
  });

  it("follows, of several Applications with its name, the one with the live one's destination", async () => {
    const box = await scaled();
    await box.install();
    box.write(
      'a-staging.yaml',
      box.applicationYaml([replicasRule], respect).replace('kubernetes.default.svc', 'staging'),
    );
    box.write('b-production.yaml', box.applicationYaml([replicasRule]));
    const file = await (await box.connect()).open('web.yaml', web);
    await file.diagnostics(['6:overwrite', '6:ignored-but-synced']);
  });

  it("is explained in the live object's document too", async () => {
    const box = await scaled();
    await box.install([{ ...onDeployments, managedFieldsManagers: ['kube-controller-manager'] }], respect);
    const client = await box.connect();
    const object = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: box.namespace, name: 'web' };
    const query = JSON.stringify({ origin: { context: 'lab' }, object });
    const uri = URI.from({ scheme: schemes.live, path: '/web.yaml', query }).toString();
    const file = await client.open(uri, await box.bash('kubectl get deployment web -o yaml'));
    expect(await file.hover('replicas: 5')).toContain('kube-controller-manager). A sync does not overwrite it');
  });

  it('is unknown where the rules may not be read, which only a disputed field mentions', async () => {
    const box = await scaled();
    await box.install([replicasRule]);
    const client = await box.connect({ kubeconfig: await box.allowOnly('deployments') });
    const file = await client.open('web.yaml', web);
    await file.diagnostics(['6:overwrite']);
    expect(await file.hover('replicas')).toContain(
      'Whether Argo CD ignores this field is unknown, because you may not read',
    );
    expect(await file.hover('image')).not.toContain('ignores');
    expect((await file.fix('replicas', /ignore replicas: copy the YAML/)).command).toContain('[/spec/replicas]');
  });

  it('costs an object that Argo CD does not manage no request', async () => {
    const box = await argoLab();
    await box.applyAs('gitops', configMap({ mode: 'a' }));
    const file = await (await box.connect()).open('settings.yaml', configMap({ mode: 'b' }));
    await file.diagnostics([]);
    await file.hover('mode');
    expect(new Set(box.requests().map(({ objectRef }) => objectRef.name))).toEqual(new Set(['settings']));
  });
});

describeWith()('the hover on a rule', () => {
  it('lists the live fields of each manager, pointer and expression in an Application', async () => {
    const box = await scaled();
    const rule = {
      ...onDeployments,
      managedFieldsManagers: ['kube-controller-manager'],
      jsonPointers: ['/spec/paused'],
      jqPathExpressions: ['.spec.template.spec.containers[] | select(.name == "web") | .image'],
    };
    await box.install([rule]);
    const file = await (await box.connect()).open('shop.yaml', box.applicationYaml([rule]));
    const whole = await file.hover('kind: Deployment');
    expect(whole).toContain('apps/Deployment selects 1 live object');
    expect(whole).toMatch(/kube-controller-manager covers, wherever Git sets another value:[^]*\.spec\.replicas = 5/);
    expect(whole).toContain('/spec/paused covers no live field now');
    expect(whole).toMatch(/RespectIgnoreDifferences=true.\s+---\s+.*\.spec\.ignoreDifferences/);
    const one = await file.hover('.spec.template');
    expect(one).toContain('.spec.template.spec.containers[name="web"].image = nginx:1.25');
    expect(one).not.toContain('.spec.replicas');
  });

  it("works inside argocd-cm's embedded YAML, in both forms", async () => {
    const box = await scaled();
    await box.install();
    const text = box.config({
      'resource.customizations.ignoreDifferences.all': 'managedFieldsManagers:\n- kube-controller-manager\n',
      'resource.customizations': [
        'batch/Job:\n  health.lua: return {}\n',
        'apps/Deployment:\n  ignoreDifferences: |\n    jsonPointers:\n    - /spec/revisionHistoryLimit\n',
      ].join(''),
    });
    const file = await (await box.connect()).open('argocd-cm.yaml', text);
    await file.diagnostics([]);
    expect(await file.hover('- kube-controller')).toContain('.spec.replicas = 5');
    expect(await file.hover('/spec/revision')).toContain('.spec.revisionHistoryLimit = 10');
    expect(await file.hover('health.lua')).not.toContain('Ignore rule');
  });

  it("finds the objects by Argo CD's marks where the Application is not in the cluster", async () => {
    const box = await scaled();
    await box.applyAs('gitops', deployment({ name: 'other', replicas: 1 }));
    const rule = { group: '*', kind: '*', jsonPointers: ['/spec/replicas'] };
    const file = await (await box.connect()).open('shop.yaml', box.applicationYaml([rule]));
    expect(await file.hover('/spec/replicas')).toMatch(/selects 1 live object[^]*replicas = 5[^]*were searched/);
  });

  it('says what may not be read', async () => {
    const box = await scaled();
    await box.install([replicasRule]);
    const client = await box.connect({ kubeconfig: await box.allowOnly('applications') });
    const file = await client.open('shop.yaml', box.applicationYaml([replicasRule]));
    await file.diagnostics([]);
    expect(await file.hover('/spec/replicas')).toMatch(/What it covers is unknown.*may not/s);
  });
});

describeWith()('quick fixes', () => {
  it.for([
    [/ignore replicas: edit shop.yaml/, { jsonPointers: ['/spec/replicas'] }],
    [/fields of kube-controller-manager: edit/, { managedFieldsManagers: ['kube-controller-manager'] }],
  ])("%s adds the rule to the Application's file, keeping its comments", async ([title, matcher]) => {
    const box = await scaled();
    await box.install();
    const name = box.write('apps/shop.yaml', box.applicationYaml().replace('=true', '=true # since the big CRD'));
    const client = await box.connect();
    const file = await client.open('web.yaml', web);
    await file.diagnostics(['6:overwrite']);

    const { edit } = (await file.actions('replicas')).find((action) => title.test(action.title));
    const document = TextDocument.create('', 'yaml', 1, readFileSync(name, 'utf8'));
    const edited = TextDocument.applyEdits(document, edit.changes[URI.file(name).toString()]);
    expect(edited).toContain('- ServerSideApply=true # since the big CRD');
    const rule = { ...onDeployments, name: 'web', namespace: box.namespace, ...matcher };
    expect(parse(edited)).toEqual(parse(box.applicationYaml([rule], respect)));

    await (await client.open('apps/shop.yaml')).type(edited);
    await file.diagnostics([]);
  });

  it('hand over a command that adds a rule for a list item to the live Application', async () => {
    const box = await argoLab();
    await box.sync(web);
    await box.install([replicasRule]);
    const containers = [{ name: 'web', image: 'nginx:1.27' }];
    await box.patchAs('image-updater', 'Deployment', 'web', { spec: { template: { spec: { containers } } } });
    const file = await (await box.connect()).open('web.yaml', web);
    await file.diagnostics(['17:overwrite']);
    await box.bash((await file.fix('image', /ignore image: copy the command/)).command);
    expect((await box.getApplication()).spec.ignoreDifferences.at(-1).jqPathExpressions).toEqual([
      '.spec.template.spec.containers[]? | select(.name == "web").image',
    ]);
    await file.save();
    await file.diagnostics([]);
  });

  it('fill in an omitted group', async () => {
    const box = await argoLab();
    const rule = { kind: 'Deployment', jsonPointers: ['/spec/replicas'] };
    const file = await (await box.connect()).open('shop.yaml', box.applicationYaml([rule]));
    await file.diagnostics(['14:ignore-rule-unmatched']);
    await file.fix('kind: Deployment', /Set group to apps/);
    await file.diagnostics([]);
  });
});
