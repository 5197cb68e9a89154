import type { Json, Pointer } from '../json';

/** The key of a `--set`: `a.b[0].c\.d`. */
export function pointerOfKey(key: string): Pointer {
  return [...key.matchAll(/\[(\d+)\]|(?:\\.|[^.[\\])+/g)].map(([name, index]) =>
    index ? Number(index) : name.replace(/\\(.)/g, '$1'),
  );
}

/** The value of a `--set`, typed as Helm types it. */
export function assignedValue(text: string): Json {
  const items = /^\{(.*)\}$/s.exec(text)?.[1];
  if (items !== undefined) return items.split(/(?<!\\),/).map(assignedValue);
  if (/^(true|false|null|0|-?[1-9]\d*)$/i.test(text)) return JSON.parse(text.toLowerCase()) as Json;
  return text.replace(/\\(.)/gs, '$1');
}
