import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { loadKubeconfig } from '../../server/src/cluster/kubeconfig';
import { describeWith, plane, programs, sandbox } from '../support/cluster';
import { eventually } from '../support/eventually';
import { startFaultProxy } from '../support/fault-proxy';
import { kubernetesVersion } from '../support/programs';
import { kubeconfigOf } from './files';
import { absent, failureOf } from './objects';
import { asViewer, open, trusted, whoAmI } from './support';
import { startTunnel } from './tunnels';

const authority = () => readFileSync(plane.certificateAuthority, 'utf8');
const isOldKubectl = kubernetesVersion < '1.34';

describeWith()('merging', () => {
  const file = (name, current) => `
    current-context: "${current}"
    clusters:
    - {name: shared, cluster: {server: "https://127.0.0.1:1/${name}"}}
    - {name: ${name}, cluster: {server: "https://127.0.0.1:2/${name}"}}
    contexts:
    - {name: shared, context: {cluster: shared, namespace: ${name === 'dev' ? 'null' : name}}}
    - {name: ${name}, context: {cluster: ${name === 'dev' ? 'prod' : 'shared'}, namespace: ${name}}}
    users: null`;

  it.each(['dev:prod', 'prod:dev', 'none:prod:dev', 'absent:empty::prod:prod', 'dev'])(
    'gives the contexts that kubectl gives for KUBECONFIG=%s',
    async (list) => {
      const { write, run, dir } = await sandbox();
      write('dev', file('dev', 'dev'));
      write('prod', file('prod', 'prod'));
      write('none', file('none', ''));
      write('empty', '');
      const env = {
        KUBECONFIG: list
          .split(':')
          .map((name) => name && path.join(dir, name))
          .join(path.delimiter),
      };
      const view = JSON.parse((await run('kubectl', ['config', 'view', '-o', 'json'], { env })).stdout);
      const serverOf = (cluster) => view.clusters.find(({ name }) => name === cluster)?.cluster.server ?? '';

      const { currentContext, contexts } = loadKubeconfig(undefined, env);
      expect(currentContext).toBe(view['current-context']);
      expect(contexts).toEqual(
        view.contexts.map(({ name, context }) => ({
          name,
          server: serverOf(context.cluster),
          namespace: context.namespace,
        })),
      );
    },
  );

  it.skipIf(isOldKubectl)('refuses one name twice in one file, as kubectl does', async () => {
    const { write, run } = await sandbox();
    const twice = write('config', 'contexts: [{name: a, context: {}}, {name: a, context: {}}]');
    expect((await run('kubectl', ['config', 'view', '--kubeconfig', twice])).stderr).toContain('duplicate name');
    expect(() => loadKubeconfig(twice, {})).toThrow('has two contexts named "a"');
  });
});

