import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { URI } from 'vscode-uri';
import { scratch } from '../support/cli';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { configMap } from '../support/manifests';
import { lab } from './lab';

const uriOf = (file: string) => URI.file(file).toString();
const reportChange = (client, file: string) =>
  client.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: uriOf(file), type: 2 }] });
const codesIn = (client, file: string) =>
  client
    .sent('textDocument/publishDiagnostics', uriOf(file))
    .at(-1)
    ?.diagnostics.map(({ code }) => code);

async function hotfixed() {
  const box = await lab();
  await box.applyAs('hotfix', configMap({ mode: 'slow' }));
  return box;
}

describeWith('kustomize')('results', () => {
  it('follow a file of any type that a render has read', async () => {
    const box = await hotfixed();
    const generator = 'configMapGenerator:\n- name: settings\n  files: [mode=nginx.conf]\n';
    box.write('nginx.conf', 'slow');
    const client = await box.connect();
    const file = await client.open('kustomization.yaml', `${generator}  options: {disableNameSuffixHash: true}\n`);
    await file.diagnostics([]);
    await reportChange(client, box.write('nginx.conf', 'fast'));
    await file.diagnostics(['3:conflict']);
  });

  it('cover a folder that is added to the workspace, until it is removed', async () => {
    const box = await hotfixed();
    const added = scratch();
    const file = added.write('settings.yaml', configMap({ mode: 'fast' }));
    const client = await box.connect();
    const folders = [{ uri: uriOf(added.dir), name: 'added' }];
    await client.notify('workspace/didChangeWorkspaceFolders', { event: { added: folders, removed: [] } });
    expect(await client.request('kubeOwnership/checkWorkspace', {})).toMatchObject({ findings: 1 });
    await client.notify('workspace/didChangeWorkspaceFolders', { event: { added: [], removed: folders } });
    await eventually(() => expect(codesIn(client, file)).toEqual([]));
  });

  it('of a check of the workspace outlast a look at the file, and follow the disk', async () => {
    const box = await hotfixed();
    const path = box.write('settings.yaml', configMap({ mode: 'fast' }));
    const client = await box.connect();
    await client.request('kubeOwnership/checkWorkspace', {});
    const file = await client.open('settings.yaml');
    await file.diagnostics(['6:conflict']);
    await file.close();
    await sleep(1000);
    const counts = client
      .sent('textDocument/publishDiagnostics', file.uri)
      .map(({ diagnostics }) => diagnostics.length);
    expect(new Set(counts)).toEqual(new Set([1]));

    await reportChange(client, box.write('settings.yaml', configMap({ mode: 'slow' })));
    await eventually(() => expect(codesIn(client, path)).toEqual([]));
    await reportChange(client, box.write('settings.yaml', configMap({ mode: 'faster' })));
    await eventually(() => expect(codesIn(client, path)).toEqual(['conflict']));
    rmSync(path);
    await reportChange(client, path);
    await eventually(() => expect(codesIn(client, path)).toEqual([]));
  });

  it('of a check of the workspace follow what a change in one set does to another', async () => {
    const box = await lab();
    const own = box.write('app/a.yaml', configMap({ a: 'b' }, 'a'));
    const below = box.write('app/more/b.yaml', configMap({ a: 'b' }, 'b'));
    await box.bash(`KUBECTL_APPLYSET=true kubectl apply --prune --applyset=shop -n ${box.namespace} -R -f app`);
    const client = await box.connect({ applier: 'auto', fieldManager: null });
    expect(await client.request('kubeOwnership/checkWorkspace', {})).toMatchObject({ findings: 0 });
    rmSync(below);
    await reportChange(client, below);
    await eventually(() => expect(codesIn(client, own)).toEqual(['object-deleted']));
    await reportChange(client, box.write('other/a.yaml', configMap({ a: 'c' }, 'a')));
    await eventually(() => expect(codesIn(client, own)).toContain('claimed-twice'));
  });

  it('on a whole file stay while that is open', async () => {
    const box = await hotfixed();
    box.write('Chart.yaml', 'apiVersion: v2\nname: never-installed\nversion: 1.0.0\n');
    const client = await box.connect({ hasOwnInterface: true });
    await client.request('kubeOwnership/checkWorkspace', {});
    await (await client.open('Chart.yaml')).diagnostics(['1:unchecked']);
  });

  it('are redone only for the files that hold a changed object', async () => {
    const box = await hotfixed();
    const client = await box.connect({ hasOwnInterface: true });
    box.write('other.yaml', configMap({ a: 'b' }, 'other'));
    await box.applyAs('gitops', configMap({ a: 'b' }, 'other'));
    const holder = await client.open('settings.yaml', configMap({ mode: 'slow' }));
    const other = await client.open('other.yaml');
    await Promise.all([holder.diagnostics([]), other.diagnostics([])]);
    await sleep(1500);
    const before = client.sent('kubeOwnership/status', other.uri).length;
    await box.applyAs('hotfix', configMap({ mode: 'slower' }));
    await holder.diagnostics(['6:conflict']);
    await sleep(300);
    expect(client.sent('kubeOwnership/status', other.uri)).toHaveLength(before);
  });

  it.for([5, 40])('take no new list of a collection while a name is typed, with %i of it open', async (count) => {
    const box = await lab();
    const client = await box.connect({ dryRun: 'never' });
    const text = Array.from({ length: count }, (_, i) => configMap({ a: 'b' }, `c${i}`)).join('---\n');
    const file = await client.open('all.yaml', text);
    await file.diagnostics([]);
    await sleep(1000);
    const lists = () =>
      box.requests().filter(({ verb, requestURI }) => verb === 'list' && !requestURI.includes('fieldSelector'));
    const before = lists().length;
    for (const name of ['c0x', 'c0xy', 'c0xyz']) {
      await file.replace(/c0\w*/, name);
      await file.diagnostics([]);
      await sleep(300);
    }
    await box.applyAs('hotfix', configMap({ a: 'other' }, 'c0xyz'));
    await file.diagnostics(['6:conflict']);
    expect(lists()).toHaveLength(before);
  });
});
