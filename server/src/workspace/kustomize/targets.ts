import { child, type Json, type JsonObject, mapAt, stringAt } from '../../core/json';
import { groupOf } from '../../core/object';
import type { Cursor } from '../cursor';

/** An object on its way through the kustomizations. A patch may name it as it was at any stage. */
export interface Identity {
  apiVersion: string;
  kind: string;
  /** Oldest first. */
  names: string[];
  namespaces: string[];
}

/** An object's labels and annotations. */
export type Marks = Record<'labels' | 'annotations', JsonObject>;

export function marksOf(object: Json): Marks {
  return { labels: mapAt(object, 'metadata', 'labels'), annotations: mapAt(object, 'metadata', 'annotations') };
}

/** As in a strategic patch, null removes a key. */
export function withMarks(marks: Marks, patch: Marks): Marks {
  const merged = (type: keyof Marks): JsonObject =>
    Object.fromEntries(Object.entries({ ...marks[type], ...patch[type] }).filter(([, value]) => value !== null));
  return { labels: merged('labels'), annotations: merged('annotations') };
}

/** The objects that a strategic patch without a target can be meant for. Kustomize insists on there being one. */
export function namedBy<T extends Identity>({ value }: Cursor, candidates: readonly T[]): T[] {
  const [kind, name] = [stringAt(value, 'kind'), stringAt(value, 'metadata', 'name') ?? ''];
  const namespace = stringAt(value, 'metadata', 'namespace') || 'default';
  const named = candidates.filter((one) => one.kind === kind && one.names.includes(name));
  const exact = named.filter(
    (one) =>
      one.apiVersion === stringAt(value, 'apiVersion') &&
      one.namespaces.some((each) => (each || 'default') === namespace),
  );
  // The namespace does not count for a kind that has none.
  return exact.length > 0 ? exact : named;
}

/** A patch's `target` is tried on an object's first and latest name, and on none in between. */
export function isTargetedBy(target: Cursor, identity: Identity): boolean {
  const ends = (stages: string[]) => [...stages.slice(0, 1), ...stages.slice(-1)];
  const { apiVersion, kind, names, namespaces } = identity;
  return isSelectedBy(target, { apiVersion, kind, names: ends(names), namespaces: ends(namespaces) });
}

export function isSelectedBy(selector: Cursor, { apiVersion, kind, names, namespaces }: Identity): boolean {
  const fits = (field: string, values: string[]) => matchesAny(selector.get(field)?.string, values);
  return (
    fits('name', names) &&
    fits('kind', [kind]) &&
    fits('group', [groupOf(apiVersion)]) &&
    fits('version', [apiVersion.replace(/.*\//, '')]) &&
    fits(
      'namespace',
      namespaces.map((one) => one || 'default'),
    )
  );
}

/** Whether `isTargetedBy` says just what kustomize does. Otherwise it can say yes too often. */
export function isPlainTarget(target: Cursor): boolean {
  const isPlainPattern = (pattern = '') => /^([\w.-]*)(\.\*[\w.-]*)?$/.test(pattern);
  return (
    !selectsByMarks(target) &&
    !target.get('namespace') &&
    ['name', 'kind', 'group', 'version'].every((field) => isPlainPattern(target.get(field)?.string))
  );
}

export function selectsByMarks(selector: Cursor | undefined): boolean {
  return Boolean(selector?.get('labelSelector') ?? selector?.get('annotationSelector'));
}

export function hasMarksOf(selector: Cursor | undefined, { labels, annotations }: Marks): boolean {
  return (
    satisfies(labels, selector?.get('labelSelector')?.string) &&
    satisfies(annotations, selector?.get('annotationSelector')?.string)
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
