import { evaluate } from '@marcbachmann/cel-js';
import { UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import { Undecided } from '../../budget';
import { parseGoDuration, parseTime } from '../../notations/times';
import type { Functions, Run } from '../run';
import { CelMap, decided, durationOf, isList, SureError, type Value } from '../values';
import { Cidr, Ip } from './networks';

export const conversions: Functions = {
  'size(dyn)': sizeOf,
  'dyn.size()': sizeOf,
  'type(dyn)': typeOf,
  'int(dyn)': toInt,
  'double(dyn)': toDouble,
  'string(dyn)': toText,
  'timestamp(string)': (text: string) => decided(parseTime(text)),
  'duration(string)'(text: string) {
    const nanos = parseGoDuration(text);
    if (nanos === undefined) throw new SureError('a value is not a duration, such as 1h30m');
    return durationOf(nanos);
  },
};

function sizeOf(this: Run, value: Value): bigint {
  if (typeof value === 'string') return BigInt(Array.from(value).length);
  if (value instanceof CelMap) {
    const { length } = value.entries.keys();
    this.budget.spend(length / 4);
    return BigInt(length);
  }
  if (isList(value) || value instanceof Uint8Array) return BigInt(value.length);
  throw new Undecided();
}

function typeOf(value: Value): Value {
  // In a CRD's rule, an object's type is not `map`.
  if (value instanceof CelMap && value.entries.undescribed) throw new Undecided();
  return evaluate('type(value)', { value: value instanceof CelMap ? {} : isList(value) ? [] : value }) as Value;
}

function toInt(value: Value): bigint {
  if (typeof value === 'string' && !/^[+-]?\d+$/.test(value)) throw new SureError('a value is not a whole number');
  const whole = wholePartOf(value);
  return decided(whole > -(2n ** 63n) && whole < 2n ** 63n ? whole : undefined);
}

function wholePartOf(value: Value): bigint {
  if (typeof value === 'bigint' || typeof value === 'string') return BigInt(value);
  if (typeof value === 'number') return BigInt(Math.trunc(value));
  if (value instanceof Date) return BigInt(Math.floor(value.getTime() / 1000));
  if (value instanceof UnsignedInt) return value.value;
  throw new Undecided();
}

function toDouble(value: Value): number {
  const isPlainText = typeof value === 'string' && /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d\d?)?$/i.test(value);
  if (isPlainText || typeof value === 'number' || typeof value === 'bigint') return Number(value);
  throw new Undecided();
}

export function toText(value: Value): string {
  if (typeof value === 'string' || typeof value === 'boolean' || typeof value === 'bigint') return String(value);
  // Outside this range, Go and JavaScript write exponents differently.
  if (typeof value === 'number' && Math.abs(value) >= 1e-4 && Math.abs(value) < 1e6) return String(value);
  if (value instanceof Ip || value instanceof Cidr) return value.identity;
  if (value instanceof Uint8Array) return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(value);
  throw new Undecided();
}
