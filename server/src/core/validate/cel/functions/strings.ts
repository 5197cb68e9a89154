import { Undecided } from '../../budget';
import { findAll, matches } from '../../patterns';
import type { Functions, Run } from '../run';
import { decided, type Value } from '../values';
import { toText } from './conversions';

export const strings: Functions = {
  'string.matches(string)': isMatch,
  'matches(string, string)': isMatch,
  'string.find(string)'(text: string, pattern: string) {
    return findAll(pattern, text, 1, this.budget)[0] ?? '';
  },
  'string.findAll(string)': findSome,
  'string.findAll(string, int)': findSome,
  'string.lowerAscii()': (text: string) => text.replace(/[A-Z]+/g, (run) => run.toLowerCase()),
  'string.upperAscii()': (text: string) => text.replace(/[a-z]+/g, (run) => run.toUpperCase()),
  // JavaScript and Go disagree on whether these two are space.
  'string.trim()': (text: string) => decided(/[\u0085\ufeff]/.test(text) ? undefined : text.trim()),
  'string.charAt(int)': (text: string, index: bigint) => text.charAt(position(text, index)),
  'string.substring(int)': substring,
  'string.substring(int, int)': substring,
  'string.indexOf(string)': indexOf,
  'string.indexOf(string, int)': indexOf,
  'string.lastIndexOf(string)': (text: string, part: string) => BigInt(indexable(text).lastIndexOf(part)),
  'string.split(string)': split,
  'string.split(string, int)': split,
  'string.replace(string, string)': replace,
  'string.replace(string, string, int)': replace,
  'string.format(list)': format,
  'list.join()': join,
  'list.join(string)': join,
};

function isMatch(this: Run, text: string, pattern: string): boolean {
  return matches(pattern, text, this.budget);
}

function findSome(this: Run, text: string, pattern: string, most = -1n): string[] {
  return findAll(pattern, text, most < 0 ? Infinity : Number(most), this.budget);
}

/** CEL counts code points, which are JavaScript's indexes only where there are no surrogates. */
function indexable(text: string): string {
  return decided(/[\ud800-\udfff]/.test(text) ? undefined : text);
}

function position(text: string, index: bigint): number {
  return decided(index >= 0 && index <= indexable(text).length ? Number(index) : undefined);
}

function substring(text: string, start: bigint, end = BigInt(text.length)): string {
  if (start > end) throw new Undecided();
  return text.slice(position(text, start), position(text, end));
}

function indexOf(text: string, part: string, from = 0n): bigint {
  // Versions differ on a search from the very end.
  if (from >= text.length) throw new Undecided();
  return BigInt(text.indexOf(part, position(text, from)));
}

function split(this: Run, text: string, separator: string, most = -1n): string[] {
  const parts = separator ? text.split(separator) : Array.from(text);
  this.budget.spend(parts.length);
  if (most === 0n) return [];
  if (most < 0 || most >= parts.length) return parts;
  return [...parts.slice(0, Number(most) - 1), parts.slice(Number(most) - 1).join(separator)];
}

function replace(this: Run, text: string, old: string, replacement: string, most = -1n): string {
  if (old === '') throw new Undecided();
  return join.call(this, split.call(this, text, old, most < 0 ? most : most + 1n), replacement);
}

function join(this: Run, items: Value[], separator = ''): string {
  if (!items.every((item) => typeof item === 'string')) throw new Undecided();
  this.budget.spend(items.reduce((length, item) => length + item.length + separator.length, 0) / 32);
  return items.join(separator);
}

/** Only `%s` and `%d`, with plain values. */
function format(this: Run, template: string, values: Value[]): string {
  const left = [...values];
  return template.replace(/%(.?)/gs, (_clause, verb: string) => {
    if (verb === '%') return verb;
    const value = decided(left.shift());
    const isPlain = verb === 's' ? typeof value !== 'number' : verb === 'd' && typeof value === 'bigint';
    const text = toText(decided(isPlain ? value : undefined));
    this.budget.spend(text.length / 32);
    return text;
  });
}
