import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { unescape } from 'node:querystring';
import tls from 'node:tls';
import { Agent, type AgentConnectOpts } from 'agent-base';
import { hostOf } from './proxy';

/**
 * Connects through an HTTP or HTTPS proxy. Its refusal is an error, never to be taken for the server's answer.
 * test/cluster/client-node.cluster.test.ts shows why client-node's agent cannot take its place.
 */
export class TunnelAgent extends Agent {
  constructor(
    private readonly proxy: URL,
    private readonly pool: https.AgentOptions,
    private readonly timeLimit: number,
  ) {
    super(pool);
  }

  async connect(_request: http.ClientRequest, options: AgentConnectOpts): Promise<net.Socket> {
    const { host = '', port } = options;
    const socket = await this.open(`${net.isIPv6(host) ? `[${host}]` : host}:${port}`);
    return options.secureEndpoint ? tls.connect({ ...options, socket }) : socket;
  }

  private async open(destination: string): Promise<net.Socket> {
    const { proxy, pool, timeLimit } = this;
    // As with kubectl, an HTTPS proxy is trusted on the same terms as the server.
    const trust = { secureContext: pool.secureContext, rejectUnauthorized: pool.rejectUnauthorized };
    const host = hostOf(proxy);
    const request = (proxy.protocol === 'https:' ? https : http).request({
      ...trust,
      host,
      port: proxy.port,
      servername: net.isIP(host) ? '' : host,
      method: 'CONNECT',
      path: destination,
      headers: { host: destination, connection: 'keep-alive', ...authorizationFor(proxy) },
      agent: false,
    });
    const limit = setTimeout(() => request.destroy(), timeLimit);
    const answer = once(request.end(), 'connect').finally(() => clearTimeout(limit));
    const [{ statusCode }, socket] = (await answer) as [http.IncomingMessage, net.Socket];
    if (statusCode === 200) return socket;
    socket.destroy();
    const code = statusCode === 407 ? 'PROXY_LOGIN' : 'PROXY_REFUSAL';
    throw Object.assign(new Error(`it answered HTTP ${statusCode}`), { code });
  }
}

function authorizationFor({ username, password }: URL): http.OutgoingHttpHeaders {
  if (!username && !password) return {};
  const login = Buffer.from(`${unescape(username)}:${unescape(password)}`);
  return { 'proxy-authorization': `Basic ${login.toString('base64')}` };
}
