import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Plane, type User, writeKubeconfig } from './control-plane';

/** Does something to a request instead of, or before, `forward`ing it to the real server. */
export type Fault = (request: IncomingMessage, response: ServerResponse, forward: () => void) => void;

export const drop: Fault = (request) => request.socket.destroy();
export const hang: Fault = () => {};

export const statusBody = (code: number, reason: string) => ({
  kind: 'Status',
  apiVersion: 'v1',
  status: 'Failure',
  message: `injected ${reason}`,
  reason,
  code,
});

/** An error as the API server words it. */
export const status =
  (code: number, reason: string, headers = {}): Fault =>
  (_request, response) =>
    response
      .writeHead(code, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify(statusBody(code, reason)));

/** An error as a load balancer words it. */
export const errorPage =
  (code: number): Fault =>
  (_request, response) =>
    response.writeHead(code, { 'content-type': 'text/html' }).end(`<h1>${code}</h1>`);

export type FaultProxy = Awaited<ReturnType<typeof startFaultProxy>>;

/** A TLS proxy on loopback in front of a real API server, whose certificate it borrows. `latency` is per request. */
export async function startFaultProxy(plane: Plane, { latency = 0, prefix = '' } = {}) {
  const cert = readFileSync(plane.certificateAuthority);
  const key = readFileSync(plane.certificateAuthority.replace(/crt$/, 'key'));
  const agent = new https.Agent({ keepAlive: true, ca: cert });
  const requests: { method: string; url: string; headers: IncomingHttpHeaders; at: number; port: number }[] = [];
  const rules = new Set<{ fault: Fault; when: RegExp; times: number }>();
  const sockets = new Set<Socket>();
  const relaying = new Set<IncomingMessage>();
  const load = { now: 0, peak: 0, bytes: 0 };

  function forward(request: IncomingMessage, response: ServerResponse) {
    const { method, headers, url } = request;
    if (!url.startsWith(`${prefix}/`)) return errorPage(404)(request, response, () => {});
    const { hostname, port } = new URL(plane.server);
    const upstream = https.request({ hostname, port, path: url.slice(prefix.length), method, headers, agent });
    upstream.on('error', () => response.destroy());
    upstream.on('response', (answer) => {
      // The client may have left meanwhile, and Node 26 throws on a pipeline into a closed stream.
      if (response.destroyed) return answer.destroy();
      relaying.add(answer);
      answer.on('data', (chunk) => (load.bytes += chunk.length));
      response.writeHead(answer.statusCode, answer.rawHeaders).flushHeaders();
      pipeline(answer, response, () => relaying.delete(answer));
    });
    request.pipe(upstream);
  }

  const server = https.createServer({ cert, key, keepAliveTimeout: 120_000 }, async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers: { ...headers }, at: Date.now(), port: request.socket.remotePort });
    load.peak = Math.max(load.peak, ++load.now);
    response.once('close', () => load.now--);
    const rule = [...rules].find(({ when, times }) => times > 0 && when.test(`${method} ${url}`));
    if (rule) rule.times--;
    if (latency > 0) await sleep(latency);
    if (rule) rule.fault(request, response, () => forward(request, response));
    else forward(request, response);
  });
  server.on('connection', (socket: Socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const url = `https://127.0.0.1:${port}${prefix}`;

  const dropConnections = () => sockets.forEach((socket) => socket.destroy());
  async function stopListening() {
    const closed = once(server.close(), 'close');
    dropConnections();
    await closed;
  }

  return {
    url,
    /** Every request so far. Those with one `port` came over one connection. */
    requests,
    /** How many requests are under way, the most there ever were, and the bytes of all answers. */
    load,
    kubeconfig: (user: User = 'admin', namespace = 'default') => writeKubeconfig(plane, user, namespace, url),
    /** Applies a fault to the requests whose "METHOD /url" matches. Gives the function that ends it. */
    inject(fault: Fault, { when = /./, times = Infinity } = {}) {
      const rule = { fault, when, times };
      rules.add(rule);
      return () => void rules.delete(rule);
    },
    dropConnections,
    /** The responses under way, watches above all, go silent without closing. */
    freezeConnections: () => relaying.forEach((answer) => answer.unpipe().pause()),
    /** Refuses connections while `during` runs. */
    async whileDown(during: () => Promise<unknown>) {
      await stopListening();
      try {
        await during();
      } finally {
        await once(server.listen(port, '127.0.0.1'), 'listening');
      }
    },
    async close() {
      await stopListening();
      agent.destroy();
    },
  };
}
