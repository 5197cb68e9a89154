import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { drop, status, statusBody } from '../support/fault-proxy';
import { configMaps, watching } from './objects';
import { proxied } from './support';

const quick = { firstBackoff: 50, longestBackoff: 200, poll: 100 };
const watches = /watch=true/;

describeWith()('watches', () => {
  async function watchingOne(options = {}) {
    const box = await proxied({ timing: quick, ...options });
    await box.create('a', { n: '1' });
    const watch = watching(box.cluster, box.at('a'));
    await watch.sees('synced a=1');
    await eventually(() => expect(box.sent(watches)).not.toEqual([]));
    return { ...box, watch };
  }

  it('follows an object that is changed, deleted and recreated, until told to stop', async () => {
    const { watch, create, change, remove, proxy } = await watchingOne({ user: 'viewer' });
    await create('other');
    await change('a', { n: '한'.repeat(100_000) });
    await remove('a');
    await create('a', { n: '3' });
    const large = `a=${'한'.repeat(100_000)}`;
    await watch.sees('synced a=1', `changed ${large}`, `deleted ${large}`, 'changed a=3');
    expect(proxy.requests).toHaveLength(2);
    watch.stop();
    await eventually(() => expect(proxy.load.now).toBe(0));
  });

  it('watches metadata alone', async () => {
    const { cluster, namespace, create } = await proxied();
    const watch = watching(cluster, { resource: configMaps, namespace, labels: { a: 'b' }, metadataOnly: true });
    await watch.sees('synced');
    await create('a', { n: '1' }, { labels: { a: 'b' } });
    await watch.sees('synced', 'changed a');
  });

  it('goes on without a word or a list when the server ends the stream or the connection drops', async () => {
    const { watch, change, proxy, sent } = await watchingOne({ timing: { ...quick, watch: 1000 } });
    await eventually(() => expect(sent(watches).length).toBeGreaterThan(1));
    proxy.dropConnections();
    await change('a', { n: '2' });
    await watch.sees('synced a=1', 'changed a=2');
    expect(sent(/limit=/)).toHaveLength(1);
  });

  it.each([
    ['a status', status(410, 'Expired')],
    [
      'an event',
      (_request, response) =>
        response.end(`${JSON.stringify({ type: 'ERROR', object: statusBody(410, 'Expired') })}\n`),
    ],
  ])('lists again after a 410 that comes as %s', async (_form, fault) => {
    const { watch, change, proxy } = await watchingOne();
    proxy.inject(fault, { when: watches, times: 1 });
    proxy.dropConnections();
    await watch.sees('synced a=1', 'synced a=1');
    await change('a', { n: '2' });
    await watch.endsWith('changed a=2');
  });

  it('reports an outage once, and catches up after it', async () => {
    const { watch, change, proxy, sent } = await watchingOne();
    const heal = proxy.inject(drop);
    proxy.dropConnections();
    await eventually(() => expect(sent(/limit=/).length).toBeGreaterThan(6));
    await change('a', { n: '2' });
    heal();
    await watch.sees('synced a=1', 'interrupted unreachable', 'synced a=2');
  });

  it('notices a stream that has gone silent', async () => {
    const { watch, change, proxy } = await watchingOne({ timing: { ...quick, watch: 1000, silence: 3000 } });
    await eventually(() => {
      proxy.freezeConnections();
      expect(watch.lines).toContain('interrupted unreachable');
    });
    await change('a', { n: '2' });
    await eventually(() => expect(watch.lines.at(-1)).toMatch(/a=2$/));
  });

  it.each([
    ['are cut off at once', (_request, response) => response.end()],
    ['fail', status(500, 'InternalError')],
  ])('polls, rather than flap, where lists work but watches %s', async (_how, fault) => {
    const { watch, change, proxy, sent } = await watchingOne({ timing: { ...quick, firstBackoff: 60_000 } });
    proxy.inject(fault, { when: watches });
    proxy.dropConnections();
    await eventually(() => expect(sent(/limit=/).length).toBeGreaterThan(4));
    await change('a', { n: '2' });
    await eventually(() => expect(watch.lines.at(-1)).toMatch(/a=2$/));
    expect(watch.lines.filter((line) => line.startsWith('interrupted')).length).toBeLessThanOrEqual(3);
    expect(sent(watches).length).toBeLessThanOrEqual(13);
  });

  it.each([[['get', 'list']], [['get']]])('polls for a user who may only %j', async (verbs) => {
    const { cluster, at, create, change, remove, grant, sent } = await proxied({ user: 'nobody', timing: quick });
    await create('a', { n: '1' });
    const watch = watching(cluster, at('a'));
    await watch.sees('interrupted forbidden');
    await grant(verbs);
    await watch.endsWith('synced a=1');
    await change('a', { n: '2' });
    await watch.endsWith('changed a=2');
    await remove('a');
    await watch.sees('interrupted forbidden', 'synced a=1', 'changed a=2', 'deleted a=2');
    expect(sent(watches).length).toBeLessThanOrEqual(1);
  });

  it('goes back from polling to watching once it may', async () => {
    const { cluster, at, create, grant, proxy, sent } = await proxied({
      user: 'nobody',
      timing: { ...quick, rewatch: 0 },
    });
    await grant(['list']);
    const watch = watching(cluster, at('a'));
    await eventually(() => expect(sent(watches)).not.toEqual([]));
    await grant(['watch']);
    await create('a');
    await watch.sees('synced', 'changed a');
    await eventually(async () => {
      const before = proxy.requests.length;
      await sleep(5 * quick.poll);
      expect([proxy.requests.length, proxy.load.now]).toEqual([before, 1]);
    });
  });
});
