import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

/**
 * A forward proxy on loopback that records what it is asked for, and leads to the control plane whatever that is.
 * With an empty `answer` it never answers.
 */
export async function startTunnel(plane, scheme, { answer = '200 OK', delay = 0 } = {}) {
  const asked = [];
  const sockets = new Set<net.Socket>();
  const join = (client) => {
    const upstream = net.connect(Number(new URL(plane.server).port), '127.0.0.1');
    for (const socket of [client, upstream]) sockets.add(socket.on('error', () => {}));
    client.pipe(upstream).pipe(client);
    client.once('close', () => upstream.destroy());
  };
  const onConnect = async (request, client) => {
    asked.push({ target: request.url, authorization: request.headers['proxy-authorization'] });
    sockets.add(client.on('error', () => {}));
    await sleep(delay);
    if (answer) client.write(`HTTP/1.1 ${answer}\r\n\r\n`);
    if (answer === '200 OK') join(client);
    else client.resume().once('end', () => client.destroy());
  };
  const onSocks = async (client) => {
    await once(client, 'data');
    client.write(Buffer.from([5, 0]));
    const [request] = await once(client, 'data');
    asked.push({ target: `${request.subarray(4, 8).join('.')}:${request.readUInt16BE(8)}` });
    client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    join(client);
  };
  const [cert, key] = ['crt', 'key'].map((ending) => readFileSync(plane.certificateAuthority.replace(/crt$/, ending)));
  const server = {
    http: () => http.createServer().on('connect', onConnect),
    https: () => https.createServer({ cert, key }).on('connect', onConnect),
    socks5: () => net.createServer(onSocks),
  }[scheme]();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    sockets.forEach((socket) => socket.destroy());
    server.close();
  });
  return {
    host: `127.0.0.1:${server.address().port}`,
    asked,
    openSockets: () => [...sockets].filter((socket) => !socket.destroyed),
  };
}
