import { child, dig, equal, isMap, type Json, listAt, type Pointer, stringAt } from '../../core/json';
import { stepsOf } from '../../core/json-pointer';
import type { KubeObject } from '../../core/object';
import type { Cursor } from '../cursor';
import { type Setter, sourceIndex } from './setters';

// What each feature of a kustomization writes, worked out from the object that it helped to render.

export function wholeDocument(document: Cursor): Setter {
  return { to: [], line: document, entry: document, content: document, manifest: document.asManifest() };
}

export function jsonPatch(patch: Cursor, object: KubeObject): Setter[] {
  return patch.items().flatMap((entry) => {
    const [op, line, content] = [entry.get('op')?.string, entry.get('path'), entry.get('value')];
    if (!line?.string || op === 'test') return [];
    const to = resolveTokens(stepsOf(line.string), object, content?.value);
    // The index of a removed item now belongs to its neighbour.
    return op === 'remove' && dig(object, ...to) !== undefined
      ? []
      : [{ to, line, entry, content, removes: op === 'remove' }];
  });
}

/** Later patches can move list items, so an index is trusted only while the value is not found elsewhere. */
function resolveTokens([token, ...rest]: string[], parent: Json | undefined, value: Json | undefined): Pointer {
  if (token === undefined) return [];
  if (!Array.isArray(parent)) return [token, ...resolveTokens(rest, child(parent, token), value)];
  const via = (index: number) => [index, ...resolveTokens(rest, parent[index], value)];
  const written = via(token === '-' ? parent.length - 1 : Number(token));
  if (value === undefined || equal(dig(parent, ...written), value)) return written;
  const all = parent.map((_, index) => via(index));
  const isSameItem = ([index]: Pointer) =>
    rest.length === 0 && parent.length > 1 && sourceIndex(parent, Number(index), [value]) === 0;
  return all.findLast((pointer) => equal(dig(parent, ...pointer), value)) ?? all.findLast(isSameItem) ?? written;
}

export function imageOverride(entry: Cursor, object: KubeObject): Setter[] {
  const [name, tag, digest] = [entry.get('newName') ?? entry.get('name'), entry.get('newTag'), entry.get('digest')];
  const line = digest ?? tag ?? entry.get('tagSuffix') ?? name ?? entry;
  return pointersTo(object, (key) => key === 'image').flatMap((to) => {
    const [, ownName, ownTag, ownDigest] = /^(.*?)(?::([^:/@]*))?(?:@(.*))?$/.exec(stringAt(object, ...to) ?? '') ?? [];
    const isResult =
      ownName === name?.string && (!tag || tag.string === ownTag) && (!digest || digest.string === ownDigest);
    return isResult ? [{ to, line, entry }] : [];
  });
}

export function replicaCount(entry: Cursor, object: KubeObject): Setter[] {
  const line = entry.get('count');
  return line && dig(object, 'spec', 'replicas') === line.value ? [{ to: ['spec', 'replicas'], line, entry }] : [];
}

export function namespaceField(entry: Cursor): Setter[] {
  return [{ to: ['metadata', 'namespace'], line: entry, entry }];
}

/** Labels or annotations, at each of the given kinds of place that ended up with them. */
export function commonPairs(pairs: Cursor | undefined, object: KubeObject, places: Pointer[]): Setter[] {
  return (pairs?.entries() ?? []).flatMap(([key, line]) =>
    places
      .filter((place) => dig(object, ...place, key) === line.value)
      .map((place) => ({ to: [...place, key], line, entry: line })),
  );
}

/** The lines of a replacement that name the fields it fills. */
export function replacedFields(target: Cursor, object: KubeObject): Setter[] {
  return target
    .items('fieldPaths')
    .flatMap((line) => expand(fieldPathSteps(line.string ?? ''), object).map((to) => ({ to, line, entry: line })));
}

/** `a.[name=b].c` has the steps `a`, `name=b` and `c`. */
export function fieldPathSteps(fieldPath: string): string[] {
  return Array.from(fieldPath.matchAll(/\[([^\]]*)\]|[^.[]+/g), ([all, inner]) => inner ?? all);
}

function expand([token, ...rest]: string[], parent: Json | undefined): Pointer[] {
  if (parent === undefined) return [];
  if (token === undefined) return [[]];
  const [key = '', wanted] = token.split('=');
  const fits = (index: number) =>
    token === '*' || token === String(index) || (wanted !== undefined && stringAt(parent, index, key) === wanted);
  const steps: Pointer = Array.isArray(parent) ? [...listAt(parent).keys()].filter(fits) : [token];
  return steps.flatMap((step) => expand(rest, child(parent, step)).map((below) => [step, ...below]));
}

export function pointersTo(value: Json, isWanted: (key: string) => boolean): Pointer[] {
  if (!isMap(value) && !Array.isArray(value)) return [];
  return [...(Array.isArray(value) ? value.entries() : Object.entries(value))].flatMap(([key, item]) => [
    ...(typeof key === 'string' && isWanted(key) ? [[key]] : []),
    ...pointersTo(item, isWanted).map((below) => [key, ...below]),
  ]);
}