describeWith()('the same kubeconfig as kubectl', () => {
  async function compare(cluster, user, env = {}) {
    const box = await sandbox();
    box.write('with space/pki/ca.crt', authority());
    box.write('with space/token', `${plane.tokens.nobody}\n`);
    const { ours, kubectl } = await whoAmI(box, box.write('with space/config', kubeconfigOf(cluster, user)), env);
    expect(ours).toEqual(kubectl);
    return ours;
  }

  it.each([
    ['a token', () => [trusted(), asViewer()], 'viewer'],
    [
      'relative paths',
      () => [{ ...trusted(), 'certificate-authority': 'pki/ca.crt' }, { tokenFile: 'token' }],
      'nobody',
    ],
    [
      'an inline authority',
      () => [{ server: plane.server, 'certificate-authority-data': btoa(authority()) }, asViewer()],
      'viewer',
    ],
    [
      'an authority that is not a root',
      () => [
        { server: plane.server, 'certificate-authority-data': btoa(authority().split(/(?=-----BEGIN)/)[0]) },
        asViewer(),
      ],
      'viewer',
    ],
    [
      'the system store',
      () => [{ server: plane.server }, asViewer(), { SSL_CERT_FILE: plane.certificateAuthority }],
      'viewer',
    ],
    ['no verification', () => [{ server: `${plane.server}/`, 'insecure-skip-tls-verify': true }, asViewer()], 'viewer'],
    ['a TLS name', () => [{ ...trusted(), 'tls-server-name': 'kubernetes.default.svc' }, asViewer()], 'viewer'],
    [
      'a token beside a plugin',
      () => [
        trusted(),
        { ...asViewer(), exec: { apiVersion: 'client.authentication.k8s.io/v1beta1', command: 'false' } },
      ],
      'viewer',
    ],
    ['impersonation', () => [trusted(), { token: plane.tokens.admin, as: 'zoë', 'as-groups': ['a', 'b, c'] }], 'zoë'],
    ['a wrong token', () => [trusted(), { token: 'wrong' }], undefined],
    ['a missing token file', () => [trusted(), { tokenFile: 'absent' }], undefined],
    ['a wrong TLS name', () => [{ ...trusted(), 'tls-server-name': 'other.test' }, asViewer()], undefined],
    ['an unknown authority', () => [{ server: plane.server }, asViewer()], undefined],
    ['a missing authority', () => [{ ...trusted(), 'certificate-authority': 'absent' }, asViewer()], undefined],
    [
      'an authority and no verification',
      () => [{ ...trusted(), 'insecure-skip-tls-verify': true }, asViewer()],
      undefined,
    ],
  ])('with %s', async (_name, entries, user) => {
    expect(await compare(...entries())).toBe(user);
  });

  it.skipIf(isOldKubectl)('with both a token and a token file', async () => {
    expect(await compare(trusted(), { ...asViewer(), tokenFile: 'token' })).toBe('nobody');
  });

  it('with a path prefix, and every impersonation header', async () => {
    const proxy = await startFaultProxy(plane, { prefix: '/k8s/clusters/c-1' });
    onTestFinished(() => proxy.close());
    const extra = { 'example.com/scopes': ['a', 'b'] };
    const user = {
      token: plane.tokens.admin,
      as: 'ann',
      'as-uid': '7',
      'as-groups': ['a', 'b'],
      'as-user-extra': extra,
    };
    expect(await compare({ ...trusted(), server: `${proxy.url}/`, 'disable-compression': true }, user)).toBe('ann');

    const [ours, kubectl] = [/^kube-ownership/, /^kubectl/].map(
      (agent) => proxy.requests.find(({ headers }) => agent.test(headers['user-agent'])).headers,
    );
    const impersonation = (headers) =>
      Object.entries(headers)
        .filter(([name]) => name.startsWith('impersonate'))
        .sort();
    expect(impersonation(ours)).toEqual(impersonation(kubectl));
    expect(impersonation(ours)).toHaveLength(4);
    expect(ours['accept-encoding']).toBeUndefined();
  });

  // kubectl 1.25 first asks for OpenAPI, and in these two stops there without naming a user.
  it.skipIf(isOldKubectl)('with impersonation that is not allowed', async () => {
    expect(await compare(trusted(), { ...asViewer(), as: 'admin' })).toBe('viewer');
  });

  it.skipIf(isOldKubectl)('with a user name and password, which only a proxy would accept', async () => {
    const proxy = await startFaultProxy(plane);
    onTestFinished(() => proxy.close());
    await compare({ ...trusted(), server: proxy.url }, { username: 'ann', password: 'pä:ss' });
    const sentBy = (agent) => proxy.requests.find(({ headers }) => agent.test(headers['user-agent'])).headers;
    expect(sentBy(/^kube-ownership/).authorization).toBe(sentBy(/^kubectl/).authorization);
  });

  it.each(['http', 'https', 'socks5'])('through a proxy that speaks %s', async (scheme) => {
    const { host, asked } = await startTunnel(plane, scheme);
    const login = scheme === 'socks5' ? '' : 'me:p%40ss@';
    expect(await compare({ ...trusted(), 'proxy-url': `${scheme}://${login}${host}` }, asViewer())).toBe('viewer');
    expect(asked.length).toBeGreaterThan(1);
    for (const request of asked) expect(request).toEqual(asked[0]);
  });

  it('through a proxy, to a server with an IPv6 address', async () => {
    const { host, asked } = await startTunnel(plane, 'http');
    const server = { server: 'https://[::1]:6443', 'tls-server-name': 'kubernetes', 'proxy-url': `http://${host}` };
    expect(await compare({ ...trusted(), ...server }, asViewer())).toBe('viewer');
    expect([...new Set(asked.map(({ target }) => target))]).toEqual(['[::1]:6443']);
  });

  it.each(['http', 'socks5'])(
    'through a %s proxy, but never to a server with the wrong certificate',
    async (scheme) => {
      const [{ write }, { host }] = await Promise.all([sandbox(), startTunnel(plane, scheme)]);
      const config = kubeconfigOf(
        { ...trusted(), server: 'https://other.test', 'proxy-url': `${scheme}://${host}` },
        asViewer(),
      );
      expect((await failureOf(open(write('config', config)).get(absent))).message).toMatch(/other\.test.*altnames/);
    },
  );

  it('with the plain HTTP of kubectl proxy, which is sent no token', async () => {
    const box = await sandbox();
    const child = spawn(programs.kubectl, ['proxy', '--port=0'], {
      env: { ...box.env, KUBECONFIG: box.kubeconfig('viewer') },
    });
    onTestFinished(() => void child.kill());
    const [address] = /127\.0\.0\.1:\d+/.exec(String(await once(child.stdout, 'data')));
    expect(await compare({ server: `http://${address}` }, { token: plane.tokens.nobody })).toBe('viewer');
    expect(await compare({ server: address }, {})).toBe('viewer');
  });
});

describeWith()('credentials', () => {
  it('reads a token file again when its token is refused', async () => {
    const { write } = await sandbox();
    write('token', 'expired');
    const cluster = open(write('config', kubeconfigOf(trusted(), { tokenFile: 'token' })), { firstBackoff: 10 });
    expect((await failureOf(cluster.get(absent))).reason).toBe('unauthorized');
    write('token', plane.tokens.viewer);
    await eventually(() => cluster.get(absent));
  });

  it.each([
    [() => [{ server: plane.server }, asViewer()], /certificate.*Check the certificate-authority/],
    [() => [{ ...trusted(), 'tls-server-name': 'other.test' }, asViewer()], /other\.test.*tls-server-name/],
    [() => [trusted(), { token: 'hunter2\nhunter2' }], /line break/],
    [
      () => [trusted(), { 'client-certificate-data': btoa('hunter2'), 'client-key-data': btoa('hunter2') }],
      /not a matching pair/,
    ],
    [
      () => [trusted(), { 'auth-provider': { name: 'gcp', config: { 'access-token': 'hunter2' } } }],
      /credential plugin/,
    ],
    [
      () => [trusted(), { 'auth-provider': { name: 'oidc', config: { 'id-token': 'hunter2' } } }],
      /Run any kubectl command/,
    ],
  ])('explains a mistake, and shows no credential (%#)', async (entries, expected) => {
    const { write } = await sandbox();
    const { message } = await failureOf(open(write('config', kubeconfigOf(...entries()))).get(absent));
    expect(message).toMatch(expected);
    expect(message).not.toContain('hunter2');
  });
});
