import type { Json } from '../json';
import type { Leaf } from './leaves';

// Many values are traced in one render by giving each a mark of its own, and looking for the marks in the output.

/** Small, because a chart can loop up to a value. Three digits, because most numbers in a manifest have fewer or more. */
const numbers = { first: 211, last: 999 };

export interface Marked extends Leaf {
  /** Whether a field that is `before`, and `after` with the mark, shows this value. */
  isIn(before: string, after: string): boolean;
}

/** A template can test a value for being empty or false, and such a value cannot carry a mark. */
export function canBeMarked(value: Json): value is string | number {
  return (typeof value === 'string' || typeof value === 'number') && Boolean(value);
}

/** Leaves out the numbers for which no mark is left. `output` is the text of the render without marks. */
export function marked(leaves: readonly Leaf[], output: string): Marked[] {
  const taken = new Set(output.match(/\d+/g));
  const free = Array.from({ length: numbers.last - numbers.first + 1 }, (_, index) => numbers.first + index).filter(
    (number) => !taken.has(String(number)),
  );
  return leaves.flatMap(({ pointer, value }, index): Marked | [] => {
    if (!canBeMarked(value)) return [];
    const text = String(value);
    if (typeof value === 'string' && !/^\d+$/.test(value)) {
      // After a dash, it leaves a name, an image tag and a version valid.
      const mark = `-kq${index}q`;
      const firstLine = text.trim().split('\n')[0] ?? '';
      const isIn = (before: string, after: string): boolean =>
        after.includes(mark) && (before.includes(firstLine) || text.includes('{{'));
      return { pointer, value: text.replace(/\s*$/, (space) => mark + space), isIn };
    }
    const number = free.shift();
    if (number === undefined) return [];
    const isIn = (before: string, after: string): boolean =>
      hasNumber(after, String(number)) && hasNumber(before, text);
    return { pointer, value: typeof value === 'number' ? number : String(number), isIn };
  });
}

function hasNumber(text: string, number: string): boolean {
  return text.match(/(?<![\da-z])-?\d+(\.\d+)?/gi)?.some((each) => [number, `-${number}`].includes(each)) ?? false;
}

/** Another value of the same type, for finding out what depends on one value. */
export function otherThan(value: Json | undefined): Json {
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'number') return value + 1;
  if (typeof value === 'string' && value !== '') return /^\d+$/.test(value) ? `${Number(value) + 1}` : `${value}-kq`;
  if (Array.isArray(value)) return value.length > 0 ? [] : [{ name: 'kq' }];
  return typeof value === 'object' && value !== null ? { kq: 'kq' } : 'kq';
}
