import { Optional } from '@marcbachmann/cel-js';
import { Duration, UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import { equal, type Json, type Pointer } from '../../json';
import { type Budget, Stackless, Undecided } from '../budget';

/** An int is a bigint, and a double a number. The objects are maps, times, bytes, optionals and the like. */
export type Value = null | boolean | bigint | number | string | Value[] | object;

/** An error that the server's evaluation meets too. Its message quotes no value. */
export class SureError extends Stackless {}

/** Both members may throw Undecided. */
interface Entries {
  keys(): Value[];
  get(key: Value): Value | undefined;
  /** A field that the schema preserves without describing it. Rules cannot read it, but it counts for equality. */
  undescribed?(key: Value): Json | undefined;
  /** Where it is in the written object, if it is part of that. */
  at?: Pointer;
}

/** A map or an object. Its entries are made when they are read, since most never are. */
export class CelMap {
  constructor(readonly entries: Entries) {}

  static of(pairs: Iterable<readonly [Value, Value]>): CelMap {
    const map = new Map(pairs);
    return new CelMap({ keys: () => [...map.keys()], get: (key) => map.get(key) });
  }
}

/** A value of one of Kubernetes' own types. Two of a class are equal if their identities are. */
export abstract class Opaque {
  abstract get identity(): string;
}

/** The lists of type `set` or `map`, whose order does not count. */
export const unorderedLists: WeakSet<Value[]> = new WeakSet();

const nanosPerSecond = 10n ** 9n;

export function durationOf(nanos: bigint): Duration {
  // The library's sums go wrong with negative fractions.
  if (nanos >= 2n ** 63n || (nanos < 0 && nanos % nanosPerSecond !== 0n)) throw new Undecided();
  return new Duration(nanos / nanosPerSecond, Number(nanos % nanosPerSecond));
}

export function isList(value: Value | undefined): value is Value[] {
  return Array.isArray(value);
}

export function isOptional(value: Value): value is Optional<Value> {
  return value instanceof Optional;
}

export function decided<T>(value: T | undefined): T {
  if (value === undefined) throw new Undecided();
  return value;
}

export function areEqual(a: Value, b: Value, budget: Budget): boolean {
  budget.spend(typeof a === 'string' ? 1 + a.length / 256 : 1);
  if (typeof a !== 'object' && typeof a === typeof b) return a === b;
  if (isList(a)) return isList(b) && areListsEqual(a, b, budget);
  if (a instanceof CelMap) return b instanceof CelMap && areMapsEqual(a.entries, b.entries, budget);
  if (a instanceof Opaque) return b instanceof Opaque && a.constructor === b.constructor && a.identity === b.identity;
  if (a instanceof Uint8Array) return b instanceof Uint8Array && Buffer.compare(a, b) === 0;
  if (a instanceof Date) return b instanceof Date && a.getTime() === b.getTime();
  if (a instanceof Duration) return b instanceof Duration && nanosOf(a) === nanosOf(b);
  if (isOptional(a) && isOptional(b))
    return a.hasValue() && b.hasValue() ? areEqual(a.value(), b.value(), budget) : a.hasValue() === b.hasValue();
  const [x, y] = [numberIn(a), numberIn(b)];
  // An int can equal a double.
  return x !== undefined && y !== undefined ? x <= y && x >= y : a === b;
}

export function includes(list: Value[], wanted: Value, budget: Budget): boolean {
  return list.some((item) => areEqual(item, wanted, budget));
}

function areListsEqual(a: Value[], b: Value[], budget: Budget): boolean {
  if (a.length !== b.length) return false;
  const isUnordered = unorderedLists.has(a);
  return b.every((item, i) => areEqual(a[i] ?? null, item, budget) || (isUnordered && includes(a, item, budget)));
}

function areMapsEqual(a: Entries, b: Entries, budget: Budget): boolean {
  const [keys, others] = [a.keys(), b.keys()];
  budget.spend(keys.length + others.length);
  if (keys.length !== others.length) return false;
  return keys.every((key) => {
    const [x, y] = [a.get(key), b.get(key)];
    if (x !== undefined && y !== undefined) return areEqual(x, y, budget);
    const [rawX, rawY] = [a.undescribed?.(key), b.undescribed?.(key)];
    // The server compares an undescribed field only where both sides have it.
    return x === y && (rawX === undefined || rawY === undefined || equal(rawX, rawY));
  });
}

function nanosOf({ seconds, nanos }: Duration): bigint {
  return seconds * nanosPerSecond + BigInt(nanos);
}

function numberIn(value: Value): bigint | number | undefined {
  if (value instanceof UnsignedInt) return value.value;
  return typeof value === 'bigint' || typeof value === 'number' ? value : undefined;
}
