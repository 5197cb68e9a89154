import type { Writer } from '../fields/managers';
import { fieldName, formatPath, type Path } from '../fields/path';
import type { Json } from '../json';
import { listOf, truncate } from './phrases';

/** The end of a path, where the sentence has already said what holds it: `replicas`, or `env[name="B"]`. */
export function fieldLabel(path: Path): string {
  const lastField = path.findLastIndex((step) => fieldName(step) !== undefined);
  return truncate(formatPath(path.slice(Math.max(0, lastField))).slice(1), 80);
}

/** A value in a sentence. Strings are quoted only where they could be taken for something else. */
export function valueLabel(value: Json | undefined, length = 60): string {
  if (value === undefined) return 'unset';
  const isPlain =
    typeof value === 'string' && /^[\w./:@%+-]+$/.test(value) && !/^(true|false|null|unset|[\d.+-]+)$/.test(value);
  return truncate(isPlain ? value : JSON.stringify(value), length);
}

/** `gitops`, or `kubectl (scale)` where the subresource tells what really happened. */
export function writerLabel({ name, subresource }: Writer): string {
  const shown = truncate(name, 128) || 'an unnamed manager';
  return subresource ? `${shown} (${truncate(subresource, 40)})` : shown;
}

export function writersLabel(writers: readonly Writer[]): string {
  return listOf([...new Set(writers.map(writerLabel))], 5);
}

export function namesOf(writers: readonly Writer[]): string[] {
  return [...new Set(writers.map(({ name }) => name))].sort();
}

/** Picks the verb form that agrees with `writersLabel`. */
export function agreeing(writers: readonly Writer[], singular: string, plural: string): string {
  return new Set(writers.map(writerLabel)).size === 1 ? singular : plural;
}

/** Ends outside text with a full stop, so that ours can follow it. */
export function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}
