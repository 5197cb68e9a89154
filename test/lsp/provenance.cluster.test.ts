import { expect, it, onTestFinished } from 'vitest';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { startFaultProxy } from '../support/fault-proxy';
import { deployment } from '../support/manifests';
import { lab } from './lab';

const titlesOf = async (file) => (await file.lenses()).map(({ command }) => command.title);

describeWith()('the views of a file', () => {
  it('all name their context, and say when it is out of sight', async () => {
    const box = await lab();
    const proxy = await startFaultProxy(box.plane);
    onTestFinished(() => proxy.close());
    await box.applyAs('gitops', deployment({ replicas: 2 }));
    await box.patchAs('operator', 'Deployment', 'web', { spec: { replicas: 3 } });
    const client = await box.connect({ kubeconfig: proxy.kubeconfig('admin', box.namespace), hasOwnInterface: true });
    const file = await client.open('web.yaml', deployment({ replicas: 2 }));
    await file.diagnostics(['6:conflict']);
    await eventually(() => expect(file.status().state).toBe('checked'));
    const [object] = file.status().objects;
    const views = async () => ({
      status: file.status().provenance.label,
      preview: (await client.request('kubeOwnership/preview', { uri: file.uri, object })).provenance.label,
      lens: (await titlesOf(file)).at(-1),
      hints: await file.hints(),
    });
    expect(file.status().refused).toEqual([object]);
    expect(await views()).toEqual({ status: 'lab', preview: 'lab', lens: 'From lab', hints: ['6:owned by operator'] });

    await eventually(() => expect(proxy.requests.some(({ url }) => url.includes('watch='))).toBe(true));
    const label = 'lab, out of date';
    const stale = { status: label, preview: label, lens: `From ${label}`, hints: [`6:owned by operator (${label})`] };
    await proxy.whileDown(() => eventually(async () => expect(await views()).toEqual(stale)));
  });

  it("say once that an object is another manager's, and who owns a map or an item itself", async () => {
    const box = await lab();
    const text = deployment({ replicas: 2, container: 'env:\n  - name: A\n    value: a' }).replace(
      'name: web\n',
      'name: web\n  annotations: {team: a}\n',
    );
    await box.applyAs('terraform', text);
    const client = await box.connect();
    const file = await client.open('web.yaml', text);
    await file.diagnostics([]);
    expect(await file.hints()).toEqual(['4:all 6 fields owned by terraform']);

    await box.patchAs('operator', 'Deployment', 'web', { metadata: { labels: { tier: 'a' } } });
    await box.patchAs('hotfix', 'Deployment', 'web', { metadata: { labels: { tier: 'b' } } });
    await file.replace('name: web\n', 'name: web\n  labels:\n    tier: b\n');
    await eventually(async () => {
      const lines = await client.request('kubeOwnership/blame', { uri: file.uri, withParents: true });
      const ownerAt = (needle: string) => lines.find(({ line }) => line === file.at(needle).line)?.managers[0].label;
      expect(['labels:', 'tier:', 'env:'].map(ownerAt)).toEqual(['operator', 'hotfix', 'terraform']);
    });
  });
});
