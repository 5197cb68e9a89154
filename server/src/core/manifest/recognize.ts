import { child, isMap, type JsonObject, stringAt } from '../json';
import { groupOf } from '../object';

/** The top-level fields that tell a manifest from other YAML. */
interface Header {
  apiVersion: string | undefined;
  kind: string | undefined;
  hasMetadata: boolean;
}

/** Groups whose files are shaped like manifests but are read by a program, never by an API server. */
const toolGroups =
  /^(skaffold|backstage\.io|eksctl\.io|k3d\.io|kpt\.dev|kind\.x-k8s\.io|(audit|kubeadm|(.+\.)?config)\.k8s\.io)$/;

export function isBuiltIn(apiVersion: string): boolean {
  return /^(v1$|(apps|batch|autoscaling|policy|[\w.]+\.k8s\.io)\/)/.test(apiVersion);
}

export function isManifest(map: JsonObject): boolean {
  const field = (name: string) => (child(map, name) === undefined ? undefined : (stringAt(map, name) ?? ''));
  const hasMetadata = isMap(map.metadata) || map.metadata === null || isList(map);
  return describesManifest({ apiVersion: field('apiVersion'), kind: field('kind'), hasMetadata });
}

export function isList(map: JsonObject): boolean {
  return typeof map.kind === 'string' && map.kind.endsWith('List') && (Array.isArray(map.items) || map.items === null);
}

/** The same question for a document that does not parse, answered from its outermost keys. */
export function looksLikeManifest(text: string): boolean {
  const fields = /^(---\s*)?\{(?![{%])/.test(text.trimStart()) ? flowFields(text) : blockFields(text);
  const kind = fields.get('kind');
  const hasMetadata = fields.has('metadata') || (fields.has('items') && kind?.endsWith('List') === true);
  return describesManifest({ apiVersion: fields.get('apiVersion'), kind, hasMetadata });
}

function describesManifest({ apiVersion, kind, hasMetadata }: Header): boolean {
  if (apiVersion === undefined) return hasMetadata && /^(?!Kustomization$|Component$)[A-Z]/.test(kind ?? '');
  if (toolGroups.test(groupOf(apiVersion)) || apiVersion === 'builtin') return false;
  if (kind === undefined) return hasMetadata && isBuiltIn(apiVersion);
  return hasMetadata || (isBuiltIn(apiVersion) && /^[A-Z]/.test(kind) && !/(Config|Configuration)$/.test(kind));
}

function blockFields(text: string): Map<string, string> {
  const indent = /^( *)["']?[\w<][^\s:]*[ \t]*:/m.exec(text)?.[1] ?? '';
  const keys = `^ {0,${indent.length}}["']?(apiVersion|kind|metadata|items)\\b["']?[ \\t]*:?[ \\t]*["']?([^\\s"']*)`;
  return new Map(Array.from(text.matchAll(new RegExp(keys, 'gm')), ([, key = '', value = '']) => [key, value]));
}

function flowFields(text: string): Map<string, string> {
  const fields = new Map<string, string>();
  let depth = 0;
  for (const [token, key, value = ''] of text.matchAll(
    /[{}]|\b(apiVersion|kind|metadata|items)["']?\s*:\s*["']?([\w./-]*)/g,
  )) {
    if (key === undefined) depth += token === '{' ? 1 : -1;
    else if (depth <= 1 && !fields.has(key)) fields.set(key, value);
  }
  return fields;
}
