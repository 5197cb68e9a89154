import { child, isMap, type JsonObject, stringAt } from '../json';
import { groupOf } from '../object';
import { outlineAt } from './json-outline';

/** The top-level fields that tell a manifest from other YAML. */
interface Header {
  apiVersion: string | undefined;
  kind: string | undefined;
  hasMetadata: boolean;
  hasSpec: boolean;
}

/** Groups whose files are shaped like manifests but are read by a program, never by an API server. */
const toolGroups =
  /^(skaffold|backstage\.io|eksctl\.io|k3d\.io|kpt\.dev|kind\.x-k8s\.io|(audit|kubeadm|(.+\.)?config)\.k8s\.io)$/;

/** From this length on, parsing takes long enough to be worth avoiding. */
export const longText = 32 * 1024;

export function isBuiltIn(apiVersion: string): boolean {
  return /^(v1$|(apps|batch|autoscaling|policy|[\w.]+\.k8s\.io)\/)/.test(apiVersion);
}

export function isManifest(map: JsonObject): boolean {
  const field = (name: string) => (child(map, name) === undefined ? undefined : (stringAt(map, name) ?? ''));
  const hasMetadata = isMap(map.metadata) || map.metadata === null || isList(map);
  return describesManifest({
    apiVersion: field('apiVersion'),
    kind: field('kind'),
    hasMetadata,
    hasSpec: isMap(map.spec),
  });
}

export function isList(map: JsonObject): boolean {
  return typeof map.kind === 'string' && map.kind.endsWith('List') && (Array.isArray(map.items) || map.items === null);
}

/** The same question for a document that does not parse, answered from its outermost keys. */
export function looksLikeManifest(text: string): boolean {
  const fields = outerFields(text);
  const kind = fields.get('kind');
  const hasMetadata = fields.has('metadata') || (fields.has('items') && kind?.endsWith('List') === true);
  return describesManifest({ apiVersion: fields.get('apiVersion'), kind, hasMetadata, hasSpec: fields.has('spec') });
}

/** Whether a document deserves a parse. A long one must show it by its outermost keys, which cost far less to find. */
export function mayBeManifest(text: string): boolean {
  if (!text.includes('kind') && !text.includes('apiVersion')) return false;
  // In flow style that is not JSON, only a parser can tell which keys are outermost.
  if (text.length < longText || /^\{(?!\s*"|[{%])/.test(contentOf(text))) return true;
  return !isSequence(text) && looksLikeManifest(text);
}

/** For a file of which only the beginning is known. kubectl prints a list's `kind` after its items. */
export function beginsLikeManifest(beginning: string): boolean {
  return !isSequence(beginning) && outerFields(beginning).has('apiVersion');
}

/** Where a document's first token is, past its separator and comments, or -1 if it has none. */
export function contentStart(text: string): number {
  const line = /^(?!---)[^\S\r\n]*(?=[^\s#])/m.exec(text);
  return line ? line.index + line[0].length : -1;
}

function contentOf(text: string): string {
  return text.slice(Math.max(0, contentStart(text)));
}

function outerFields(text: string): Map<string, string> {
  const content = contentOf(text).replace(/^---\s*/, '');
  return /^\{(?![{%])/.test(content) ? flowFields(outermost(content)) : blockFields(text);
}

function isSequence(text: string): boolean {
  return /^(\[|-\s)/.test(contentOf(text));
}

function describesManifest({ apiVersion, kind, hasMetadata, hasSpec }: Header): boolean {
  if (apiVersion === undefined) return hasMetadata && /^(?!Kustomization$|Component$)[A-Z]/.test(kind ?? '');
  if (toolGroups.test(groupOf(apiVersion)) || apiVersion === 'builtin') return false;
  if (kind === undefined) return hasMetadata && isBuiltIn(apiVersion);
  const isServed = isBuiltIn(apiVersion) || (hasSpec && groupOf(apiVersion).includes('.'));
  return hasMetadata || (isServed && /^[A-Z]/.test(kind) && !/(Config|Configuration)$/.test(kind));
}

function blockFields(text: string): Map<string, string> {
  const indent = /^([ \t]*)["']?[\w<][^\s:]*[ \t]*:/m.exec(text)?.[1] ?? '';
  const keys = `^[ \\t]{0,${indent.length}}["']?(apiVersion|kind|metadata|items|spec)\\b["']?[ \\t]*:?[ \\t]*["']?([^\\s"']*)`;
  return new Map(Array.from(text.matchAll(new RegExp(keys, 'gm')), ([, key = '', value = '']) => [key, value]));
}

/** JSON with its nested objects and arrays emptied, since their strings may hold stray braces. */
function outermost(text: string): string {
  const outline = /^\{\s*"/.test(text) ? outlineAt(text, 0) : undefined;
  if (!outline || text.slice(outline.end).trim() !== '') return text;
  const { children } = outline;
  return [...children, { start: text.length }]
    .map(({ start }, index) => text.slice(children[index - 1]?.end ?? 0, start))
    .join('{}');
}

function flowFields(text: string): Map<string, string> {
  const fields = new Map<string, string>();
  let depth = 0;
  for (const [token, key, value = ''] of text.matchAll(
    /[{}]|\b(apiVersion|kind|metadata|items|spec)["']?\s*:\s*["']?([\w./-]*)/g,
  )) {
    if (key === undefined) depth += token === '{' ? 1 : -1;
    else if (depth <= 1 && !fields.has(key)) fields.set(key, value);
  }
  return fields;
}
