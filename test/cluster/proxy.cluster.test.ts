import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { describeWith, plane, sandbox } from '../support/cluster';
import { eventually } from '../support/eventually';
import { startFaultProxy } from '../support/fault-proxy';
import { kubeconfigOf } from './files';
import { absent, failureOf } from './objects';
import { asViewer, open, trusted } from './support';
import { startTunnel } from './tunnels';

/** A connection through a forward proxy, and the requests that come out at its far end. */
async function through(scheme, { latency = 0, ...options }, timing?) {
  const [{ write }, recorder] = await Promise.all([sandbox(), startFaultProxy(plane, { latency })]);
  onTestFinished(() => recorder.close());
  const tunnel = await startTunnel({ ...plane, server: recorder.url }, scheme, options);
  const config = kubeconfigOf({ ...trusted(), 'proxy-url': `${scheme}://me:hunter2@${tunnel.host}` }, asViewer());
  return { ...tunnel, requests: recorder.requests, cluster: open(write('config', config), timing) };
}

describeWith()('a proxy', () => {
  it.each([
    ['407 Proxy Authentication Required', 'it answered HTTP 407. Check the user name and password in its URL.'],
    ['403 Forbidden', 'it answered HTTP 403. Check that the proxy may and can reach the server.'],
  ])('that answers %s is named as the cause', async (answer, cause) => {
    const { cluster, host, openSockets } = await through('http', { answer });
    expect(await failureOf(cluster.get(absent))).toMatchObject({
      reason: 'unreachable',
      message: `Cannot reach "lab" at ${plane.server} through the proxy ${host}: ${cause}`,
    });
    await eventually(() => expect(openSockets()).toEqual([]), { timeout: 5000 });
  });

  it('that never answers is left after the time limit', async () => {
    const { cluster, asked, openSockets } = await through('http', { answer: '' }, { connect: 1000 });
    expect((await failureOf(cluster.get(absent))).message).toContain('no answer in 1 s');
    expect(asked).toHaveLength(1);
    await eventually(() => expect(openSockets()).toEqual([]), { timeout: 5000 });
  });

  it.each(['http', 'socks5'])('that speaks %s waits for a slow answer, and ends an unused tunnel', async (scheme) => {
    const { cluster, requests, openSockets } = await through(scheme, { latency: 2000 }, { idle: 1000 });
    await cluster.get(absent);
    expect(requests).toHaveLength(1);
    await eventually(() => expect(openSockets()).toEqual([]), { timeout: 10_000 });
  });

  it('that answers only after the user has disconnected carries no request', async () => {
    const { cluster, asked, requests, openSockets } = await through('http', { delay: 2000 });
    const reading = cluster.get(absent).catch(() => 'ended');
    await eventually(() => expect(asked).toHaveLength(1));
    cluster.close();
    expect(await reading).toBe('ended');
    await eventually(() => expect(openSockets()).toEqual([]), { timeout: 10_000 });
    expect(requests).toEqual([]);
  });

  it.each(['http', 'socks5'])('that speaks %s keeps one tunnel open for later requests', async (scheme) => {
    const { cluster, asked } = await through(scheme, {}, { connect: 2000 });
    await cluster.get(absent);
    await sleep(2500);
    await cluster.get(absent);
    expect(asked).toHaveLength(1);
  });
});
