import { fieldName, type Path } from './fields/path';
import { child, isMap, type Json, type JsonObject, mapValues, stringAt } from './json';
import { entryOf } from './maps';
import type { KubeObject } from './object';

export const hidden = '(hidden)';

/** The fields of a Secret that are shown. A wrong indent can put its values anywhere else. */
const publicFields = new Set(['apiVersion', 'kind', 'type', 'immutable']);
const publicMetadata = new Set(
  `name generateName namespace uid resourceVersion generation selfLink creationTimestamp deletionTimestamp
  deletionGracePeriodSeconds`.split(/\s+/),
);
const referenceFields = new Set(['apiVersion', 'kind', 'name', 'uid', 'controller', 'blockOwnerDeletion']);

/** Any other annotation can be a tool's copy of the object, or a hash of its values. */
const publicAnnotation =
  /^((meta\.)?helm\.sh|argocd\.argoproj\.io|(kustomize|helm)\.toolkit\.fluxcd\.io|cert-manager\.io)\/|^kubernetes\.io\/service-account\./;

const verdicts = new WeakMap<KubeObject, boolean>();

export function isSecret({ apiVersion, kind }: Pick<KubeObject, 'apiVersion' | 'kind'>): boolean {
  return apiVersion === 'v1' && kind === 'Secret';
}

export function isSecretKind(kind: Json | undefined): boolean {
  return typeof kind === 'string' && /^secrets?$/i.test(kind);
}

/** What the API server takes as a key of a Secret. Anything else is likely to be a value out of place. */
export function isValidKey(key: string): boolean {
  return /^[\w.-]{1,253}$/.test(key);
}

/** Whether a text may declare a Secret, if only in a comment. */
export function mentionsSecret(text: string): boolean {
  return /kind\W+secrets?\b|stringData|secretGenerator/i.test(text);
}

/** A Secret, a Helm release record, which holds the release's Secrets, or an object with a Secret inside it. */
export function holdsSecrets(object: KubeObject): boolean {
  return entryOf(verdicts, object, () => isSecretAtTop(object) || embedsSecret(object));
}

/** Whether the value at a path may be shown, or written into a file. */
export function isShowable(object: KubeObject, path: Path): boolean {
  return !holdsSecrets(object) || (fieldName(path[0]) === 'metadata' && fieldName(path[1]) === 'labels');
}

/** The object with a placeholder for every value that is not known to be public. Keys stay. */
export function redact(object: KubeObject): KubeObject {
  if (!holdsSecrets(object)) return object;
  return (isSecretAtTop(object) ? redactSecret(object) : redactEmbedded(object)) as KubeObject;
}

function isSecretAtTop(object: KubeObject): boolean {
  const isReleaseRecord = object.kind === 'ConfigMap' && stringAt(object, 'metadata', 'labels', 'owner') === 'helm';
  return isSecretKind(object.kind) || isReleaseRecord || child(object, 'stringData') !== undefined;
}

/** A mere reference to a Secret has no data. */
function isEmbeddedSecret(value: Json): value is JsonObject {
  return isMap(value) && isSecretKind(value.kind) && (value.data ?? value.stringData) !== undefined;
}

/** A Secret's YAML as the text of a field: a patch in a Flux Kustomization, or a document pasted too far to the right. */
function spellsOutSecret(text: string): boolean {
  const indent = text.includes('kind: Secret') ? /^( *)kind: Secret[ \t]*$/m.exec(text)?.[1] : undefined;
  return indent !== undefined && new RegExp(`^${indent}(data|stringData):`, 'm').test(text);
}

function embedsSecret(value: Json): boolean {
  if (typeof value === 'string') return spellsOutSecret(value);
  if (typeof value !== 'object' || value === null) return false;
  return isEmbeddedSecret(value) || Object.values(value).some(embedsSecret);
}

function redactEmbedded(value: Json): Json {
  if (typeof value === 'string') return spellsOutSecret(value) ? hidden : value;
  if (Array.isArray(value)) return value.map(redactEmbedded);
  if (!isMap(value)) return value;
  return isEmbeddedSecret(value) ? redactSecret(value) : mapValues(value, redactEmbedded);
}

function redactSecret(secret: JsonObject): JsonObject {
  return mapValues(secret, (value, field) => {
    if (field === 'metadata' && isMap(value)) return mapValues(value, redactMetadata);
    return publicFields.has(field) ? scalarOnly(value) : keepingOnly(value, () => false);
  });
}

function redactMetadata(value: Json, field: string): Json {
  if (publicMetadata.has(field)) return scalarOnly(value);
  if (field === 'labels') return keepingOnly(value, () => true);
  if (field === 'annotations') return keepingOnly(value, (key) => publicAnnotation.test(key));
  if (!Array.isArray(value)) return value === null ? null : hidden;
  if (field === 'finalizers') return value.map(scalarOnly);
  if (field === 'ownerReferences') return value.map((item) => keepingOnly(item, (key) => referenceFields.has(key)));
  return field === 'managedFields' ? value : hidden;
}

function keepingOnly(map: Json, isPublic: (key: string) => boolean): Json {
  if (!isMap(map)) return map === null ? null : hidden;
  return mapValues(map, (value, key) => (isPublic(key) ? scalarOnly(value) : hidden));
}

/** A space that follows no comma may be where a line that is indented too far has been joined on. */
function scalarOnly(value: Json): Json {
  if (typeof value === 'string') return /[^,\s]\s+\S/.test(value) ? hidden : value;
  return typeof value === 'object' && value !== null ? hidden : value;
}
