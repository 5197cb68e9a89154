import { chmodSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { describeWith, plane, sandbox } from '../support/cluster';
import { eventually } from '../support/eventually';
import { kubeconfigOf } from './files';
import { absent, failureOf, times } from './objects';
import { open, whoAmI } from './support';

const v1 = 'client.authentication.k8s.io/v1';

/** A kubeconfig whose plugin logs each run, runs `script`, and prints what `issue` last set. */
async function withPlugin({ script = '', exec = {}, cluster = {}, timing = {} } = {}) {
  const box = await sandbox();
  const log = path.join(box.dir, 'runs');
  const plugin = `#!/bin/sh\nprintf '%s|%s|%s\\n' "$*" "$PROFILE" "$KUBERNETES_EXEC_INFO" >> ${log}\n${script}\ncat ${box.dir}/credential\n`;
  chmodSync(box.write('kube/bin/login', plugin), 0o755);
  const entry = { apiVersion: v1, command: './bin/login', interactiveMode: 'IfAvailable', ...exec };
  const issue = (status) =>
    box.write('credential', JSON.stringify({ apiVersion: entry.apiVersion, kind: 'ExecCredential', status }));
  issue({ token: plane.tokens.viewer });
  const server = { server: plane.server, 'certificate-authority': plane.certificateAuthority, ...cluster };
  const kubeconfig = box.write('kube/config', kubeconfigOf(server, { exec: entry }));
  const runs = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []);
  return { box, kubeconfig, issue, runs, cluster: open(kubeconfig, timing, box.env) };
}

