import { LRUCache } from 'lru-cache';
import { RE2JS, RE2JSException } from 're2js';
import { entryOf } from '../maps';
import { type Budget, Undecided } from './budget';

// Go's regular expressions, which take linear time. The engine loads this file only for rules that need it.

const compiled = new LRUCache<string, RE2JS | false>({ max: 2000 });
const longestPattern = 10_000;

export function matches(pattern: string, text: string, budget: Budget): boolean {
  return prepared(pattern, text, budget).test(text);
}

export function findAll(pattern: string, text: string, most: number, budget: Budget): string[] {
  const matcher = prepared(pattern, text, budget).matcher(text);
  const found: string[] = [];
  let lastEnd = -1;
  while (found.length < most && matcher.find()) {
    // Each search can read to the end of the text.
    budget.spend(1 + text.length / 16);
    // Go passes over an empty match that touches the one before it.
    if (matcher.end() > lastEnd) found.push(matcher.group() ?? '');
    lastEnd = matcher.end();
  }
  return found;
}

function prepared(pattern: string, text: string, budget: Budget): RE2JS {
  if (pattern.length > longestPattern) throw new Undecided();
  const expression = entryOf(compiled, pattern, () => compile(pattern));
  if (!expression) throw new Undecided();
  budget.spend((pattern.length + text.length * Math.max(4, expression.programSize() / 16)) / 16);
  return expression;
}

function compile(pattern: string): RE2JS | false {
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    if (error instanceof RE2JSException) return false;
    throw error;
  }
}
