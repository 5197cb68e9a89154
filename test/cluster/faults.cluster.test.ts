import { once } from 'node:events';
import net from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { describeWith, plane } from '../support/cluster';
import { writeKubeconfig } from '../support/control-plane';
import { eventually } from '../support/eventually';
import { drop, errorPage, hang, status } from '../support/fault-proxy';
import { apply, configMap, failureOf, times } from './objects';
import { open, proxied } from './support';

const never = { firstBackoff: 3_600_000, longestBackoff: 3_600_000 };
const quick = { firstBackoff: 50, longestBackoff: 200 };
const reasons = (failures) => [...new Set(failures.map(({ reason }) => reason))];

describeWith()('faults', () => {
  it('keeps to one connection until it is dropped', async () => {
    const { cluster, proxy, at } = await proxied();
    const connections = () => new Set(proxy.requests.map(({ port }) => port)).size;
    for (const name of ['a', 'b', 'c']) await cluster.get(at(name));
    expect(connections()).toBe(1);
    proxy.dropConnections();
    for (const name of ['a', 'b', 'c']) await cluster.get(at(name));
    expect(connections()).toBe(2);
  });

  it('says that the server is unreachable, and recovers by itself', async () => {
    const { cluster, proxy, at } = await proxied({ timing: quick });
    await proxy.whileDown(async () => {
      expect(await failureOf(cluster.get(at('a')))).toMatchObject({
        reason: 'unreachable',
        message: `Cannot reach "lab" at ${proxy.url}: the connection was refused. Check that the cluster is running, and your network or VPN.`,
      });
    });
    await eventually(() => cluster.get(at('a')));
  });

  it.each([
    ['before the answer', drop],
    [
      'in the middle of the answer',
      (request, response) => response.writeHead(200).write('{"kind":', () => request.socket.destroy()),
    ],
  ])('sends again when the connection drops %s', async (_when, fault) => {
    const { cluster, proxy, at, create } = await proxied();
    const live = await create('a');
    proxy.inject(fault, { times: 2 });
    expect(await cluster.get(at('a'))).toEqual(live);
  });

  it.each([
    ['drops every connection', drop, 48],
    ['hangs', hang, 16],
    ['hangs in the middle of the answer', (_request, response) => response.writeHead(200).write('{'), 16],
  ])('makes 200 callers share one failure when the server %s', async (_how, fault, mostRequests) => {
    const { cluster, proxy, at } = await proxied({ timing: { ...never, silence: 1000 } });
    const heal = proxy.inject(fault);
    expect(reasons(await times(200, (index) => failureOf(cluster.get(at(`c${index}`)))))).toEqual(['unreachable']);
    await failureOf(cluster.catalog());
    expect(proxy.requests.length).toBeLessThanOrEqual(mostRequests);

    heal();
    await eventually(() => {
      cluster.forget();
      return cluster.get(at('a'));
    });
  });

  it('gives up on an address that accepts connections and never starts TLS', async () => {
    const server = net.createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    const kubeconfig = writeKubeconfig(plane, 'viewer', 'default', `https://127.0.0.1:${server.address().port}`);
    expect((await failureOf(open(kubeconfig, { connect: 1000 }).catalog())).message).toContain('no answer in 1 s');
  });

  it('does not take one request that hangs among others for an outage', async () => {
    const { cluster, proxy, at } = await proxied({ timing: { ...never, silence: 3000 } });
    proxy.inject(hang, { when: /stuck/ });
    await Promise.all([failureOf(cluster.get(at('stuck'))), cluster.get(at('a'))]);
    expect(await cluster.get(at('a'))).toBeUndefined();
  });

  it('does not retry a fault that was slow in coming', async () => {
    const { cluster, proxy, at, sent } = await proxied({ latency: 800, timing: { silence: 3000 } });
    proxy.inject(status(500, 'InternalError'));
    expect((await failureOf(cluster.dryRun(at('a'), apply(configMap('a'))))).reason).toBe('server-error');
    expect(sent()).toHaveLength(1);
  });

  it('lets one caller find out whether the server is back, for all of them', async () => {
    const { cluster, proxy, at, sent } = await proxied({ timing: { firstBackoff: 0 } });
    const heal = proxy.inject(status(401, 'Unauthorized'));
    expect((await failureOf(cluster.get(at('a')))).message).toMatch(
      /did not accept the credentials of context "lab" \(401\).*log in/,
    );
    await times(10, () => failureOf(cluster.get(at('a'))));
    expect(sent()).toHaveLength(2);
    heal();
    await times(100, () => cluster.get(at('a')));
  });

  it('holds every caller back for as long as a 429 says, then serves them all', async () => {
    const { cluster, proxy, at, sent } = await proxied();
    proxy.inject(status(429, 'TooManyRequests', { 'retry-after': '1' }), { times: 16 });
    await times(100, (index) => cluster.get(at(`c${index}`)));
    expect(sent()).toHaveLength(116);
    expect(sent()[16].at - sent()[0].at).toBeGreaterThanOrEqual(990);
  });

  it('fails at once, and stays away, when told to come back much later', async () => {
    const { cluster, proxy, at, sent } = await proxied();
    proxy.inject(status(429, 'TooManyRequests', { 'retry-after': '600' }));
    expect((await failureOf(cluster.get(at('a')))).message).toContain('too busy');
    await failureOf(cluster.get(at('b')));
    expect(sent()).toHaveLength(1);
  });

  it.each([
    ['500', status(500, 'InternalError')],
    ['502', errorPage(502)],
    ['503', status(503, 'ServiceUnavailable')],
    ['504', status(504, 'Timeout')],
  ])('rides out a passing %s, and never takes a lasting one for a verdict', async (_code, fault) => {
    const { cluster, proxy, at, sent } = await proxied({ timing: quick });
    proxy.inject(fault, { times: 2 });
    expect(await cluster.get(at('a'))).toBeUndefined();
    proxy.inject(fault);
    expect((await failureOf(cluster.dryRun(at('a'), apply(configMap('a'))))).reason).toBe('server-error');
    expect(sent(/^PATCH/).length).toBeLessThanOrEqual(4);
  });

  it('spares a part of the API that keeps failing, and goes on with the rest', async () => {
    const { cluster, proxy, at, sent } = await proxied();
    const heal = proxy.inject(errorPage(503), { when: /^PATCH/ });
    const dryRun = (index) => cluster.dryRun(at(`c${index}`), apply(configMap(`c${index}`)));
    expect(reasons(await times(200, (index) => failureOf(dryRun(index))))).toEqual(['server-error']);
    expect(sent().length).toBeLessThan(40);
    expect(await cluster.get(at('a'))).toBeUndefined();
    heal();
    await eventually(() => dryRun(0));
  });

  it.each([200, 302, 404])(
    'never takes a login page with status %i for an absent object or an empty cluster',
    async (code) => {
      const { cluster, proxy, at } = await proxied();
      proxy.inject(errorPage(code));
      await failureOf(cluster.get(at('a')));
      expect((await failureOf(cluster.resource('v1', 'Pod'))).message).toContain('Check that the server URL');
      await failureOf(cluster.catalog());
    },
  );
});
