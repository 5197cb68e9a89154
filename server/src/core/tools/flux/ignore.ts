import { followPointer } from '../../fields/navigate';
import type { Shape } from '../../fields/shape';
import { child, dig, equal, isMap, type Json, listAt, mapAt, omit, type Pointer, stringAt } from '../../json';
import { stepsOf } from '../../json-pointer';
import { groupOf, idOf, type KubeObject } from '../../object';
import { mainEntries } from '../entries';

/**
 * Follows a Kustomization's `spec.ignore`. Where an ignored field differs from the live one, Flux leaves it out if
 * another applier owns it, and otherwise sends the live value.
 */
export function withIgnoredFields(
  manifest: KubeObject,
  live: KubeObject,
  shape: Shape,
  rules: Json | undefined,
  manager: string,
): KubeObject {
  const appliers = mainEntries(live).filter(({ name, operation }) => operation === 'Apply' && name !== manager);

  let sent = manifest;
  for (const text of ignoredPaths(manifest, rules)) {
    const pointer = parsePointer(text, sent);
    const value = dig(live, ...pointer);
    if (pointer.length === 0 || text === '/metadata' || equal(value, dig(sent, ...pointer))) continue;
    const { path } = followPointer(live, shape, pointer);
    const isTaken = appliers.some(({ fields }) => fields.touches(path));
    sent = replaced(sent, pointer, isTaken ? undefined : value) as KubeObject;
  }
  return sent;
}

/** The places in a manifest that the same rules name. */
export function ignoredPlaces(manifest: KubeObject, rules: Json | undefined): Pointer[] {
  return ignoredPaths(manifest, rules).map((text) => parsePointer(text, manifest));
}

function ignoredPaths(manifest: KubeObject, rules: Json | undefined): string[] {
  const paths = listAt(rules).flatMap((rule) => (selects(dig(rule, 'target'), manifest) ? listAt(rule, 'paths') : []));
  return paths.filter((path) => typeof path === 'string');
}

function parsePointer(text: string, root: Json): Pointer {
  const pointer: (string | number)[] = [];
  for (const key of stepsOf(text)) {
    pointer.push(Array.isArray(dig(root, ...pointer)) && /^\d+$/.test(key) ? Number(key) : key);
  }
  return pointer;
}

/** Sets the value at a pointer, or without one removes it. Nothing happens where the parent is missing. */
function replaced(parent: Json, [key, ...rest]: Pointer, value: Json | undefined): Json {
  if (key === undefined) return parent;
  const before = child(parent, key);
  const after = rest.length === 0 ? value : before === undefined ? undefined : replaced(before, rest, value);
  if (Array.isArray(parent) && typeof key === 'number')
    return parent.toSpliced(key, 1, ...(after === undefined ? [] : [after]));
  if (!isMap(parent)) return parent;
  return after === undefined ? omit(parent, String(key)) : { ...parent, [key]: after };
}

function selects(target: Json | undefined, object: KubeObject): boolean {
  const { apiVersion, kind, name, namespace = '' } = idOf(object);
  const identity = { group: groupOf(apiVersion), version: apiVersion.replace(/.*\//, ''), kind, name, namespace };
  return (
    Object.entries(identity).every(([field, value]) => matchesWhole(stringAt(target, field), value)) &&
    satisfies(mapAt(object, 'metadata', 'labels'), stringAt(target, 'labelSelector')) &&
    satisfies(mapAt(object, 'metadata', 'annotations'), stringAt(target, 'annotationSelector'))
  );
}

function matchesWhole(pattern: string | undefined, text: string): boolean {
  try {
    return !pattern || new RegExp(`^(?:${pattern})$`).test(text);
  } catch {
    return false;
  }
}

/** A label selector: `a=b`, `a!=b`, `a in (b,c)`, `a notin (b,c)`, `a` and `!a`, joined by commas. */
function satisfies(labels: Json, selector = ''): boolean {
  const requirements = selector.match(/(?:[^,(]|\([^)]*\))+/g) ?? [];
  return requirements.every((requirement) => {
    const [, absent, key = '', operator, operand = ''] =
      /^\s*(!?)\s*([^\s!=]+)\s*(?:(!=|==?|notin|in)(.*))?$/.exec(requirement) ?? [];
    const value = stringAt(labels, key);
    if (!operator) return (value === undefined) === Boolean(absent);
    const isListed = operand.split(',').some((each) => each.replace(/[()\s]/g, '') === value);
    return isListed !== (operator === '!=' || operator === 'notin');
  });
}
