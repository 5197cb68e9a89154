import { Undecided } from '../../budget';
import type { Functions, Run } from '../run';
import { areEqual, decided, includes, isList, type Value } from '../values';

export const lists: Functions = {
  'list.isSorted()': (items: Value[]) => items.every((item, i) => i === 0 || compare(items[i - 1], item) <= 0),
  'list.min()': (items: Value[]) => decided(items.toSorted(compare)[0]),
  'list.max()': (items: Value[]) => decided(items.toSorted(compare).at(-1)),
  'list.sort()': (items: Value[]) => items.toSorted(compare),
  'list.sum()': sum,
  'list.reverse()': (items: Value[]) => items.toReversed(),
  'list.indexOf(dyn)'(items: Value[], wanted: Value) {
    return BigInt(items.findIndex((item) => areEqual(item, wanted, this.budget)));
  },
  'list.lastIndexOf(dyn)'(items: Value[], wanted: Value) {
    return BigInt(items.findLastIndex((item) => areEqual(item, wanted, this.budget)));
  },
  'list.distinct()'(items: Value[]) {
    return items.filter((item, i) => !includes(items.slice(0, i), item, this.budget));
  },
  'list.flatten()'(items: Value[]) {
    if (!items.every(isList)) throw new Undecided();
    for (const inner of items) this.budget.spend(inner.length);
    return items.flat();
  },
  'list.slice(int, int)': (items: Value[], start: bigint, end: bigint) =>
    decided(start >= 0 && start <= end && end <= items.length ? items.slice(Number(start), Number(end)) : undefined),
  'sets_contains(list, list)': containsAll,
  'sets_equivalent(list, list)'(a: Value[], b: Value[]) {
    return containsAll.call(this, a, b) && containsAll.call(this, b, a);
  },
  'sets_intersects(list, list)'(a: Value[], b: Value[]) {
    return a.some((item) => includes(b, item, this.budget));
  },
};

function containsAll(this: Run, items: Value[], wanted: Value[]): boolean {
  return wanted.every((item) => includes(items, item, this.budget));
}

function compare(a: Value | undefined, b: Value | undefined): number {
  if (typeof a === 'string' && typeof b === 'string') return Buffer.compare(Buffer.from(a), Buffer.from(b));
  if (typeof a === 'bigint' && typeof b === 'bigint') return Number(a - b);
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  throw new Undecided();
}

function sum(items: Value[]): Value {
  if (items.every((item) => typeof item === 'bigint')) return items.reduce((total, item) => total + item, 0n);
  if (items.every((item) => typeof item === 'number')) return items.reduce((total, item) => total + item, 0);
  throw new Undecided();
}