describeWith()('credential plugins', () => {
  const extensions = [
    { name: 'client.authentication.k8s.io/exec', extension: { audience: 'lab', port: 8000, pkce: true, id: '7' } },
  ];

  it.each([
    [
      'EKS',
      {
        apiVersion: `${v1}beta1`,
        interactiveMode: undefined,
        args: ['eks', 'get-token'],
        env: [{ name: 'PROFILE', value: 'prod' }],
      },
    ],
    ['GKE', { apiVersion: `${v1}beta1`, provideClusterInfo: true, args: null, env: null }],
    ['AKS and OIDC', { command: 'login', args: ['get-token', '--server-id', 'a b'], interactiveMode: 'Never' }],
  ])('are run as kubectl runs them, for %s', async (_name, exec) => {
    const { box, kubeconfig, runs } = await withPlugin({
      exec,
      cluster: { extensions, 'tls-server-name': 'kubernetes' },
    });
    const env = { PATH: path.join(box.dir, 'kube/bin') + path.delimiter + box.env.PATH };
    expect(await whoAmI(box, kubeconfig, env)).toEqual({ ours: 'viewer', kubectl: 'viewer' });
    const [ours, kubectl] = runs().map((run) =>
      run.split('|').map((part, index) => (index === 2 ? JSON.parse(part) : part)),
    );
    expect(ours).toEqual(kubectl);
  });

  it('run on the first request, once for all', async () => {
    const { cluster, runs } = await withPlugin();
    expect(runs()).toHaveLength(0);
    await times(50, () => cluster.get(absent));
    await cluster.get(absent);
    expect(runs()).toHaveLength(1);
  });

  it('run again when the credential has expired', async () => {
    const { cluster, runs, issue } = await withPlugin();
    issue({ token: plane.tokens.nobody, expirationTimestamp: new Date().toISOString() });
    expect((await failureOf(cluster.get(absent))).reason).toBe('forbidden');
    issue({ token: plane.tokens.viewer, expirationTimestamp: '2999-01-01T00:00:00Z' });
    await eventually(() => cluster.get(absent));
    await cluster.get(absent);
    expect(runs()).toHaveLength(2);
  });

  it('run once more after a 401, and no caller notices', async () => {
    const script = `[ -e "$0.ran" ] || { touch "$0.ran"; echo '{"apiVersion":"${v1}","status":{"token":"revoked"}}'; exit; }`;
    const { cluster, runs } = await withPlugin({ script });
    await times(50, () => cluster.get(absent));
    expect(runs()).toHaveLength(2);
  });

  it('do not run for each caller when every new token is refused', async () => {
    const script = `echo '{"apiVersion":"${v1}","status":{"token":"t'$$'"}}'; exit`;
    const { cluster, runs } = await withPlugin({ script, timing: { firstBackoff: 3_600_000 } });
    const failures = await times(200, () => failureOf(cluster.get(absent)));
    expect(new Set(failures.map(({ reason }) => reason))).toEqual(new Set(['unauthorized']));
    expect(runs().length).toBeLessThanOrEqual(17);
  });

  it('are not waited for once they have exited, whatever they left running', async () => {
    const { cluster, box } = await withPlugin({
      script: 'while [ ! -e "$0.done" ] && [ -e "$0" ]; do sleep 0.1; done &',
    });
    await cluster.get(absent);
    box.write('kube/bin/login.done', '');
  });

  it('are tried again after a failure', async () => {
    const { cluster, box, runs } = await withPlugin({
      script: '[ -e "$0.ok" ] || exit 1',
      timing: { firstBackoff: 50 },
    });
    await times(16, () => failureOf(cluster.get(absent)));
    expect(runs()).toHaveLength(1);
    box.write('kube/bin/login.ok', '');
    await eventually(() => cluster.get(absent));
  });

  it('do not hold up a caller who cancels', async () => {
    const { cluster, runs } = await withPlugin({ script: 'exec sleep 600' });
    const controller = new AbortController();
    const pending = cluster.get(absent, controller.signal);
    await eventually(() => expect(runs()).toHaveLength(1));
    controller.abort();
    await expect(pending).rejects.toMatchObject({ name: 'AbortError' });
  });

  it.each([{ 'certificate-authority': 'absent' }, { 'proxy-url': 'ftp://127.0.0.1:1' }])(
    'do not run for a cluster with %j',
    async (mistake) => {
      const { cluster, runs } = await withPlugin({ cluster: mistake });
      expect((await failureOf(cluster.get(absent))).reason).toBe('kubeconfig');
      expect(runs()).toEqual([]);
    },
  );

  it('are not looked for in the working folder', async () => {
    const { box, kubeconfig, runs } = await withPlugin({ exec: { command: 'login' } });
    const env = { PATH: path.relative(process.cwd(), path.join(box.dir, 'kube/bin')) };
    expect((await failureOf(open(kubeconfig, {}, env).get(absent))).message).toContain('was not found');
    expect(runs()).toEqual([]);
  });

  it.each([
    [
      { exec: { command: 'absent-plugin', installHint: 'Install it\nwith brew.' } },
      /"absent-plugin" of context "lab" was not found.* Install it with brew\.$/,
    ],
    [
      { script: 'echo hunter2; echo "Session expired. Run aws sso login." >&2; exit 255' },
      /exit status 255: Session expired\. Run aws sso login\. Log in/,
    ],
    [
      {
        script: 'echo "bad: $* eyJhbGciOiJSUzI1NiJ9.hunter2.c2ln" >&2; exit 1',
        exec: { args: ['get-token', '--client-secret', 'hunter2'] },
      },
      /bad: get-token --client-secret … …/,
    ],
    [{ script: 'echo hunter2; exit' }, /did not print an ExecCredential/],
    [{ script: 'exec yes hunter2' }, /printed more than 1 MB/],
    [{ script: 'exec sleep 600', timing: { plugin: 1000 } }, /did not finish in 1 s/],
    [{ exec: { interactiveMode: 'Always' } }, /asks for a terminal/],
    [{ exec: { apiVersion: `${v1}alpha1` } }, /has the apiVersion/],
  ])('explain what went wrong, and show no credential (%#)', async (options, expected) => {
    const { reason, message } = await failureOf((await withPlugin(options)).cluster.get(absent));
    expect(reason).toBe('credentials');
    expect(message).toMatch(expected);
    expect(message).not.toContain('hunter2');
  });
});
