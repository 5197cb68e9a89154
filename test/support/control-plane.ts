import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { eventually } from './eventually';
import type { Programs } from './programs';

/**
 * `viewer` may get, list and watch everything; `reader` has the role `view`, which leaves out Secrets; `nobody` has no
 * rights until a test binds some; `driver` is not audited.
 */
const groupOf = {
  admin: 'system:masters',
  viewer: 'viewers',
  reader: 'readers',
  nobody: 'nobodies',
  driver: 'system:masters',
};
export type User = keyof typeof groupOf;

/** Plain data, so that it can be handed to test workers. */
export interface Plane {
  dir: string;
  server: string;
  certificateAuthority: string;
  auditLog: string;
  tokens: Record<User, string>;
}

export interface RunningPlane extends Plane {
  /** Kills the API server, runs `whileDown`, and starts it again on the same port and data. */
  restartApiServer(whileDown?: () => Promise<void>): Promise<void>;
  /** Starts a further program, which ends with the control plane. */
  start(name: string, flags: string[], env?: object, argv0?: string): ChildProcess;
  stop(): Promise<void>;
}

export const contextName = 'lab';

export function writeKubeconfig(plane: Plane, user: User, namespace = 'default', server = plane.server): string {
  const file = path.join(plane.dir, `${user}-${namespace}-${new URL(server).port}.kubeconfig`);
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': contextName,
    clusters: [{ name: contextName, cluster: { server, 'certificate-authority': plane.certificateAuthority } }],
    users: [{ name: user, user: { token: plane.tokens[user] } }],
    contexts: [{ name: contextName, context: { cluster: contextName, user, namespace } }],
  };
  writeFileSync(file, JSON.stringify(config));
  return file;
}

/** etcd, kube-apiserver and kube-controller-manager on loopback, in a temporary folder. */
export async function startControlPlane(programs: Programs, apiServerFlags: string[] = []): Promise<RunningPlane> {
  const dir = mkdtempSync(path.join(os.tmpdir(), 'kube-ownership-plane-'));
  const [apiPort, etcdPort, peerPort] = await freePorts(3);
  const plane: Plane = {
    dir,
    server: `https://127.0.0.1:${apiPort}`,
    certificateAuthority: path.join(dir, 'certs/apiserver.crt'),
    auditLog: path.join(dir, 'audit.log'),
    tokens: Object.fromEntries(Object.keys(groupOf).map((user) => [user, randomBytes(16).toString('hex')])),
  };
  writeServerFiles(plane);
  const kubeconfig = writeKubeconfig(plane, 'driver');

  const children = new Set<ChildProcess>();
  const killAll = () => children.forEach((child) => child.kill('SIGKILL'));
  process.once('exit', killAll);
  const start = (name: string, flags: string[], env?: object, argv0?: string) => {
    const log = openSync(path.join(dir, `${name}.log`), 'a');
    const child = spawn(programs[name], flags, {
      argv0,
      cwd: dir,
      env: { ...process.env, ...env },
      stdio: ['ignore', log, log],
    });
    children.add(child.once('exit', () => children.delete(child)));
    return child;
  };
  const end = async (child: ChildProcess) => child.kill('SIGKILL') && (await once(child, 'exit'));
  const stop = async () => {
    await Promise.all([...children].map(end));
    process.off('exit', killAll);
    rmSync(dir, { recursive: true, force: true });
  };
  const kubectl = (...args: string[]) =>
    promisify(execFile)(programs.kubectl, ['--kubeconfig', kubeconfig, '--cache-dir', 'cache', ...args], { cwd: dir });

  const etcd = `http://127.0.0.1:${etcdPort}`;
  const peer = `http://127.0.0.1:${peerPort}`;
  const startApiServer = async () => {
    const child = start('kube-apiserver', [...apiServerDefaults(apiPort, etcd), ...apiServerFlags]);
    await eventually(() => kubectl('get', '--raw', '/readyz'), { timeout: 120_000, interval: 400 });
    return child;
  };

  try {
    start('etcd', [
      `--data-dir=etcd`,
      `--listen-client-urls=${etcd}`,
      `--advertise-client-urls=${etcd}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
    ]);
    let apiServer = await startApiServer();
    start('kube-controller-manager', [
      `--kubeconfig=${kubeconfig}`,
      '--leader-elect=false',
      '--secure-port=0',
      '--service-account-private-key-file=sa.key',
      `--root-ca-file=${plane.certificateAuthority}`,
      '--kube-api-qps=200',
      '--kube-api-burst=400',
    ]);
    await kubectl('create', 'clusterrole', 'read-everything', '--verb=get,list,watch', '--resource=*.*');
    await kubectl('create', 'clusterrolebinding', 'viewers', '--clusterrole=read-everything', '--group=viewers');
    await kubectl('create', 'clusterrolebinding', 'readers', '--clusterrole=view', '--group=readers');
    await eventually(() => kubectl('get', 'serviceaccount', 'default'), { timeout: 120_000, interval: 400 });
    const restartApiServer = async (whileDown?: () => Promise<void>) => {
      await end(apiServer);
      await whileDown?.();
      apiServer = await startApiServer();
    };
    return { ...plane, restartApiServer, start, stop };
  } catch (error) {
    const log = readFileSync(path.join(dir, 'kube-apiserver.log'), 'utf8').slice(-2000);
    await stop();
    throw new Error(`The control plane did not start. The API server's log ends:\n${log}`, { cause: error });
  }
}

function apiServerDefaults(port: number, etcd: string): string[] {
  return [
    `--etcd-servers=${etcd}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    `--secure-port=${port}`,
    '--endpoint-reconciler-type=none',
    // Without it, a webhook that names a Service makes the server dial a cluster IP, which is not on loopback.
    '--enable-aggregator-routing',
    '--cert-dir=certs',
    '--token-auth-file=tokens.csv',
    '--authorization-mode=RBAC',
    '--service-cluster-ip-range=10.96.0.0/16',
    '--service-account-issuer=https://kubernetes.default.svc',
    '--service-account-key-file=sa.key',
    '--service-account-signing-key-file=sa.key',
    '--audit-policy-file=audit-policy.json',
    '--audit-log-path=audit.log',
    '--audit-log-maxsize=2000',
  ];
}

function writeServerFiles({ dir, tokens }: Plane): void {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  writeFileSync(path.join(dir, 'sa.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
  const users = Object.entries(groupOf).map(([user, group]) => `${tokens[user]},${user},${user},${group}\n`);
  writeFileSync(path.join(dir, 'tokens.csv'), users.join(''));
  const rules = [{ level: 'None', users: ['driver', 'system:apiserver'] }, { level: 'Metadata' }];
  const policy = {
    apiVersion: 'audit.k8s.io/v1',
    kind: 'Policy',
    omitStages: ['ResponseComplete', 'ResponseStarted'],
    rules,
  };
  writeFileSync(path.join(dir, 'audit-policy.json'), JSON.stringify(policy));
}

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as net.AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}
