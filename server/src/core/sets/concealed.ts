import { isMap, type Json } from '../json';
import type { KubeObject } from '../object';
import { hidden } from '../secrets';

// A chart can copy a stored value, or what `lookup` finds in a Secret, into any field of any object.

/** Shorter texts are no credentials, and hiding them would riddle unrelated words. */
const shortest = 4;

/** What to look for, longest first. Each line counts by itself, since a template can indent a text. */
export function spellingsOf(values: readonly string[]): string[] {
  const texts = values
    .flatMap((value) => value.split('\n'))
    .map((line) => line.trim())
    .filter((line) => line.length >= shortest);
  const encoded = texts.map((text) => Buffer.from(text).toString('base64'));
  return [...new Set([...texts, ...encoded])].sort((a, b) => b.length - a.length);
}

/** A secret that is too short to be told from other text counts only where it is a whole value. */
export function mentions(value: Json, text: string): boolean {
  if (typeof value !== 'object') return text.length < shortest ? String(value) === text : String(value).includes(text);
  if (Array.isArray(value)) return value.some((item) => mentions(item, text));
  return Object.entries(value ?? {}).some(
    ([key, part]) => (text.length >= shortest && key.includes(text)) || mentions(part, text),
  );
}

export function concealedText(text: string, secrets: readonly string[]): string {
  if (secrets.includes(text)) return hidden;
  return secrets.reduce((rest, secret) => (secret.length < shortest ? rest : rest.replaceAll(secret, hidden)), text);
}

/** A copy with a placeholder wherever a key or a value holds one of `secrets`. An object keeps its type. */
export function concealed<T extends Json | undefined>(value: T, secrets: readonly string[]): T {
  if (typeof value === 'string') return concealedText(value, secrets) as T;
  if (typeof value === 'number') return (secrets.includes(String(value)) ? hidden : value) as T;
  if (Array.isArray(value)) return value.map((item) => concealed(item, secrets)) as T;
  if (!isMap(value)) return value;
  const entries = Object.entries(value).map(([key, part]) => [
    // A plain word is a field's name, which the schema has too.
    /^(f:)?[a-zA-Z]+$/.test(key) ? key : concealedText(key, secrets),
    ['apiVersion', 'kind'].includes(key) ? part : concealed(part, secrets),
  ]);
  return Object.fromEntries(entries) as T;
}

export function secretsWithin(versions: readonly KubeObject[], secrets: readonly string[]): string[] {
  return secrets.filter((secret) => versions.some((each) => mentions(each, secret)));
}
