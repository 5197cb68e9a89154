import { spawn } from 'node:child_process';
import path from 'node:path';
import { Failure } from '../../core/failure';
import { stringAt } from '../../core/json';
import { plainText } from '../../core/text/escape';
import { duration, truncate } from '../../core/text/phrases';
import { addressOf, type Target } from '../kubeconfig';
import type { PluginEntry } from '../kubeconfig-file';
import { parseJson } from './answer';
import type { Credential } from './credentials';

const apiVersions = ['client.authentication.k8s.io/v1', 'client.authentication.k8s.io/v1beta1'];
const mostOutput = 1 << 20;

export interface PluginRun {
  plugin: PluginEntry;
  target: Target;
  env: NodeJS.ProcessEnv;
  timeLimit: number;
  signal: AbortSignal;
}

/** Runs a credential plugin as kubectl does when it has no terminal. */
export async function runPlugin(run: PluginRun): Promise<Credential> {
  const { plugin } = run;
  if (!apiVersions.includes(plugin.apiVersion))
    throw failure(run, `has the apiVersion "${plugin.apiVersion}". Set it to ${apiVersions.join(' or ')}.`);
  if (plugin.needsTerminal)
    throw failure(run, 'asks for a terminal, and there is none. Set its interactiveMode to IfAvailable.');

  const output = parseJson(await outputOf(run));
  const [token, cert, key, expiry] = ['token', 'clientCertificateData', 'clientKeyData', 'expirationTimestamp'].map(
    (field) => stringAt(output, 'status', field) || undefined,
  );
  if (stringAt(output, 'apiVersion') !== plugin.apiVersion || !(token ?? (cert && key)))
    throw failure(run, `did not print an ExecCredential of ${plugin.apiVersion}. Check its entry in the kubeconfig.`);
  return { authorization: token && `Bearer ${token}`, cert, key, expires: Date.parse(expiry ?? '') || Infinity };
}

function outputOf(run: PluginRun): Promise<string> {
  const { plugin, timeLimit, signal } = run;
  const env = { ...run.env, ...plugin.env, KUBERNETES_EXEC_INFO: JSON.stringify(execInfo(run)) };
  return new Promise((resolve, reject) => {
    const child = spawn(plugin.command, plugin.args, {
      env,
      signal,
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
    });
    let [stdout, stderr] = ['', ''];
    const fail = (what: string) => {
      clearTimeout(timer);
      child.kill('SIGKILL');
      // A browser that the plugin opened may hold its pipes for hours.
      child.stdout.destroy();
      child.stderr.destroy();
      reject(failure(run, what));
    };
    const failAndQuote = (what: string) =>
      fail(`${what}${quoted(stderr, plugin)}. Log in from a terminal until kubectl works with this context.`);
    const timer = setTimeout(() => failAndQuote(`did not finish in ${duration(timeLimit)}`), timeLimit);
    const succeed = () => {
      clearTimeout(timer);
      child.stdout.destroy();
      child.stderr.destroy();
      resolve(stdout);
    };

    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      stdout += chunk;
      if (stdout.length > mostOutput) fail('printed more than 1 MB. Check its entry in the kubeconfig.');
      else if (child.exitCode === 0 && parseJson(stdout)) succeed();
    });
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => (stderr = (stderr + chunk).slice(-mostOutput)));
    child.on('error', ({ code = 'unknown error' }: NodeJS.ErrnoException) => {
      const hint = plugin.installHint ? ` ${oneLine(plugin.installHint)}` : '';
      if (code === 'ENOENT') fail(`was not found. Install it, or put its full path in the kubeconfig.${hint}`);
      else fail(`could not be started (${code}). Check that ${plugin.command} is a program that you may run.`);
    });
    child.on('exit', (status) => {
      if (status === 0 && parseJson(stdout)) succeed();
    });
    child.on('close', (status, killedBy) => {
      if (status === 0) succeed();
      else failAndQuote(`failed with ${killedBy ?? `exit status ${String(status)}`}`);
    });
  });
}

function execInfo({ plugin, target }: PluginRun): object {
  const { authority, insecure, tlsServerName, proxyUrl, disableCompression, pluginConfig } = target.cluster;
  const cluster = {
    server: addressOf(target.url),
    'tls-server-name': tlsServerName,
    'insecure-skip-tls-verify': insecure || undefined,
    'certificate-authority-data':
      authority && 'text' in authority ? Buffer.from(authority.text).toString('base64') : undefined,
    'proxy-url': proxyUrl,
    'disable-compression': disableCompression || undefined,
    config: pluginConfig ?? null,
  };
  const spec = { cluster: plugin.provideClusterInfo ? cluster : undefined, interactive: false };
  return { kind: 'ExecCredential', apiVersion: plugin.apiVersion, spec };
}

/** The plugin's last words, which usually say how to log in, less whatever could be a credential. */
function quoted(stderr: string, plugin: PluginEntry): string {
  const settings = [...Object.entries(plugin.env).map((pair) => pair.join('=')), ...plugin.args];
  const secrets = settings.flatMap((setting, index) => {
    const [, name = settings[index - 1] ?? '', value = setting] = /^([\w-]+)=(.*)$/s.exec(setting) ?? [];
    return /(secret|password|token|key)$/i.test(name) && name !== 'get-token' && value ? [value] : [];
  });
  const safe = secrets.reduce((text, secret) => text.replaceAll(secret, '…'), stderr);
  const lastLines = safe.trim().split('\n').slice(-4).join(' ');
  const words = oneLine(lastLines.replace(/[\w+/=.-]{20,}/g, (word) => (/\d/.test(word) ? '…' : word)));
  return words && `: ${words.replace(/\.$/, '')}`;
}

function oneLine(text: string): string {
  return plainText(truncate(text.trim().replace(/\s+/g, ' '), 400));
}

function failure({ plugin, target }: PluginRun, what: string): Failure {
  const name = path.basename(plugin.command);
  return new Failure('credentials', `The credential plugin "${name}" of context "${target.name}" ${what}`);
}
