import { fieldName, type Path } from './fields/path';
import { child, isMap, type Json, type JsonObject } from './json';
import { type KubeObject, labelOf, lastAppliedAnnotation } from './object';

export const hidden = '(hidden)';

const valueFields = ['data', 'stringData', 'binaryData'];

/** Longer annotations are taken for a deploy tool's copy of the whole object, in whatever encoding. */
const longestPlainAnnotation = 80;

export function isSecret({ apiVersion, kind }: Pick<KubeObject, 'apiVersion' | 'kind'>): boolean {
  return apiVersion === 'v1' && kind === 'Secret';
}

/** A Secret, or a Helm release record kept in a ConfigMap, which holds the release's Secrets. */
export function holdsSecrets(object: KubeObject): boolean {
  return object.kind === 'Secret' || (object.kind === 'ConfigMap' && labelOf(object, 'owner') === 'helm');
}

/** Whether the value at a path may be shown, or written into a file. */
export function isShowable(object: KubeObject, path: Path): boolean {
  return !holdsSecrets(object) || (fieldName(path[0]) === 'metadata' && fieldName(path[1]) === 'labels');
}

/** The object with every secret value replaced by a placeholder. Keys stay. */
export function redact(object: KubeObject): KubeObject {
  if (!holdsSecrets(object)) return object;
  const redacted: JsonObject = { ...object };
  for (const [field, value] of Object.entries(object)) {
    if (['apiVersion', 'kind', 'metadata', 'type', 'immutable'].includes(field)) continue;
    redacted[field] = isMap(value) ? mapValues(value, () => hidden) : hidden;
  }
  const annotations = child(object.metadata, 'annotations');
  if (isMap(annotations)) {
    const scrub = scrubber([object]);
    const isPlain = (key: string, value: Json): boolean =>
      key !== lastAppliedAnnotation &&
      typeof value === 'string' &&
      value.length <= longestPlainAnnotation &&
      !value.startsWith('{') &&
      scrub(value) === value;
    const shown = mapValues(annotations, (value, key) => (isPlain(key, value) ? value : hidden));
    redacted.metadata = { ...object.metadata, annotations: shown };
  }
  return redacted as KubeObject;
}

/** Takes the objects' secret values, plain or encoded, out of text that we did not write. */
export function scrubSecretValues(text: string, ...objects: (KubeObject | undefined)[]): string {
  return scrubber(objects)(text);
}

function scrubber(objects: (KubeObject | undefined)[]): (text: string) => string {
  const values = objects.flatMap((object) =>
    object && holdsSecrets(object) ? valueFields.flatMap((field) => scalarsIn(child(object, field))) : [],
  );
  const longestFirst = [...new Set(values.flatMap(spellingsOf))].filter(Boolean).sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((rest, value) => replaceValue(rest, value), text);
}

/** A very short value is replaced only as a whole word: hiding each "a" would spell it out. */
function replaceValue(text: string, value: string): string {
  if (!/^\w{1,3}$/.test(value)) return text.replaceAll(value, hidden);
  return text.replace(new RegExp(`(?<![\\w.-])${value}(?![\\w-])`, 'g'), hidden);
}

function spellingsOf(value: string): string[] {
  const plain = [value, Buffer.from(value, 'base64').toString()].filter((text) => !text.includes('\ufffd'));
  const quoted = plain.flatMap((text) => [text, text.trim(), JSON.stringify(text).slice(1, -1)]);
  return [value, ...quoted, Buffer.from(value).toString('base64')];
}

function scalarsIn(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(scalarsIn) : [String(value)];
}

function mapValues(map: JsonObject, change: (value: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}
