import { child, isMap, type Json, type Pointer } from '../../core/json';
import type { Effect } from './resource';
import { mergeKeys } from './setters';
import type { Identity } from './targets';

// Whether kustomize could alter a value on its way out, or let anything else depend on it. In doubt, it could.

/** A scalar that is being edited. */
export interface EditedField {
  /** The declaration or strategic patch that holds it. */
  document: Json;
  pointer: Pointer;
  /** Before and after. */
  values: readonly Json[];
}

/** Kustomize follows references by name, and rewrites them. */
const referenceKey = /name$|namespace|^kind$|^apiVersion$|^apiGroup$|^secretRef$|^configMap$|^subjects$|^\$/i;
const itemKeys = new Set([...mergeKeys, 'protocol', 'whenUnsatisfiable']);
/** Other lists of scalars can be merged as sets, or hold names. */
const argumentLists = new Set<unknown>(['args', 'command']);
const podOwners = /^(v1 Pod|apps\/v1 (Deployment|StatefulSet|DaemonSet|ReplicaSet)|batch\/v1 (Job|CronJob))$/;
const podListsByName = new Set<unknown>(['containers', 'initContainers', 'env', 'volumes']);

/** Whether kustomize has a use for a field, whatever the kustomizations say. `marksMatter` if a selector reads labels. */
export function isReadByKustomize({ pointer, values }: EditedField, marksMatter: boolean): boolean {
  const [key, parent] = [pointer.at(-1), pointer.at(-2)];
  if (typeof key !== 'string') return !argumentLists.has(parent);
  if (referenceKey.test(key) || pointer.includes('subjects')) return true;
  if (typeof parent === 'number' && itemKeys.has(key)) return true;
  if (pointer[0] !== 'metadata') return false;
  if (marksMatter || values.some((value) => typeof value !== 'string')) return true;
  return parent === 'annotations' ? /kubernetes\.io|k8s\.io/.test(key) : parent !== 'labels';
}

export function interferes(effect: Effect, field: EditedField, { apiVersion, kind }: Identity): boolean {
  const { document, pointer, values } = field;
  switch (effect.type) {
    case 'document':
      return hasSay(effect.document.value, document, pointer, podOwners.test(`${apiVersion} ${kind}`));
    case 'paths':
      return effect.paths.some((steps) => overlaps(steps, pointer));
    case 'keys':
      return effect.keys.some((key) => pointer.at(-1) === key);
    case 'image':
      return pointer.includes('image') && values.some((value) => mayBeImage(value, effect.name));
  }
}

/** Whether a patch directive stands on the way to a field, or beside it. */
export function hasDirective(value: Json | undefined, pointer: Pointer): boolean {
  const [step, ...rest] = pointer;
  return step !== undefined && (isDirected(value) || hasDirective(child(value, step), rest));
}

function isDirected(value: Json | undefined): boolean {
  const holdsDirective = (map: Json | undefined) => isMap(map) && Object.keys(map).some((key) => key.startsWith('$'));
  return Array.isArray(value) ? value.some(holdsDirective) : holdsDirective(value);
}

/** Whether a strategic patch can overwrite or drop what `pointer` leads to in `own`. */
function hasSay(patch: Json | undefined, own: Json | undefined, pointer: Pointer, ownsPods: boolean): boolean {
  if (patch === undefined) return false;
  const [step, next, ...rest] = pointer;
  if (typeof step !== 'string' || !isMap(patch) || isDirected(patch)) return true;
  const [patched, written] = [child(patch, step), child(own, step)];
  if (typeof next !== 'number') return hasSay(patched, written, pointer.slice(1), ownsPods);
  if (patched === undefined) return false;

  // Any other list may be replaced as a whole.
  if (!ownsPods || !podListsByName.has(step) || !Array.isArray(patched) || isDirected(patched)) return true;
  const item = child(written, next);
  const name = child(item, 'name');
  if (typeof name !== 'string' || patched.some((one) => typeof child(one, 'name') !== 'string')) return true;
  return patched.some((one) => child(one, 'name') === name && hasSay(one, item, rest, ownsPods));
}

function overlaps(steps: readonly string[], pointer: Pointer): boolean {
  for (const [depth, step] of steps.entries()) {
    const own = pointer[depth];
    if (own === undefined) break;
    if (typeof own === 'string' && step !== own && step !== '*') return false;
    // `key=value` picks an item by one of its fields.
    if (typeof own === 'number' && step.split('=')[0] === pointer[depth + 1]) return true;
  }
  return true;
}

/** Kustomize takes the name in an `images` entry for a regular expression. */
function mayBeImage(value: Json, name: string): boolean {
  return typeof value !== 'string' || !/^[\w./:-]+$/.test(name) || new RegExp(`^${name}`).test(value);
}
