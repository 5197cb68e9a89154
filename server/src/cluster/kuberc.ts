import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod/mini';
import { Failure } from '../core/failure';
import { decodeText } from '../core/manifest/decode';
import { parseYaml } from '../core/manifest/parse';
import { YamlError } from '../core/manifest/yaml-error';
import { splitDocuments } from '../core/manifest/split';
import { homeFolder } from './home';

/** A kuberc that restricts credential plugins. */
export interface PluginPolicy {
  file: string;
  /** The commands that may run. Under `DenyAll` there are none. */
  allowed: string[];
}

const text = z.nullish(z.string());

/** kubectl 1.35 says `name`, and later versions also `command`. */
const allowlistEntry = z
  .object({ name: text, command: text })
  .check(z.refine(({ name, command }) => !name || !command || name === command));

const preference = z.union([
  z.object({ kind: z.literal('Preference'), apiVersion: z.literal('kubectl.config.k8s.io/v1alpha1') }),
  z.object({
    kind: z.literal('Preference'),
    apiVersion: z.literal('kubectl.config.k8s.io/v1beta1'),
    credentialPluginPolicy: text,
    credentialPluginAllowlist: z.nullish(z.array(z.nullable(allowlistEntry))),
  }),
]);

type Preference = z.infer<typeof preference>;

/** What kubectl's preferences say of credential plugins. Nothing if all may run. */
export async function readPluginPolicy(env: NodeJS.ProcessEnv): Promise<PluginPolicy | undefined> {
  if (env.KUBERC === 'off' || env.KUBECTL_KUBERC?.toLowerCase() === 'false') return undefined;
  const home = homeFolder(env);
  const file = env.KUBERC || (home && path.join(home, '.kube', 'kuberc'));
  if (!file) return undefined;

  const found = await readPreference(file);
  if (!(found instanceof Failure)) return found && policyOf(found, file);
  // kubectl goes on without a kuberc that it cannot use, unless that one was asked for.
  if (env.KUBERC) throw found;
  return undefined;
}

/** The first document that is a Preference in a known version. Nothing if the file is empty. */
async function readPreference(file: string): Promise<Preference | Failure | undefined> {
  let content: string;
  try {
    content = decodeText(await readFile(file));
  } catch (error) {
    return invalid(file, `cannot be read (${(error as NodeJS.ErrnoException).code ?? 'unknown error'})`);
  }
  if (content.trim() === '') return undefined;
  for (const { start, end } of splitDocuments(content)) {
    const root = parseYaml(content.slice(start, end));
    const found = root instanceof YamlError ? undefined : preference.safeParse(root.value).data;
    if (found) return found;
  }
  return invalid(file, 'holds no valid Preference of kubectl.config.k8s.io/v1beta1');
}

function policyOf(found: Preference, file: string): PluginPolicy | undefined {
  if (found.apiVersion === 'kubectl.config.k8s.io/v1alpha1') return undefined;
  const policy = found.credentialPluginPolicy || 'AllowAll';
  const allowed = found.credentialPluginAllowlist?.map((entry) => entry?.command || entry?.name || '');

  if (policy === 'AllowAll' || policy === 'DenyAll') {
    if (allowed) throw invalid(file, `has a credentialPluginAllowlist, but its credentialPluginPolicy is ${policy}`);
    return policy === 'DenyAll' ? { file, allowed: [] } : undefined;
  }
  if (policy !== 'Allowlist')
    throw invalid(file, 'has a credentialPluginPolicy other than AllowAll, DenyAll or Allowlist');
  if (!allowed?.length) throw invalid(file, 'has the policy Allowlist, but nothing in credentialPluginAllowlist');
  const unusable = allowed.findIndex((command) => !isNormalized(command));
  if (unusable >= 0)
    throw invalid(file, `has an empty or unnormalized path in entry ${unusable + 1} of credentialPluginAllowlist`);
  return { file, allowed };
}

function isNormalized(command: string): boolean {
  return command === path.normalize(command) && !command.endsWith(path.sep);
}

function invalid(file: string, why: string): Failure {
  return new Failure('credentials', `The kuberc ${file} ${why}. No credential plugin runs until it is mended.`);
}
