import { isMap, type Json, type JsonObject, type Pointer } from '../json';

/** One step of a path, spelled as in managedFields: a field, a list item by keys, a set member, or an index. */
export type Step = `f:${string}` | `k:${string}` | `v:${string}` | `i:${string}`;

/** Names a field whatever the order of the lists above it. */
export type Path = readonly Step[];

// Steps are map keys, and hashing a newly joined string at every look-up cost a fifth of a prediction.
const knownSteps = new Map<string, Step>();
const mostKnownSteps = 4096;

export function fieldStep(name: string): Step {
  const known = knownSteps.get(name);
  if (known) return known;
  if (knownSteps.size === mostKnownSteps) knownSteps.clear();
  const step: Step = `f:${name}`;
  knownSteps.set(name, step);
  return step;
}

export function keyStep(keys: JsonObject): Step {
  return `k:${canonicalJson(keys)}`;
}

export function valueStep(value: Json): Step {
  return `v:${canonicalJson(value)}`;
}

export function fieldPath(...names: string[]): Path {
  return names.map(fieldStep);
}

/** Reads a key of a `fieldsV1` map. Go escapes more than we do, so JSON parts are spelled afresh. */
export function parseStep(text: string): Step | undefined {
  if (text.startsWith('f:') || text.startsWith('i:')) return text as Step;
  try {
    const value = JSON.parse(text.slice(2)) as Json;
    if (text.startsWith('k:') && isMap(value)) return keyStep(value);
    return text.startsWith('v:') ? valueStep(value) : undefined;
  } catch {
    return undefined;
  }
}

export function fieldName(step: Step | undefined): string | undefined {
  return step?.startsWith('f:') ? step.slice(2) : undefined;
}

export function itemKeys(step: Step): JsonObject | undefined {
  return step.startsWith('k:') ? (JSON.parse(step.slice(2)) as JsonObject) : undefined;
}

/** Whether the path names one of the fields that identify its list item. */
export function isItemKey(path: Path): boolean {
  const [item, name] = [path.at(-2), fieldName(path.at(-1))];
  return item !== undefined && name !== undefined && Object.hasOwn(itemKeys(item) ?? {}, name);
}

/** The API server's syntax: `.spec.ports[port=80,protocol="TCP"].name`. */
export function formatPath(path: Path): string {
  return path.map(formatStep).join('');
}

export function formatStep(step: Step): string {
  const rest = step.slice(2);
  if (step.startsWith('f:')) return `.${rest}`;
  const keys = itemKeys(step);
  if (!keys) return step.startsWith('v:') ? `[=${rest}]` : `[${rest}]`;
  const pairs = Object.entries(keys).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return `[${pairs.join(',')}]`;
}

export function startsWith<T extends Path | Pointer>(path: T, prefix: T): boolean {
  return prefix.length <= path.length && prefix.every((step, i) => step === path[i]);
}

/** A map key for a path. `formatPath` will not do: it does not escape dots. */
export function pathKey(path: Path): string {
  return path.join('\0');
}

/** JSON with sorted keys. */
export function canonicalJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (!isMap(value)) return JSON.stringify(value);
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${canonicalJson(item)}`).join(',')}}`;
}
