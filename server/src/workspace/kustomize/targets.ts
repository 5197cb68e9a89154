import { child, type JsonObject, mapAt, stringAt } from '../../core/json';
import { groupOf, type KubeObject } from '../../core/object';
import type { Cursor } from '../cursor';

/** An object on its way through the kustomizations. A patch may name it as it was at any stage. */
export interface Identity {
  apiVersion: string;
  kind: string;
  /** Oldest first. */
  names: string[];
  namespaces: string[];
}

/** Whether a strategic patch without a target is meant for an object. */
export function isNamedBy(patch: Cursor, { kind, names, namespaces }: Identity): boolean {
  const namespace = stringAt(patch.value, 'metadata', 'namespace');
  return (
    stringAt(patch.value, 'kind') === kind &&
    names.includes(stringAt(patch.value, 'metadata', 'name') ?? '') &&
    (!namespace || namespaces.some((one) => (one || 'default') === namespace))
  );
}

export function isSelectedBy(target: Cursor, { apiVersion, kind, names, namespaces }: Identity): boolean {
  const fits = (field: string, values: string[]) => matchesAny(target.get(field)?.string, values);
  return (
    fits('kind', [kind]) &&
    fits('name', names) &&
    fits('group', [groupOf(apiVersion)]) &&
    fits('version', [apiVersion.replace(/.*\//, '')]) &&
    fits(
      'namespace',
      namespaces.map((one) => one || 'default'),
    )
  );
}

/** Selectors are tried on the rendered labels, since those of earlier stages are not known. */
export function hasLabelsOf(target: Cursor | undefined, object: KubeObject): boolean {
  return (
    satisfies(mapAt(object, 'metadata', 'labels'), target?.get('labelSelector')?.string) &&
    satisfies(mapAt(object, 'metadata', 'annotations'), target?.get('annotationSelector')?.string)
  );
}

/** A pattern that JavaScript cannot run, or could take exponential time on, is given the benefit of the doubt. */
function matchesAny(pattern: string | undefined, values: string[]): boolean {
  if (!pattern || values.includes(pattern)) return true;
  if (/^[\w-]+$/.test(pattern)) return false;
  if (/\)[*+{]/.test(pattern) || pattern.split(/[*+?{]/).length > 4) return true;
  try {
    const expression = new RegExp(`^(?:${pattern})$`);
    return values.some((value) => expression.test(value));
  } catch {
    return true;
  }
}

function satisfies(labels: JsonObject, selector = ''): boolean {
  const requirements = selector.matchAll(/(!?)\s*([\w./-]+)\s*(?:(!=|==?)\s*([^,\s]*)|(in|notin)\s*\(([^)]*)\))?/g);
  return [...requirements].every(([, not, key = '', sign, value, word, values]) => {
    const operator = sign ?? word;
    if (!operator) return (child(labels, key) === undefined) === (not === '!');
    const isAmong = (value ?? values ?? '').split(',').some((one) => one.trim() === child(labels, key));
    return isAmong !== (operator === '!=' || operator === 'notin');
  });
}
