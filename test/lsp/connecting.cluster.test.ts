import { existsSync, readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { startFaultProxy } from '../support/fault-proxy';
import { startServer } from '../support/lsp';
import { configMap } from '../support/manifests';
import { lab } from './lab';

/** Contexts `lab` and `prod`, each behind a proxy that counts its requests, with a plugin that leaves a mark when it runs. */
async function twoContexts() {
  const box = await lab();
  await box.applyAs('hotfix', configMap({ mode: 'slow' }));
  const [lab1, prod] = await Promise.all([startFaultProxy(box.plane), startFaultProxy(box.plane)]);
  onTestFinished(async () => void (await Promise.all([lab1.close(), prod.close()])));
  const credential = {
    apiVersion: 'client.authentication.k8s.io/v1',
    kind: 'ExecCredential',
    status: { token: box.plane.tokens.admin },
  };
  const exec = {
    apiVersion: credential.apiVersion,
    interactiveMode: 'Never',
    command: 'sh',
    args: ['-c', `touch ${box.dir}/ran; echo '${JSON.stringify(credential)}'`],
  };
  const write = (servers, current = 'lab') =>
    box.write(
      'kubeconfig',
      JSON.stringify({
        apiVersion: 'v1',
        kind: 'Config',
        'current-context': current,
        users: [{ name: 'me', user: { exec } }],
        clusters: Object.entries(servers).map(([name, server]) => ({
          name,
          cluster: { server, 'certificate-authority': box.plane.certificateAuthority },
        })),
        contexts: Object.keys(servers).map((name) => ({
          name,
          context: { cluster: name, user: 'me', namespace: box.namespace },
        })),
      }),
    );
  const kubeconfig = write({ lab: lab1.url, prod: prod.url });
  const start = (settings = {}) =>
    startServer(box, { kubeconfig, applier: 'server-side', fieldManager: 'gitops', ...settings });
  const isUntouched = () => lab1.requests.length + prod.requests.length === 0 && !existsSync(`${box.dir}/ran`);
  return { box, proxies: { lab: lab1, prod }, write, start, isUntouched };
}

const text = configMap({ mode: 'fast' });

describeWith()('connecting', () => {
  it('contacts nothing and runs no plugin until the user accepts the offer', async () => {
    const { start, isUntouched } = await twoContexts();
    const client = await start();
    const file = await client.open('settings.yaml', text);
    expect((await file.diagnostics(['2:unchecked']))[0].message).toContain('Not connected');
    expect(await file.hover('mode')).toBeUndefined();
    const [{ command }] = await file.lenses();
    expect(command.title).toBe('Connect to lab');
    expect(isUntouched()).toBe(true);

    await client.request('workspace/executeCommand', command);
    await file.diagnostics(['6:conflict']);
    expect(isUntouched()).toBe(false);
  });

  it('contacts nothing in an untrusted workspace', async () => {
    const { start, isUntouched } = await twoContexts();
    const file = await (await start({ context: 'lab', trusted: false })).open('settings.yaml', text);
    expect((await file.diagnostics(['2:unchecked']))[0].message).toContain('trust');
    expect(isUntouched()).toBe(true);
  });

  it("lets the repository name a context, but not connect to it, nor borrow another's results", async () => {
    const { box, start, proxies } = await twoContexts();
    box.write('.kube-ownership.yaml', 'rules:\n  - files: prod\n    context: prod\n');
    const client = await start({ context: 'lab' });
    const file = await client.open('prod/settings.yaml', text);
    await file.diagnostics(['2:unchecked']);
    const target = { origin: { context: 'prod' }, object: { apiVersion: 'v1', kind: 'ConfigMap', name: 'settings' } };
    const uri = `kube-ownership:/x.yaml?${encodeURIComponent(JSON.stringify(target))}`;
    await expect(client.request('kubeOwnership/content', { uri })).rejects.toThrow('have not connected');
    expect([proxies.lab.requests, proxies.prod.requests]).toEqual([[], []]);

    await client.request('workspace/executeCommand', (await file.actions('kind'))[0].command);
    await file.diagnostics(['6:conflict']);
    expect(await file.hover('mode')).toContain('Checked in context prod');
    expect(proxies.lab.requests).toEqual([]);
  });

  it('follows neither a new current context nor a context that has moved', async () => {
    const { start, write, proxies } = await twoContexts();
    const client = await start({ context: 'lab' });
    const file = await client.open('settings.yaml', text);
    await file.diagnostics(['6:conflict']);

    write({ lab: proxies.prod.url, prod: proxies.prod.url }, 'prod');
    expect((await file.diagnostics(['2:unchecked']))[0].message).toContain('now leads to another cluster');
    expect(proxies.prod.requests).toEqual([]);
    await client.request('workspace/executeCommand', (await file.lenses())[0].command);
    await file.diagnostics(['6:conflict']);
    expect(proxies.prod.requests).not.toEqual([]);
  });

  it('does not carry an earlier consent over to another server', async () => {
    const { start, isUntouched } = await twoContexts();
    const client = await start({ context: 'lab', acceptedContexts: { lab: 'https://127.0.0.1:1' } });
    const [diagnostic] = await (await client.open('settings.yaml', text)).diagnostics(['2:unchecked']);
    expect(diagnostic.message).toContain('not to https://127.0.0.1:1');
    expect(isUntouched()).toBe(true);
  });

  it('explains a missing kubeconfig, a refused login and a bad setting, and picks up the mended file', async () => {
    const box = await lab();
    const good = readFileSync(box.kubeconfig(), 'utf8');
    const client = await box.connect({ kubeconfig: `${box.dir}/later` });
    const file = await client.open('settings.yaml', text);
    const says = (words) =>
      eventually(async () => expect((await file.diagnostics(['2:unchecked']))[0].message).toMatch(words));
    await says(/There is no kubeconfig at .*later/);
    box.write('later', good.replace(box.plane.tokens.admin, 'expired'));
    await says(/401/);
    box.write('later', good);
    await file.diagnostics([]);
    await client.configure({ applier: 'ansible' });
    await says(/kubeOwnership.applier must be one of auto/);
  });
});
