import { expect, it, onTestFinished } from 'vitest';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { startFaultProxy } from '../support/fault-proxy';
import { configMap, deployment } from '../support/manifests';
import { lab } from './lab';

const watching = (box, count = 1) =>
  eventually(() => expect(box.requests().filter(({ verb }) => verb === 'watch').length).toBeGreaterThanOrEqual(count));

describeWith()('live objects', () => {
  it('change findings, hints and the lens with no keystroke', async () => {
    const box = await lab();
    await box.applyAs('gitops', deployment({ replicas: 2 }));
    const client = await box.connect();
    const file = await client.open('web.yaml', deployment({ replicas: 2 }));
    await file.diagnostics([]);
    expect(await file.hints()).toEqual([]);

    await box.bash('kubectl scale deployment web --replicas=4');
    await box.applyAs('audit', deployment().replace(/ {2}template:[^]*/, ''));
    await file.diagnostics(['6:conflict']);
    await eventually(async () =>
      expect(await file.hints()).toEqual(['6:owned by kubectl (scale)', '7:shared with audit']),
    );
    expect((await file.lenses())[0].command.title).toBe('4 managers, 1 conflict');

    await client.configure({ inlayHints: 'all' });
    await eventually(async () =>
      expect(await file.hints()).toEqual([
        '6:owned by kubectl (scale)',
        '7:owned by audit and gitops',
        '10:owned by gitops',
      ]),
    );
    await client.configure({ inlayHints: 'off' });
    expect(await file.hints()).toEqual([]);
  });

  it('keep a history, and warn when two managers force a field in turn', async () => {
    const box = await lab();
    await box.applyAs('gitops', configMap({ mode: 'slow' }));
    const file = await (await box.connect()).open('settings.yaml', configMap({ mode: 'slow' }));
    await watching(box);

    await box.applyAs('operator', configMap({ mode: 'fast' }));
    await box.applyAs('gitops', configMap({ mode: 'slow' }));
    await eventually(async () =>
      expect(await file.hover('mode')).toMatch(
        /Recent changes:\n\n- fast to slow by gitops, \d+ s ago\n- slow to fast by operator/,
      ),
    );
    await file.diagnostics([]);

    await box.applyAs('operator', configMap({ mode: 'fast' }));
    const diagnostics = await file.diagnostics(['6:conflict', '6:field-contested']);
    expect(diagnostics[1].message).toMatch(
      /^operator and gitops keep taking mode from each other: 3 times.*leave it out of this file/,
    );
    await file.fix('mode', /^Leave/);
    await file.diagnostics([]);
  });

  it('start afresh for an object that is deleted and recreated', async () => {
    const box = await lab();
    await box.applyAs('hotfix', configMap({ mode: 'slow' }));
    const file = await (await box.connect()).open('settings.yaml', configMap({ mode: 'fast' }));
    await file.diagnostics(['6:conflict']);
    await box.driver.must('DELETE', box.url('ConfigMap', 'settings'));
    await file.diagnostics([]);
    await box.applyAs('restorer', configMap({ mode: 'slow' }));
    expect((await file.diagnostics(['6:conflict']))[0].message).toContain('restorer');
    expect(await file.hover('mode')).not.toContain('Recent changes');
  });

  it('share a bounded number of watches, which end when the files close', async () => {
    const box = await lab();
    const proxy = await startFaultProxy(box.plane);
    onTestFinished(() => proxy.close());
    const open = new Set();
    proxy.inject(
      (_request, response, forward) => (open.add(response.once('close', () => open.delete(response))), forward()),
      { when: /watch=/ },
    );
    const client = await box.connect({ kubeconfig: proxy.kubeconfig('admin', box.namespace), dryRun: 'never' });
    const many = (make) => Array.from({ length: 50 }, (_, i) => make(i)).join('---\n');

    const maps = many((i) => configMap({ mode: 'fast' }, `map-${i}`));
    const files = [await client.open('a.yaml', maps), await client.open('b.yaml', maps)];
    await eventually(() => expect(open.size).toBe(1));
    await box.applyAs('hotfix', configMap({ mode: 'slow' }, 'map-0'));
    for (const file of files) await file.diagnostics(['6:conflict']);

    files.push(
      await client.open(
        'c.yaml',
        many((i) => `apiVersion: v1\nkind: Secret\nmetadata: {name: secret-${i}}\n`),
      ),
    );
    await eventually(() => expect(open.size).toBe(32));
    expect(proxy.requests.filter(({ url }) => /secrets\?/.test(url) && !url.includes('fieldSelector'))).toEqual([]);
    for (const file of files) await file.close();
    await eventually(() => expect(open.size).toBe(0));
  });

  it('preview the apply with values and owners, and without bookkeeping', async () => {
    const box = await lab();
    await box.applyAs('hotfix', configMap({ mode: 'slow', level: 'high' }));
    const client = await box.connect({ forceConflicts: true, hasOwnInterface: true });
    const file = await client.open('settings.yaml', configMap({ mode: 'fast', level: 'high', extra: 'x' }));
    await file.diagnostics(['6:overwrite']);
    const { before, after } = await client.request(
      'kubeOwnership/preview',
      (await file.lenses())[0].command.arguments[0],
    );
    const whole = (data) =>
      `apiVersion: v1\n${data}kind: ConfigMap\nmetadata:\n  name: settings\n  namespace: ${box.namespace}\n`;
    expect(before).toBe(whole('data:\n  level: high  # owner: hotfix\n  mode: slow  # owner: hotfix\n'));
    expect(after).toBe(
      whole('data:\n  extra: x\n  level: high  # owners: gitops and hotfix\n  mode: fast  # owner: gitops\n'),
    );
  });
});
