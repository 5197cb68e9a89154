import { Optional } from '@marcbachmann/cel-js';
import { Undecided } from '../budget';
import type { Functions, Run } from './run';
import {
  areEqual,
  CelMap,
  decided,
  includes,
  isList,
  isOptional,
  SureError,
  unorderedLists,
  type Value,
} from './values';

/** What `rewrite.ts` puts in the place of CEL's syntax. */
export const access: Functions = {
  'field(dyn, string)'(holder: Value, name: string) {
    return required(this, holder, name, `${name} is not set`);
  },
  'index(dyn, dyn)'(holder: Value, key: Value) {
    return required(this, holder, key, 'a key or an item is missing');
  },
  'optionalPart(dyn, dyn)'(holder: Value, key: Value) {
    return Optional.of(partOf(this, holder, key));
  },
  'isSet(dyn, string)'(holder: Value, name: string) {
    return partOf(this, holder, name) !== undefined;
  },
  'equal(dyn, dyn)'(a: Value, b: Value) {
    return areEqual(a, b, this.budget);
  },
  'isIn(dyn, dyn)'(wanted: Value, holder: Value) {
    if (isList(holder)) return includes(holder, wanted, this.budget);
    return partOf(this, asMap(holder), wanted) !== undefined;
  },
  'mapOf(list)': (pairs: [Value, Value][]) => CelMap.of(pairs),
  'range(dyn, int)'(holder: Value, stepsEach: bigint) {
    const items = isList(holder) ? holder : asMap(holder).entries.keys();
    this.budget.spend(items.length * Number(stepsEach));
    return items;
  },
  'pairs(dyn)'(holder: Value) {
    if (isList(holder)) return holder.map((item, i) => [BigInt(i), item]);
    const { entries } = asMap(holder);
    return entries.keys().map((key) => [key, decided(entries.get(key))]);
  },
  'paid(dyn)'(value: Value) {
    if (isList(value)) this.budget.spend(value.length);
    if (typeof value === 'string' || value instanceof Uint8Array) this.budget.spend(value.length / 32);
    return value;
  },
  // Adding to a set or a keyed list merges the items.
  'addend(dyn)': (value: Value) => decided(isList(value) && unorderedLists.has(value) ? undefined : value),
};

/** A step from an optional gives an optional. */
function required(run: Run, holder: Value, key: Value, complaint: string): Value {
  const part = partOf(run, holder, key);
  if (isOptional(holder)) return Optional.of(part);
  if (part === undefined) throw new SureError(complaint);
  return part;
}

function partOf(run: Run, holder: Value, key: Value): Value | undefined {
  if (isOptional(holder)) return holder.hasValue() ? partOf(run, holder.value(), key) : undefined;
  if (holder === null) return undefined;
  if (isList(holder) && typeof key === 'bigint') return holder[Number(key)];
  // A double can stand for an int key.
  if (typeof key === 'number' || typeof key === 'object') throw new Undecided();
  const { entries } = asMap(holder);
  if (entries.at) run.reads.push([...entries.at, String(key)]);
  return entries.get(key);
}

function asMap(value: Value): CelMap {
  if (value instanceof CelMap) return value;
  throw new Undecided();
}
