import type { Shape } from '../fields/shape';
import type { Json } from '../json';
import { compareQuantities } from './quantity';

const secondsPerUnit: Record<string, number> = { h: 3600, m: 60, s: 1, ms: 0.001 };

/** Whether two scalars are one value in two spellings. A webhook that decodes an object writes it back in Go's. */
export function haveSameMeaning(a: Json, b: Json | undefined, shape: Shape): boolean {
  if (a === b) return true;
  const { type, format } = shape.kind === 'scalar' ? shape : { type: undefined, format: undefined };
  if (type === 'quantity' || type === 'int-or-string') return compareQuantities(a, b) === 0;
  if (typeof a !== 'string' || typeof b !== 'string') return false;
  if (format === 'date-time') return Math.floor(Date.parse(a) / 1000) === Math.floor(Date.parse(b) / 1000);
  return secondsOf(a) !== undefined && secondsOf(a) === secondsOf(b);
}

/** Reads a duration such as `1h30m`. */
function secondsOf(text: string): number | undefined {
  if (!/^(\d+(\.\d+)?(ms|h|m|s))+$/.test(text)) return undefined;
  const terms = [...text.matchAll(/([\d.]+)([a-z]+)/g)];
  return terms.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (secondsPerUnit[unit] ?? 0), 0);
}
