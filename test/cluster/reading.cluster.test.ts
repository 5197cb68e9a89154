import { expect, it } from 'vitest';
import { lastAppliedAnnotation } from '../../server/src/core/object';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { hang, status } from '../support/fault-proxy';
import { all, configMaps, failureOf, names, times } from './objects';
import { proxied } from './support';

describeWith()('get and list', () => {
  it('gets what kubectl gets, from the default namespace if none is named', async () => {
    const { cluster, create, at, bash } = await proxied({ user: 'viewer' });
    await create('a', { text: '한글 🙂' });
    const expected = JSON.parse(await bash('kubectl get cm a -o json --show-managed-fields'));
    expect(await cluster.get(at('a'))).toEqual(expected);
    expect(await cluster.get({ resource: configMaps, name: 'a' })).toEqual(expected);
    expect(await all(cluster.list(at('a')))).toEqual([expected]);
    expect(await cluster.get(at('absent'))).toBeUndefined();
    expect(await cluster.get({ ...at('a'), namespace: 'absent' })).toBeUndefined();
  });

  it('ignores the namespace of a cluster-scoped kind, and takes names with odd characters', async () => {
    const { cluster, namespace, driver } = await proxied();
    const name = `${namespace}:a b,c=d?e#f\\g`;
    await driver.must('POST', '/apis/rbac.authorization.k8s.io/v1/clusterroles', { metadata: { name } });
    const address = {
      resource: await cluster.resource('rbac.authorization.k8s.io/v1', 'ClusterRole'),
      namespace,
      name,
    };
    expect((await cluster.get(address)).metadata.name).toBe(name);
    expect(names(await all(cluster.list(address)))).toEqual([name]);
  });

  it('finds nothing, and sends nothing, for a name or label that would change the request', async () => {
    const { cluster, at, proxy, namespace } = await proxied();
    for (const name of ['', '.', '..', '../secrets/a', 'a/status', 'a%2Fb', '\ud800']) {
      expect(await cluster.get(at(name))).toBeUndefined();
      if (name) expect(await all(cluster.list({ resource: configMaps, namespace: name }))).toEqual([]);
    }
    expect(await all(cluster.list({ resource: configMaps, namespace, labels: { a: 'b,c' } }))).toEqual([]);
    expect(proxy.requests).toEqual([]);
  });

  it('lists by label, and metadata alone without the last-applied copy', async () => {
    const { cluster, create, namespace, sent } = await proxied();
    const annotations = { [lastAppliedAnnotation]: '{"data":{"password":"hunter2"}}', note: 'kept' };
    await create('a', { password: 'hunter2' }, { labels: { 'example.com/app': 'web' }, annotations });
    await create('b', {}, { labels: { 'example.com/app': 'db' } });

    const labels = { 'example.com/app': 'web' };
    const objects = await all(cluster.list({ resource: configMaps, namespace, labels, metadataOnly: true }));
    expect(objects).toEqual([
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: expect.objectContaining({ name: 'a' }) },
    ]);
    expect(objects[0].metadata.annotations).toEqual({ note: 'kept' });
    expect(sent()[0].headers).toMatchObject({
      accept: expect.stringContaining('PartialObjectMetadataList'),
      'accept-encoding': 'gzip',
    });
  });

  it('lists page by page, and starts again without repeats when the continue token has expired', async () => {
    const { cluster, create, namespace, proxy, sent } = await proxied();
    for (let batch = 0; batch < 26; batch++)
      await times(20, (index) => create(`c-${batch}-${index}`, { text: 'x'.repeat(300) }, { labels: { many: 'yes' } }));
    const selection = { resource: configMaps, namespace, labels: { many: 'yes' } };
    const sizes = async () => {
      const found = [];
      for await (const page of cluster.list(selection)) found.push(page.length);
      return found;
    };
    expect(await sizes()).toEqual([500, 20]);

    proxy.inject(status(410, 'Expired'), { when: /continue=/, times: 1 });
    const restarted = await all(cluster.list(selection));
    expect(new Set(restarted.map(({ metadata }) => metadata.name)).size).toBe(520);
    expect(restarted).toHaveLength(520);

    // Pages shift when an object appears before the restart.
    const names = [];
    proxy.inject(status(410, 'Expired'), { when: /continue=/, times: 2 });
    for await (const page of cluster.list(selection)) {
      if (names.length === 0) await create('a-newcomer', {}, { labels: { many: 'yes' } });
      names.push(...page.map(({ metadata }) => metadata.name));
    }
    expect(names.sort()).toEqual(['a-newcomer', ...restarted.map(({ metadata }) => metadata.name)].sort());

    const heal = proxy.inject(status(410, 'Expired'), { when: /continue=/ });
    const before = sent().length;
    expect((await failureOf(sizes())).reason).toBe('server-error');
    expect(sent().length - before).toBe(8);
    heal();
  });

  it('works with rights in one namespace, and says what is missing elsewhere', async () => {
    const { cluster, create, grant, at, namespace } = await proxied({ user: 'nobody' });
    await create('a');
    const denied = await failureOf(cluster.get(at('a')));
    expect(denied.reason).toBe('forbidden');
    expect(denied.message).toContain(`Context "lab" may not get ConfigMap a in namespace ${namespace}`);

    await grant(['get', 'list']);
    expect(names(await all(cluster.list({ resource: configMaps, namespace })))).toContain('a');
    expect((await failureOf(all(cluster.list({ resource: configMaps })))).message).toContain('in all namespaces');
  });

  it('keeps at most 16 requests under way', async () => {
    const { cluster, at, proxy } = await proxied({ latency: 20 });
    await times(100, (index) => cluster.get(at(`c${index}`)));
    expect(proxy.load.peak).toBeGreaterThan(1);
    expect(proxy.load.peak).toBeLessThanOrEqual(16);
  });

  it('cancels requests under way and those still waiting', async () => {
    const { cluster, at, proxy } = await proxied();
    const heal = proxy.inject(hang);
    const controller = new AbortController();
    const results = times(40, (index) =>
      all(cluster.list(at(`c${index}`), controller.signal)).catch(({ name }) => name),
    );
    await eventually(() => expect(proxy.load.now).toBe(16));
    controller.abort();

    expect(new Set(await results)).toEqual(new Set(['AbortError']));
    await eventually(() => expect(proxy.load.now).toBe(0));
    expect(proxy.requests).toHaveLength(16);
    heal();
    expect(await cluster.get(at('absent'))).toBeUndefined();
  });

  it('ends everything when it is closed', async () => {
    const { cluster, at, proxy } = await proxied();
    proxy.inject(hang);
    const pending = failureOf(cluster.get(at('a')));
    await eventually(() => expect(proxy.load.now).toBe(1));
    cluster.close();
    expect((await pending).reason).toBe('not-connected');
    expect((await failureOf(cluster.get(at('a')))).reason).toBe('not-connected');
    expect(proxy.requests).toHaveLength(1);
  });
});
