import { readFileSync } from 'node:fs';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import type { Plane } from './control-plane';

export type Driver = ReturnType<typeof createDriver>;

/** Raw requests with full rights. Tests write through this, because the product's transport cannot. */
export function createDriver(plane: Plane) {
  const agent = new https.Agent({ keepAlive: true, ca: readFileSync(plane.certificateAuthority) });

  async function send(method: string, path: string, body?: unknown, contentType = 'application/json') {
    const headers = {
      authorization: `Bearer ${plane.tokens.driver}`,
      'content-type': contentType,
      'user-agent': 'driver',
    };
    const response = await new Promise<import('node:http').IncomingMessage>((resolve, reject) => {
      const request = https.request(plane.server + path, { method, agent, headers }, resolve).on('error', reject);
      request.end(body === undefined ? undefined : JSON.stringify(body));
    });
    const answer = await text(response);
    const isJson = response.headers['content-type']?.includes('json');
    return { status: response.statusCode, body: isJson ? JSON.parse(answer) : answer };
  }

  /** Like `send`, but gives only the body, and throws unless the request succeeded. */
  async function must(...args: Parameters<typeof send>) {
    const { status, body } = await send(...args);
    if (status >= 300) throw new Error(`${args[0]} ${args[1]}: ${status} ${body.message ?? body}`);
    return body;
  }

  return { send, must, close: () => agent.destroy() };
}
