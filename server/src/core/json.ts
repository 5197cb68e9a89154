export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** A position in a JSON value: map keys and list indexes, from the root. */
export type Pointer = readonly (string | number)[];

export function isMap(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** One step down. Users choose the keys, so `constructor` must not reach the prototype. */
export function child(value: Json | undefined, key: string | number): Json | undefined {
  if (typeof key === 'number') return Array.isArray(value) ? value[key] : undefined;
  return isMap(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function dig(value: Json | undefined, ...pointer: Pointer): Json | undefined {
  return pointer.reduce(child, value);
}

export function stringAt(value: Json | undefined, ...pointer: Pointer): string | undefined {
  const found = dig(value, ...pointer);
  return typeof found === 'string' ? found : undefined;
}

export function listAt(value: Json | undefined, ...pointer: Pointer): Json[] {
  const found = dig(value, ...pointer);
  return Array.isArray(found) ? found : [];
}

export function mapAt(value: Json | undefined, ...pointer: Pointer): JsonObject {
  const found = dig(value, ...pointer);
  return isMap(found) ? found : {};
}

/** Sets a key in place. Plain assignment would treat `__proto__` as the prototype. */
export function put(map: JsonObject, key: string, value: Json): void {
  if (key === '__proto__')
    Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  else map[key] = value;
}

export function omit(map: JsonObject, ...keys: string[]): JsonObject {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !keys.includes(key)));
}

export function mapValues(map: JsonObject, change: (value: Json, key: string) => Json): JsonObject {
  const changed: JsonObject = {};
  for (const [key, value] of Object.entries(map)) put(changed, key, change(value, key));
  return changed;
}

/** Null, or a map or list with nothing in it. */
export function isEmpty(value: Json | undefined): boolean {
  return value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0);
}

export function equal(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (typeof a !== 'object') return false;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => equal(item, b[i]));
  if (!isMap(a) || !isMap(b)) return false;
  const keys = Object.keys(a);
  if (keys.length !== Object.keys(b).length) return false;
  for (const key of keys) if (!Object.hasOwn(b, key) || !equal(a[key], b[key])) return false;
  return true;
}
