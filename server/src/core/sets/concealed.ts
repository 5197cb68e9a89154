import { isMap, type Json, mapValues } from '../json';
import { idOf, type KubeObject } from '../object';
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

export function mentions(value: Json, text: string): boolean {
  if (typeof value === 'string') return value.includes(text);
  return typeof value === 'object' && value !== null && Object.values(value).some((part) => mentions(part, text));
}

export function concealedText(text: string, secrets: readonly string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, hidden), text);
}

/** A copy with a placeholder wherever a string holds one of `secrets`. */
export function concealed<T extends Json | undefined>(value: T, secrets: readonly string[]): T {
  if (typeof value === 'string') return concealedText(value, secrets) as T;
  if (Array.isArray(value)) return value.map((item) => concealed(item, secrets)) as T;
  return isMap(value) ? (mapValues(value, (part) => concealed(part, secrets)) as T) : value;
}

/** An object's name cannot be hidden, since everything refers to it. */
export function secretsWithin(versions: readonly KubeObject[], secrets: readonly string[]): string[] {
  return secrets.filter((secret) =>
    versions.some((each) => mentions(each, secret) && !mentions({ ...idOf(each) }, secret)),
  );
}
