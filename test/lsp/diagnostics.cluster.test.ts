import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { configMap, deployment } from '../support/manifests';
import { lab } from './lab';

const dryRuns = (box) => box.requests().filter(({ requestURI }) => requestURI.includes('dryRun'));
/** The local model has no rule for search domains, so only a dry run refuses this, on line 14. */
const oddSearch = deployment({ pod: 'dnsConfig: {searches: [not a domain]}' });

async function watched(box) {
  await eventually(() => expect(box.requests().map(({ verb }) => verb)).toContain('watch'));
}

describeWith()('diagnostics', () => {
  it('come from the model on each keystroke with no request, and from the dry run on open and save', async () => {
    const box = await lab();
    await box.applyAs('gitops', configMap({ mode: 'slow' }));
    await box.applyAs('hotfix', configMap({ level: 'high' }));
    const file = await (await box.connect()).open('settings.yaml', configMap({ mode: 'slow', level: 'low' }));
    await eventually(async () => expect((await file.diagnostics(['7:conflict']))[0].data.basis).toBe('dry-run'));
    await watched(box);
    const before = box.requests().length;

    await file.replace('level: low', 'level: high');
    await file.diagnostics([]);
    await file.type(configMap({ level: 'lower' }));
    const typed = await file.diagnostics(['5:field-deleted', '6:conflict']);
    expect(typed.map(({ data }) => data.basis)).toEqual(['local', 'local']);
    expect(typed[0]).toMatchObject({
      range: { start: { character: 2 }, end: { character: 7 } },
      codeDescription: { href: expect.stringMatching(/findings\.md#conflict$/) },
    });
    await file.hover('level');
    expect(box.requests()).toHaveLength(before);

    await file.save();
    await eventually(async () =>
      expect((await file.diagnostics()).map(({ data }) => data.basis)).toEqual(['dry-run', 'dry-run']),
    );
    expect((await file.diagnostics()).map(({ message }) => message)).toEqual(typed.map(({ message }) => message));
    const afterSave = dryRuns(box).length;
    await file.save();
    await sleep(500);
    expect(dryRuns(box)).toHaveLength(afterSave);
  });

  it("keep the dry run's findings while their object is unchanged", async () => {
    const box = await lab();
    await box.applyAs('gitops', deployment());
    const client = await box.connect();
    const file = await client.open('all.yaml', `${oddSearch}---\n${configMap({ a: 'b' })}`);
    await file.diagnostics(['14:rejected']);
    await watched(box);
    await sleep(1000);
    const since = client.sent('textDocument/publishDiagnostics').length;

    await file.replace('a: b', 'a: c');
    await file.diagnostics(['14:rejected']);
    await box.driver.must(
      'PATCH',
      `${box.url('Deployment', 'web')}/status`,
      { status: { collisionCount: 1 } },
      'application/merge-patch+json',
    );
    await file.type(`# a comment\n${file.text()}`);
    await file.diagnostics(['15:rejected']);
    expect(
      client
        .sent('textDocument/publishDiagnostics')
        .slice(since)
        .every(({ diagnostics }) => diagnostics.length === 1),
    ).toBe(true);
  });

  it.for([
    ['onType', ['14:rejected']],
    ['never', []],
  ])('follow the dryRun setting %s', async ([dryRun, expected]) => {
    const box = await lab();
    await box.applyAs('gitops', deployment());
    const file = await (await box.connect({ dryRun })).open('web.yaml', deployment());
    await file.diagnostics([]);
    await file.type(oddSearch);
    if (dryRun === 'never') await file.save().then(() => sleep(700));
    await file.diagnostics(expected);
    expect(dryRuns(box).length > 0).toBe(dryRun === 'onType');
  });

  it('give a read-only user findings, no error about rights, and one statement', async () => {
    const box = await lab();
    await box.applyAs('hotfix', configMap({ mode: 'slow' }));
    const client = await box.connect({ kubeconfig: box.kubeconfig('viewer'), hasOwnInterface: true });
    const file = await client.open('settings.yaml', configMap({ mode: 'fast' }));
    expect((await file.diagnostics(['6:conflict']))[0].data.basis).toBe('local');
    const notes = [expect.stringMatching(/^Webhooks.* were not consulted: a dry run needs the right to patch\.$/)];
    await eventually(() => expect(file.status()).toMatchObject({ state: 'checked', notes }));
    await file.replace('fast', 'faster');
    await file.diagnostics(['6:conflict']);
    expect(file.status().notes).toEqual(notes);
    expect(dryRuns(box)).toEqual([]);
  });

  it('survive half-typed YAML with one remark, while intact documents keep working', async () => {
    const box = await lab();
    await box.applyAs('hotfix', configMap({ mode: 'slow' }));
    const intact = configMap({ mode: 'fast' });
    const file = await (await box.connect()).open('all.yaml', `${intact}---\n${deployment()}`);
    await file.diagnostics(['6:conflict']);
    await file.replace('image: nginx:1.25', 'image: [nginx\n  "oops: {');
    expect((await file.diagnostics()).map(({ code }) => code).sort()).toEqual(['conflict', 'unchecked']);
    expect(await file.hover('mode')).toContain('hotfix');
  });

  it('leave other YAML alone', async () => {
    const box = await lab();
    const client = await box.connect({ hasOwnInterface: true });
    const file = await client.open('workflow.yaml', 'on: push\njobs:\n  test: [broken\n');
    expect(await file.diagnostics()).toEqual([]);
    expect(await file.hover('jobs')).toBeUndefined();
    expect(file.status().state).toBe('idle');
  });

  it('say once why many objects are unchecked', async () => {
    const box = await lab();
    const text = ['a', 'b', 'c']
      .map((name) => `apiVersion: nowhere.example.com/v1\nkind: Gadget\nmetadata: {name: ${name}}\n`)
      .join('---\n');
    const [diagnostic] = await (await (await box.connect()).open('gadgets.yaml', text)).diagnostics(['2:unchecked']);
    expect(diagnostic.message).toMatch(/has no kind Gadget.*3 objects/);
  });

  it('accept a namespace that another file of the workspace creates', async () => {
    const box = await lab();
    const client = await box.connect();
    const text = configMap({ a: 'b' }).replace('name: settings', `name: settings\n  namespace: ${box.namespace}-new`);
    const file = await client.open('apps/settings.yaml', text);
    await file.diagnostics(['5:rejected']);
    box.write('base/namespace.yaml', `apiVersion: v1\nkind: Namespace\nmetadata: {name: ${box.namespace}-new}\n`);
    await client.notify('workspace/didChangeWatchedFiles', { changes: [] });
    await file.diagnostics([]);
  });

  it('accept a ServiceAccount that comes with its Pod', async () => {
    const box = await lab();
    const pod =
      'apiVersion: v1\nkind: Pod\nmetadata: {name: job}\nspec: {serviceAccountName: runner, containers: [{name: a, image: a}]}\n';
    const file = await (await box.connect()).open('pod.yaml', pod);
    await file.diagnostics(['2:rejected']);
    await file.type(`${pod}---\napiVersion: v1\nkind: ServiceAccount\nmetadata: {name: runner}\n`);
    await file.diagnostics([]);
  });

  it("get the server's word on a file that is reloaded from disk, and keep it through new credentials", async () => {
    const box = await lab();
    await box.applyAs('gitops', deployment());
    const original = readFileSync(box.kubeconfig(), 'utf8');
    const client = await box.connect({ kubeconfig: box.write('kubeconfig', original) });
    const file = await client.open('web.yaml', deployment());
    await file.diagnostics([]);
    box.write('web.yaml', oddSearch);
    await file.type(oddSearch);
    await client.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: file.uri, type: 2 }] });
    await file.diagnostics(['14:rejected']);

    const before = dryRuns(box).length;
    box.write('kubeconfig', original.replace('"user":{', '"user":{"as":"someone","as-groups":["system:masters"],'));
    await eventually(() => expect(dryRuns(box).length).toBeGreaterThan(before));
    await file.diagnostics(['14:rejected']);
  });

  it('send few dry runs for an object that keeps changing, and keep what the server refused', async () => {
    const box = await lab();
    await box.applyAs('gitops', deployment());
    const file = await (await box.connect()).open('web.yaml', oddSearch);
    await file.diagnostics(['14:rejected']);
    await watched(box);
    for (let beat = 0; beat < 12; beat++) {
      await box.patchAs('heartbeat', 'Deployment', 'web', { metadata: { annotations: { beat: `${beat}` } } });
      await sleep(100);
    }
    expect(dryRuns(box).length).toBeLessThanOrEqual(4);
    await file.diagnostics(['14:rejected']);
  });

  it('cover closed files after a check of the workspace, until the context changes', async () => {
    const box = await lab();
    await box.applyAs('hotfix', configMap({ mode: 'slow' }));
    box.write('deep/settings.yaml', configMap({ mode: 'fast' }));
    box.write('web.yaml', deployment());
    const client = await box.connect();
    expect(await client.request('kubeOwnership/checkWorkspace', { workDoneToken: 't' })).toEqual({
      objects: 2,
      findings: 1,
      unchecked: 0,
    });
    const published = () => client.sent('textDocument/publishDiagnostics').at(-1);
    expect(published()).toMatchObject({
      uri: expect.stringMatching(/deep\/settings.yaml$/),
      diagnostics: [{ code: 'conflict' }],
    });

    await client.configure({ context: null });
    await eventually(() => expect(published().diagnostics).toEqual([]));
  });

  it('from a check of the workspace do not come back once a file has been looked at afresh', async () => {
    const box = await lab();
    await box.applyAs('hotfix', configMap({ mode: 'slow' }));
    box.write('settings.yaml', configMap({ mode: 'fast' }));
    const client = await box.connect();
    await client.request('kubeOwnership/checkWorkspace', {});
    await box.applyAs('hotfix', configMap({ mode: 'fast' }));
    const file = await client.open('settings.yaml');
    await file.diagnostics([]);
    await file.close();
    await eventually(() =>
      expect(client.sent('textDocument/publishDiagnostics').at(-1)).toEqual({ uri: file.uri, diagnostics: [] }),
    );
  });

  it('follow an applier picked for one file, and for that file alone', async () => {
    const box = await lab();
    await box.applyAs('hotfix', configMap({ mode: 'slow' }));
    const client = await box.connect();
    const [one, other] = [
      await client.open('one.yaml', configMap({ mode: 'fast' })),
      await client.open('other.yaml', configMap({ mode: 'fast' })),
    ];
    await client.pick({ applier: 'kubectl-client-side', file: one.file });
    await one.diagnostics(['6:overwrite']);
    await other.diagnostics(['6:conflict']);

    await Promise.all([one.close(), other.close()]);
    await client.request('kubeOwnership/checkWorkspace', {});
    const codesIn = ({ uri }) =>
      client
        .sent('textDocument/publishDiagnostics', uri)
        .at(-1)
        .diagnostics.map(({ code }) => code);
    await eventually(() => expect([one, other].map(codesIn)).toEqual([['overwrite'], ['conflict']]));
  });

  it('follow the force setting and the rules beside a picked applier, until the manager is set anew', async () => {
    const box = await lab();
    await box.applyAs('hotfix', configMap({ mode: 'slow' }));
    box.write('.kube-ownership.yaml', 'rules:\n  - files: ruled.yaml\n    fieldManager: hotfix\n');
    const client = await box.connect({ applier: 'kubectl-client-side' });
    const [plain, ruled] = [
      await client.open('plain.yaml', configMap({ mode: 'fast' })),
      await client.open('ruled.yaml', configMap({ mode: 'fast' })),
    ];
    for (const { file } of [plain, ruled])
      await client.pick({ applier: 'kubectl-server-side', fieldManager: 'ci', file });
    await plain.diagnostics(['6:conflict']);
    await ruled.diagnostics([]);

    await client.configure({ forceConflicts: true });
    await plain.diagnostics(['6:overwrite']);
    expect(await plain.hover('mode')).toContain('kubectl-server-side as ci');
    await client.configure({ fieldManager: 'release' });
    await eventually(async () => expect(await plain.hover('mode')).toContain('kubectl-client-side as release'));
  });

  it('follow an applier picked for all files, which ends the picks for single ones', async () => {
    const box = await lab();
    await box.applyAs('hotfix', configMap({ mode: 'slow' }));
    const client = await box.connect();
    const file = await client.open('one.yaml', configMap({ mode: 'fast' }));
    await client.pick({ applier: 'kubectl-server-side', fieldManager: 'hotfix', file: file.file });
    await file.diagnostics([]);
    await client.pick({ applier: 'kubectl-client-side' });
    await file.diagnostics(['6:overwrite']);
  });
});
