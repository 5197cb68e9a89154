import { child, dig, isMap, type Json, type JsonObject, listAt, type Pointer } from '../../json';
import type { Violation, Write } from '../validator';

/** The minor versions of Kubernetes 1 that are known to enforce a rule, where others do not, or may not. */
export interface Versions {
  since?: number;
  until?: number;
}

/** A violation, placed from the value that the rule was given. */
export interface Breach extends Violation {
  versions?: Versions;
  /** Set where a mutating webhook may make the object pass. */
  isUpToWebhook?: boolean;
}

export type Rule<T extends Json = Json> = (value: T, write: Write) => Breach[];

/** Rules by type, such as `core.v1.Container`. A type's rules hold wherever it is used. */
export type RuleTable = Readonly<Record<string, readonly Rule<JsonObject>[]>>;

export function breach(at: Pointer, message: string): Breach {
  return { at, message };
}

/** Two places that do not go together. The message names both, since the finding goes to the one that has changed. */
export function clash(at: Pointer, other: Pointer, message: string): Breach {
  return { at, places: [at, other], message };
}

export function must(holds: (value: Json) => boolean, message: string): Rule {
  return (value) => (holds(value) ? [] : [breach([], message)]);
}

/** The places that a dotted path leads to, with their values. `*` is each item of a list, or each value of a map. */
export function placesAt(root: Json | undefined, path: string): [Pointer, Json][] {
  let found: [Pointer, Json][] = root === undefined ? [] : [[[], root]];
  for (const step of path.split('.')) {
    found = found.flatMap(([pointer, value]) => {
      const keys = step !== '*' ? [step] : isMap(value) ? Object.keys(value) : [...listAt(value).keys()];
      return keys.flatMap((key): [Pointer, Json][] => {
        const part = child(value, key);
        return part === undefined || part === null ? [] : [[[...pointer, key], part]];
      });
    });
  }
  return found;
}

export function beneath(pointer: Pointer, breaches: Breach[]): Breach[] {
  return breaches.map((each) => ({
    ...each,
    at: [...pointer, ...each.at],
    places: each.places?.map((place) => [...pointer, ...place]),
  }));
}

/** Rules for fields that are set, by their dotted paths. */
export function fields(rules: Record<string, Rule>): Rule {
  const entries = Object.entries(rules);
  return (value, write) =>
    entries.flatMap(([path, rule]) =>
      placesAt(value, path).flatMap(([pointer, part]) => beneath(pointer, rule(part, write))),
    );
}

/** A rule for each key of a map. */
export function keys(rule: Rule): Rule {
  return (map, write) => Object.keys(isMap(map) ? map : {}).flatMap((key) => beneath([key], rule(key, write)));
}

export function all(...rules: Rule[]): Rule {
  return (value, write) => rules.flatMap((rule) => rule(value, write));
}

export function when(applies: (struct: JsonObject, write: Write) => unknown, rule: Rule): Rule {
  return (value, write) => (isMap(value) && applies(value, write) ? rule(value, write) : []);
}

export function orEmpty(rule: Rule): Rule {
  return (value, write) => (value === '' ? [] : rule(value, write));
}

export function onCreate(rule: Rule): Rule {
  return (value, write) => (write.live ? [] : rule(value, write));
}

export function onlyIn(versions: Versions, rule: Rule): Rule {
  return (value, write) => rule(value, write).map((each) => ({ ...each, versions }));
}

export function forbidden(message: string): Rule {
  return must(() => false, message);
}

/** @param why Completes "is required". */
export function required(path: string, why = ''): Rule {
  const pointer = path.split('.');
  return (value) => (dig(value, ...pointer) === undefined ? [breach(pointer, `is required ${why}`.trim())] : []);
}

/** No two values at these paths may be equal. */
export function unique(noun: string, ...paths: string[]): Rule {
  return (value) => repeats(paths.flatMap((path) => placesAt(value, path))).map((at) => breach(at, `repeats ${noun}`));
}

/** The places whose value an earlier place has. */
export function repeats(places: readonly [Pointer, Json][]): Pointer[] {
  const seen = new Set<Json>();
  const repeated: Pointer[] = [];
  for (const [pointer, value] of places) {
    if (seen.has(value)) repeated.push(pointer);
    seen.add(value);
  }
  return repeated;
}
