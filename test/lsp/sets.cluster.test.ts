import { expect, it } from 'vitest';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { configMap } from '../support/manifests';
import { lab } from './lab';

const named = (name: string, mode = 'fast') => configMap({ mode }, name);

async function regions() {
  const box = await lab();
  box.write('base/settings.yaml', named('settings'));
  box.write('base/kustomization.yaml', 'resources: [settings.yaml]\n');
  for (const region of ['eu', 'us'])
    box.write(`${region}/prod/kustomization.yaml`, `namePrefix: ${region}-\nresources: [../../base]\n`);
  return box;
}

describeWith('kustomize')('sets in the editor', () => {
  it('tells of an object that is taken out of a file, before it is saved, and previews its deletion', async () => {
    const box = await lab();
    const both = `${named('a')}---\n${named('b')}`;
    box.write('all.yaml', both);
    box.write('other.yaml', named('c'));
    await box.bash(
      `KUBECTL_APPLYSET=true kubectl apply --server-side --prune --applyset=shop -n ${box.namespace} -f .`,
    );
    const client = await box.connect({ applier: 'auto', fieldManager: null, hasOwnInterface: true });
    const file = await client.open('all.yaml');
    await file.diagnostics([]);

    await file.type(named('a'));
    expect((await file.diagnostics(['1:object-deleted']))[0].message).toContain('ConfigMap b');
    const { command } = (await file.lenses()).find(({ command }) => command.title === 'The apply deletes ConfigMap b');
    expect(await client.request('kubeOwnership/preview', ...command.arguments)).toMatchObject({
      action: 'delete',
      before: expect.stringContaining('name: b'),
      after: '',
    });

    await file.type(`${named('a')}---\n${named('b', 'a: b')}`);
    await file.diagnostics(['13:unchecked']);
    await file.type('');
    await file.diagnostics(['1:object-deleted', '1:object-deleted']);
    await file.type(named('a'));
    await file.diagnostics(['1:object-deleted']);
    await box.bash('kubectl delete configmap b');
    await file.diagnostics([]);
  });

  it('keeps telling of a file that is commented out and saved, until the prune has happened', async () => {
    const box = await lab();
    for (const name of ['a', 'b']) box.write(`${name}.yaml`, named(name));
    const apply = `KUBECTL_APPLYSET=true kubectl apply --prune --applyset=shop -n ${box.namespace} -f .`;
    await box.bash(
      `${apply}; git init -q; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm all`,
    );
    const client = await box.connect({ applier: 'auto', fieldManager: null });
    const file = await client.open('b.yaml', named('b').replace(/^(?=.)/gm, '# '));
    await file.diagnostics(['1:object-deleted']);
    await client.request('kubeOwnership/checkWorkspace', {});
    await box.bash(apply);
    await file.diagnostics([]);
  });

  it('takes the variant whose values are live, of overlays with the same names', async () => {
    const box = await lab();
    box.write('base/settings.yaml', named('settings'));
    box.write('base/kustomization.yaml', 'resources: [settings.yaml]\n');
    for (const name of ['dev', 'prod'])
      box.write(`${name}/kustomization.yaml`, `resources: [../base]\nlabels: [{pairs: {stage: ${name}}}]\n`);
    await box.bash('kubectl apply --server-side --field-manager=gitops -k prod');
    const file = await (await box.connect({ hasOwnInterface: true })).open('base/settings.yaml');
    await file.diagnostics([]);
    expect((await file.lenses())[0].command.title).toBe('Overlay: prod');
  });

  it('marks an object in both files that give it different contents, until they agree', async () => {
    const box = await lab();
    const client = await box.connect();
    box.write('b.yaml', named('settings', 'slow'));
    const a = await client.open('a.yaml', named('settings'));
    const b = await client.open('b.yaml');
    expect((await a.diagnostics(['4:claimed-twice']))[0].relatedInformation).toMatchObject([
      { location: { uri: b.uri } },
    ]);
    await b.diagnostics(['4:claimed-twice']);
    await a.type(named('settings', 'slow'));
    await a.diagnostics([]);
    await b.diagnostics([]);
  });

  it('needs no pick where one overlay is deployed, and offers that one first', async () => {
    const box = await regions();
    await box.applyAs('hotfix', named('us-settings', 'slow'));
    const file = await (await box.connect({ hasOwnInterface: true })).open('base/settings.yaml');
    await file.diagnostics(['6:conflict']);
    const { chosen, all, names } = file.status().overlay;
    expect([names[chosen], all.map((folder) => names[folder])]).toEqual(['us/prod', ['us/prod', 'eu/prod']]);
    expect((await file.lenses())[0].command.title).toBe('Overlay: us/prod');
  });

  it('asks again which overlay to use once a second one is deployed', async () => {
    const box = await regions();
    await box.applyAs('hotfix', named('us-settings', 'slow'));
    const file = await (await box.connect()).open('base/settings.yaml');
    await file.diagnostics(['6:conflict']);
    await box.applyAs('gitops', named('eu-settings'));
    await file.save();
    await file.diagnostics(['2:unchecked']);
  });

  it('is no surer of a prune than the command line, whichever file is open', async () => {
    const box = await lab();
    for (const name of ['a', 'gone', 'x']) box.write(`${name}.yaml`, named(name));
    const apply = `KUBECTL_APPLYSET=true kubectl apply --prune -n ${box.namespace}`;
    await box.bash(`${apply} --applyset=one -f a.yaml -f gone.yaml; ${apply} --applyset=two -f x.yaml; rm gone.yaml`);
    const file = await (await box.connect({ applier: 'auto', fieldManager: null })).open('a.yaml');
    expect((await file.diagnostics()).map(({ code }) => code)).not.toContain('object-deleted');
  });

  it('checks a file with its own kustomization where that is deployed itself', async () => {
    const box = await regions();
    await box.applyAs('hotfix', named('settings', 'slow'));
    const file = await (await box.connect()).open('base/settings.yaml');
    await file.diagnostics(['6:conflict']);
  });

  it('shows the findings of two sets on one line side by side, open or closed', async () => {
    const box = await regions();
    for (const region of ['eu', 'us']) await box.applyAs('hotfix', named(`${region}-settings`, 'slow'));
    const client = await box.connect({ hasOwnInterface: true });
    await client.request('kubeOwnership/checkWorkspace', {});
    const setsShown = () =>
      client
        .sent('textDocument/publishDiagnostics')
        .findLast(({ uri }) => uri.endsWith('base/settings.yaml'))
        .diagnostics.map(({ message }) => /\(via (.*)\)$/.exec(message)?.[1])
        .sort();
    expect(setsShown()).toEqual(['eu/prod', 'us/prod']);

    const file = await client.open('base/settings.yaml');
    await file.diagnostics(['6:conflict', '6:conflict']);
    await (await client.open('us/prod/kustomization.yaml')).diagnostics([]);
    expect(setsShown()).toEqual(['eu/prod', 'us/prod']);
    await file.close();
    await eventually(() =>
      expect(client.sent('textDocument/publishDiagnostics', file.uri).at(-1).version).toBeUndefined(),
    );
    expect(setsShown()).toEqual(['eu/prod', 'us/prod']);
  });
});
