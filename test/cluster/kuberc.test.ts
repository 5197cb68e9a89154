import { chmodSync, existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadKubeconfig, targetOf } from '../../server/src/cluster/kubeconfig';
import { Credentials } from '../../server/src/cluster/live/credentials';
import { defaultTiming } from '../../server/src/cluster/live/timing';
import { folder, kubeconfigOf } from './files';

const head = 'apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference\n';
const denyAll = `${head}credentialPluginPolicy: DenyAll\n`;
const allowlist = (entries) => `${head}credentialPluginPolicy: Allowlist\ncredentialPluginAllowlist: ${entries}\n`;

/** `ran`, or why the plugin did not. `HOME` in any text stands for the home folder, whose `bin` is on PATH. */
async function logIn(kuberc, { command = 'login', env = {}, file = '.kube/kuberc', user = {} } = {}) {
  const { dir, write } = folder();
  const placed = (text) => text.replaceAll('HOME', dir);
  const apiVersion = 'client.authentication.k8s.io/v1';
  const script = `#!/bin/sh\n: > ${dir}/ran\necho '${JSON.stringify({ apiVersion, status: { token: 'a' } })}'\n`;
  for (const program of ['bin/login', 'other/login']) chmodSync(write(program, script), 0o755);
  if (kuberc !== undefined) write(file, typeof kuberc === 'string' ? placed(kuberc) : kuberc);
  const exec = { apiVersion, command: placed(command) };
  const config = write('config', kubeconfigOf({ server: 'https://127.0.0.1:1' }, { exec, ...user }));
  const fullEnv = { HOME: dir, PATH: path.join(dir, 'bin'), ...JSON.parse(placed(JSON.stringify(env))) };

  const target = targetOf(loadKubeconfig(config, {}), undefined);
  const credentials = new Credentials(target, fullEnv, defaultTiming, new AbortController().signal);
  const answer = await credentials.current().then(
    () => 'not needed',
    ({ message }) => message.replaceAll(dir, 'HOME'),
  );
  return existsSync(path.join(dir, 'ran')) ? 'ran' : answer;
}

const forbidden = 'is forbidden by the credentialPluginPolicy in HOME/.kube/kuberc.';

describe("a kuberc's credentialPluginPolicy", () => {
  it.each([
    undefined,
    '',
    head,
    `${head}credentialPluginPolicy: AllowAll`,
    `${head}credentialPluginPolicy: ''\ncredentialPluginAllowlist:\n`,
    denyAll.replace('v1beta1', 'v1alpha1'),
    `${head}---\n${denyAll}`,
  ])('lets any plugin run with %j', async (kuberc) => {
    expect(await logIn(kuberc)).toBe('ran');
  });

  it.each([
    ['by itself', denyAll],
    ['beside unknown keys', `${denyAll}colour: always\n`],
    [
      'after documents that kubectl passes over',
      `# mine\n---\n[\n---\n${head.replace('v1beta1', 'v9')}---\n${denyAll}`,
    ],
    ['with a byte-order mark and CRLF', `\ufeff${denyAll.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', Buffer.from(`\ufeff${denyAll}`, 'utf16le')],
  ])('stops the plugin with DenyAll %s', async (_name, kuberc) => {
    expect(await logIn(kuberc)).toContain(`The credential plugin "login" of context "lab" ${forbidden}`);
  });

  it('does not concern a user who has a token', async () => {
    expect(await logIn(denyAll, { user: { token: 'b' } })).toBe('not needed');
  });

  it.each([
    ['login', '[{name: login}]', 'ran'],
    ['login', '[{command: aws}, {command: login}]', 'ran'],
    ['login', '[{name: login, command: login}]', 'ran'],
    ['login', '[{name: HOME/bin/login}]', 'ran'],
    ['HOME/bin/login', '[{name: login}]', 'ran'],
    ['./other/login', '[{name: HOME/other/login}]', 'ran'],
    ['login', '[{name: aws}]', forbidden],
    ['login', '[{name: log*}]', forbidden],
    ['login', '[{name: HOME/other/login}]', forbidden],
    ['./other/login', '[{name: login}]', forbidden],
    ['./other/login', '[{name: other/login}]', forbidden],
    ['absent', '[{name: login}]', forbidden],
    ['absent', '[{name: absent}]', 'was not found'],
  ])('for the command %s and the allowlist %s: %s', async (command, entries, outcome) => {
    expect(await logIn(allowlist(entries), { command })).toContain(outcome);
  });

  it.each([
    [`${head}credentialPluginPolicy: denyall`, 'other than AllowAll, DenyAll or Allowlist'],
    [`${head}credentialPluginPolicy: Allowlist`, 'nothing in credentialPluginAllowlist'],
    [allowlist('[]'), 'nothing in credentialPluginAllowlist'],
    [allowlist('[{name: login}, {}]'), 'entry 2 of credentialPluginAllowlist'],
    [allowlist('[{name: ./login}]'), 'entry 1 of credentialPluginAllowlist'],
    [`${head}credentialPluginAllowlist: [{name: login}]`, 'its credentialPluginPolicy is AllowAll'],
  ])('stops the plugin with the mistake in %j', async (kuberc, why) => {
    expect(await logIn(kuberc)).toContain(why);
  });
});

describe('which kuberc counts', () => {
  const env = { KUBERC: 'HOME/named' };

  it('is the one that KUBERC names, and no other', async () => {
    expect(await logIn(denyAll, { env, file: 'named' })).toContain('credentialPluginPolicy in HOME/named.');
    expect(await logIn(denyAll, { env })).toContain('The kuberc HOME/named cannot be read (ENOENT).');
  });

  it.each([{ KUBERC: 'off' }, { KUBECTL_KUBERC: 'False' }])('is none with %j', async (off) => {
    expect(await logIn(denyAll, { env: off })).toBe('ran');
  });

  it.each(['kind: Config', `${denyAll}[`, allowlist('login'), allowlist('[{name: a, command: b}]')])(
    'is not %j, which is an error only if KUBERC names it',
    async (kuberc) => {
      expect(await logIn(kuberc)).toBe('ran');
      expect(await logIn(kuberc, { env, file: 'named' })).toContain('holds no valid Preference');
    },
  );
});
