import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Cluster, Context, User } from '@kubernetes/client-node/dist/config_types.js';
import { Failure } from '../core/failure';
import { child, isMap, type Json, listAt, mapAt, stringAt } from '../core/json';
import { decodeText } from '../core/manifest/decode';
import { parseYaml } from '../core/manifest/parse';
import { YamlError } from '../core/manifest/yaml-error';

/**
 * client-node's model, and what it lacks. The certificate authority is part of the cluster's identity, so its file is
 * read into `caData` at once: a `caFile` here could not be read.
 */
export interface ClusterEntry extends Cluster {
  disableCompression: boolean;
  /** Handed to a credential plugin that asks for the cluster's details. */
  pluginConfig?: Json;
}

export interface PluginEntry {
  apiVersion: string;
  command: string;
  args: string[];
  env: Record<string, string>;
  installHint?: string;
  provideClusterInfo: boolean;
  needsTerminal: boolean;
}

export interface UserEntry extends User {
  tokenFile?: string;
  exec?: PluginEntry;
  authProvider?: { name: string; idToken?: string };
  impersonateUid?: string;
  impersonateGroups: string[];
  impersonateExtra: [string, string[]][];
}

interface KubeconfigFile {
  currentContext?: string;
  clusters: Map<string, ClusterEntry>;
  users: Map<string, UserEntry>;
  contexts: Map<string, Context>;
}

/**
 * Nothing if the file does not exist. Paths inside it become absolute.
 * client-node's own reader refuses entries that kubectl takes, and its errors can quote a token.
 */
export function readKubeconfigFile(file: string): KubeconfigFile | undefined {
  const text = readIfPresent(file);
  if (text === undefined) return undefined;
  const root = parse(text, file);
  const folder = path.dirname(file);

  function entries<T>(noun: string, read: (name: string, entry: Json, folder: string) => T): Map<string, T> {
    const named = new Map<string, T>();
    for (const item of listAt(root, `${noun}s`)) {
      const name = setting(item, 'name') ?? '';
      if (named.has(name))
        throw new Failure('kubeconfig', `The kubeconfig ${file} has two ${noun}s named "${name}". Remove one.`);
      named.set(name, read(name, mapAt(item, noun), folder));
    }
    return named;
  }

  return {
    currentContext: setting(root, 'current-context'),
    clusters: entries('cluster', readCluster),
    users: entries('user', readUser),
    contexts: entries('context', readContext),
  };
}

function readIfPresent(file: string): string | undefined {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return undefined;
    throw new Failure(
      'kubeconfig',
      `The kubeconfig ${file} cannot be read (${code ?? message}). Check its path and permissions.`,
    );
  }
}

function parse(text: string, file: string): Json {
  const invalid = (why: string) =>
    new Failure('kubeconfig', `The kubeconfig ${file} ${why}. Mend it, or choose another file.`);
  const node = parseYaml(text);
  if (node instanceof YamlError)
    throw invalid(`is not valid YAML at line ${text.slice(0, node.offset).split('\n').length}`);
  const root = node.value ?? {};
  if (!isMap(root) || (setting(root, 'kind') ?? 'Config') !== 'Config') throw invalid('is not of kind Config');
  return root;
}

function readContext(name: string, entry: Json): Context {
  return {
    name,
    cluster: setting(entry, 'cluster') ?? '',
    user: setting(entry, 'user') ?? '',
    namespace: setting(entry, 'namespace'),
  };
}

function readCluster(name: string, entry: Json, folder: string): ClusterEntry {
  const extension = listAt(entry, 'extensions').find(
    (item) => stringAt(item, 'name') === 'client.authentication.k8s.io/exec',
  );
  const authority = inlined(pem(entry, 'certificate-authority', folder));
  return {
    name,
    server: setting(entry, 'server') ?? '',
    caData: authority.data,
    caFile: authority.file,
    skipTLSVerify: flag(entry, 'insecure-skip-tls-verify'),
    tlsServerName: setting(entry, 'tls-server-name'),
    proxyUrl: setting(entry, 'proxy-url'),
    disableCompression: flag(entry, 'disable-compression'),
    pluginConfig: child(extension, 'extension'),
  };
}

function readUser(name: string, entry: Json, folder: string): UserEntry {
  const tokenFile = setting(entry, 'tokenFile');
  const exec = child(entry, 'exec');
  const provider = setting(mapAt(entry, 'auth-provider'), 'name');
  const certificate = pem(entry, 'client-certificate', folder);
  const key = pem(entry, 'client-key', folder);
  return {
    name,
    certData: certificate.data,
    certFile: certificate.file,
    keyData: key.data,
    keyFile: key.file,
    token: setting(entry, 'token'),
    tokenFile: tokenFile && path.resolve(folder, tokenFile),
    username: setting(entry, 'username'),
    password: setting(entry, 'password'),
    exec: isMap(exec) ? readPlugin(exec, folder) : undefined,
    authProvider: provider
      ? { name: provider, idToken: stringAt(entry, 'auth-provider', 'config', 'id-token') }
      : undefined,
    impersonateUser: setting(entry, 'as'),
    impersonateUid: setting(entry, 'as-uid'),
    impersonateGroups: strings(child(entry, 'as-groups')),
    impersonateExtra: Object.entries(mapAt(entry, 'as-user-extra')).map(([field, values]) => [field, strings(values)]),
  };
}

function readPlugin(exec: Json, folder: string): PluginEntry {
  const command = setting(exec, 'command') ?? '';
  const variables = listAt(exec, 'env').map(
    (item) => [setting(item, 'name') ?? '', setting(item, 'value') ?? ''] as const,
  );
  return {
    apiVersion: setting(exec, 'apiVersion') ?? '',
    command: path.basename(command) === command ? command : path.resolve(folder, command),
    args: strings(child(exec, 'args')),
    env: Object.fromEntries(variables),
    installHint: setting(exec, 'installHint'),
    provideClusterInfo: flag(exec, 'provideClusterInfo'),
    needsTerminal: setting(exec, 'interactiveMode') === 'Always',
  };
}

/** PEM in base64, or else the file that holds it. */
interface Pem {
  data?: string;
  file?: string;
}

/** Never both, because kubectl would use the data and client-node the file. */
function pem(entry: Json, key: string, folder: string): Pem {
  const data = setting(entry, `${key}-data`);
  const file = setting(entry, key);
  return data ? { data: data.replace(/\s/g, '') } : { file: file && path.resolve(folder, file) };
}

function inlined(source: Pem): Pem {
  try {
    return source.file ? { data: readFileSync(source.file, 'base64') } : source;
  } catch {
    return source;
  }
}

/** As in kubectl, an empty string is no setting. */
function setting(entry: Json, key: string): string | undefined {
  return textOf(child(entry, key)) || undefined;
}

function flag(entry: Json, key: string): boolean {
  return child(entry, key) === true;
}

function strings(list: Json | undefined): string[] {
  return listAt(list).map(textOf);
}

/** Ignoring `namespace: 2024` for want of quotes would check the wrong namespace. */
function textOf(value: Json | undefined): string {
  return value === undefined || typeof value === 'object' ? '' : String(value);
}
