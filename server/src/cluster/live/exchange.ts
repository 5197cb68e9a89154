import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { gunzipSync } from 'node:zlib';
import { duration } from '../../core/text/phrases';
import { type Answer, parseJson } from './answer';
import type { Route } from './route';

interface Exchange {
  route: Route;
  method: string;
  path: string;
  headers: http.OutgoingHttpHeaders;
  /** `user:password`, sent unless the headers hold a token. */
  auth?: string | null;
  body?: Buffer;
  limits: { connect: number; silence: number };
  signal?: AbortSignal;
  /** Ends a request that was still waiting for a proxy when its pool was closed. */
  closed: AbortSignal;
}

/** One HTTP request, up to the head of its response. The limit on silence goes on to cover the body. */
export function exchange({ route, body, limits, closed, ...options }: Exchange): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const request = (route.protocol === 'https:' ? https : http).request({ ...route, ...options });
    const giveUp = (after: number) => {
      const error = Object.assign(new Error(`no answer in ${duration(after)}`), { code: 'ETIMEDOUT' });
      (response ?? request).destroy(error);
      reject(error);
    };
    const connecting = setTimeout(giveUp, limits.connect, limits.connect);
    // A request is finished only once a connection has taken it.
    request.once('finish', () => clearTimeout(connecting)).once('close', () => clearTimeout(connecting));
    request.once('socket', (socket) => {
      if (closed.aborted) request.destroy();
      const onSilence = () => giveUp(limits.silence);
      socket.setTimeout(limits.silence).once('timeout', onSilence);
      request.once('close', () => socket.off('timeout', onSilence));
    });
    request.on('error', (error) => {
      clearTimeout(connecting);
      reject(error);
    });
    request.once('response', (head) => resolve((response = head))).end(body);
  });
}

export async function readAnswer(response: IncomingMessage): Promise<Answer> {
  const chunks: Buffer[] = [];
  await new Promise((resolve, reject) =>
    response
      .on('data', (chunk: Buffer) => chunks.push(chunk))
      .once('end', resolve)
      .once('error', reject),
  );
  const { 'content-encoding': encoding, 'retry-after': retryAfter, warning = '' } = response.headers;
  const bytes = Buffer.concat(chunks);
  return {
    code: response.statusCode ?? 0,
    body: parseJson((encoding === 'gzip' ? gunzipSync(bytes) : bytes).toString()),
    warnings: warningsIn(Buffer.from(warning, 'latin1').toString()),
    retryAfter: retryAfter === undefined ? undefined : delayOf(retryAfter),
  };
}

function warningsIn(header: string): string[] {
  return Array.from(header.matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g), ([, text = '']) => text.replace(/\\(.)/g, '$1'));
}

/** Retry-After holds seconds or a date. */
function delayOf(retryAfter: string): number | undefined {
  const delay = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return delay > 0 ? delay : undefined;
}
