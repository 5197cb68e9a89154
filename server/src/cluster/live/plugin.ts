import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import path from 'node:path';
import which from 'which';
import { Failure } from '../../core/failure';
import { stringAt } from '../../core/json';
import { plainText } from '../../core/text/escape';
import { duration, truncate } from '../../core/text/phrases';
import { addressOf, type Target } from '../kubeconfig';
import type { PluginEntry } from '../kubeconfig-file';
import { readPluginPolicy } from '../kuberc';
import { parseJson } from './answer';
import type { Login } from './request-options';

const apiVersions = ['client.authentication.k8s.io/v1', 'client.authentication.k8s.io/v1beta1'];
const mostOutput = 1 << 20;

interface PluginRun {
  plugin: PluginEntry;
  target: Target;
  env: NodeJS.ProcessEnv;
  timeLimit: number;
  signal: AbortSignal;
}

export interface Issued {
  login: Login;
  /** In milliseconds since the epoch. */
  expires: number;
}

/** Runs a credential plugin as kubectl does when it has no terminal. */
export async function runPlugin(run: PluginRun): Promise<Issued> {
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
  const [certData, keyData] = [cert, key].map((pem) => pem && Buffer.from(pem).toString('base64'));
  return { login: { token, certData, keyData }, expires: Date.parse(expiry ?? '') || Infinity };
}

async function outputOf(run: PluginRun): Promise<string> {
  const { plugin, timeLimit, signal } = run;
  const child = await start(run);
  let [stdout, stderr] = ['', ''];
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const fail = (what: string) => reject(signal.aborted ? (signal.reason as Error) : failure(run, what));
      const failAndQuote = (what: string) =>
        fail(`${what}${quoted(stderr, plugin)}. Log in from a terminal until kubectl works with this context.`);
      // A browser that the plugin opened may keep its pipes from closing for hours.
      const resolveIfComplete = () => child.exitCode === 0 && parseJson(stdout) && resolve(stdout);
      timer = setTimeout(() => failAndQuote(`did not finish in ${duration(timeLimit)}`), timeLimit);

      child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
        stdout += chunk;
        if (stdout.length > mostOutput) fail('printed more than 1 MB. Check its entry in the kubeconfig.');
        resolveIfComplete();
      });
      child.stderr.setEncoding('utf8').on('data', (chunk: string) => (stderr = (stderr + chunk).slice(-mostOutput)));
      child.on('error', ({ code = 'unknown error' }: NodeJS.ErrnoException) => {
        fail(`could not be started (${code}). Check that ${plugin.command} is a program that you may run.`);
      });
      child.on('exit', resolveIfComplete).on('close', (status, killedBy) => {
        if (status === 0) resolve(stdout);
        else failAndQuote(`failed with ${killedBy ?? `exit status ${String(status)}`}`);
      });
    });
  } finally {
    clearTimeout(timer);
    child.kill('SIGKILL');
    child.stdout.destroy();
    child.stderr.destroy();
  }
}

async function start(run: PluginRun): Promise<ChildProcessWithoutNullStreams> {
  const { plugin, signal } = run;
  const program = await locate(plugin.command, run.env);
  await checkPolicy(run, program);
  if (!program) {
    const hint = plugin.installHint ? ` ${oneLine(plugin.installHint)}` : '';
    throw failure(run, `was not found, or may not be run. Install it, or put its full path in the kubeconfig.${hint}`);
  }
  const env = { ...run.env, ...plugin.env, KUBERNETES_EXEC_INFO: JSON.stringify(execInfo(run)) };
  // Only the Windows shell can run a batch file.
  const shell = process.platform === 'win32' && /\.(cmd|bat)$/i.test(program);
  const word = (text: string) => (shell ? `"${text.replaceAll('"', '""')}"` : text);
  const child = spawn(word(program), plugin.args.map(word), { env, signal, shell, windowsHide: true });
  child.stdin.destroy();
  return child;
}

/** As in kubectl, an entry of the allowlist is the command as written, its full path, or a name on PATH that leads there. */
async function checkPolicy(run: PluginRun, program: string | undefined): Promise<void> {
  const policy = await readPluginPolicy(run.env);
  if (!policy || policy.allowed.includes(run.plugin.command)) return;
  if (program) {
    const name = path.basename(program);
    if (policy.allowed.includes(program)) return;
    if (policy.allowed.includes(name) && (await locate(name, run.env)) === program) return;
  }
  throw failure(
    run,
    `is forbidden by the credentialPluginPolicy in ${policy.file}. Allow it there, or use another context.`,
  );
}

/** Like kubectl, never looks in the working folder, where a repository could have put a program of that name. */
async function locate(command: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const folders = (env.PATH ?? env.Path ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  for (const file of path.isAbsolute(command) ? [command] : folders.map((folder) => path.join(folder, command))) {
    const found = await which(file, { nothrow: true });
    if (found) return found;
  }
  return undefined;
}

function execInfo({ plugin, target }: PluginRun): object {
  const { caData, skipTLSVerify, tlsServerName, proxyUrl, disableCompression, pluginConfig } = target.cluster;
  const cluster = {
    server: addressOf(target.url),
    'tls-server-name': tlsServerName,
    'insecure-skip-tls-verify': skipTLSVerify || undefined,
    'certificate-authority-data': caData,
    'proxy-url': proxyUrl,
    'disable-compression': disableCompression || undefined,
    config: pluginConfig ?? null,
  };
  const spec = { cluster: plugin.provideClusterInfo ? cluster : undefined, interactive: false };
  return { kind: 'ExecCredential', apiVersion: plugin.apiVersion, spec };
}

/** The plugin's last words, which usually say how to log in, less whatever could be a credential. */
function quoted(stderr: string, plugin: PluginEntry): string {
  const flags = plugin.args.flatMap((arg, index) =>
    arg.startsWith('-') ? `${arg}=${plugin.args[index + 1] ?? ''}` : [],
  );
  const settings = [...Object.entries(plugin.env).map((pair) => pair.join('=')), ...plugin.args, ...flags];
  const secrets = settings.flatMap((setting) => /^[\w-]*(?:secret|password|token|key)=(.+)/is.exec(setting)?.[1] ?? []);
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
