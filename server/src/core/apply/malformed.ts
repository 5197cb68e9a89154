import type { Writer } from '../fields/managers';
import { followPointer, itemStep, valueAt } from '../fields/navigate';
import { formatStep, type Step } from '../fields/path';
import { type ListShape, type MapShape, type ScalarShape, type Shape, traitsOf } from '../fields/shape';
import { dig, isMap, type Json, type JsonObject, type Pointer, stringAt } from '../json';
import type { KubeObject } from '../object';
import type { Cause, Rejection } from './outcome';
import { canonicalQuantity } from './quantity';

export interface Faults {
  /** The server finds these before it merges, so they hide conflicts. */
  unreadable: Rejection[];
  /** It finds these afterwards, so conflicts hide them. */
  invalid: Rejection[];
}

const expectations: Record<ScalarShape['type'], { noun: string; types: string[] }> = {
  string: { noun: 'a string', types: ['string'] },
  boolean: { noun: 'true or false', types: ['boolean'] },
  integer: { noun: 'a whole number', types: ['number'] },
  number: { noun: 'a number', types: ['number'] },
  'int-or-string': { noun: 'a whole number or a string', types: ['number', 'string'] },
  quantity: { noun: 'a quantity, such as 500m or 1Gi', types: ['number', 'string'] },
};

/** Where a sent object does not fit its schema. No message quotes a value, other than the key of a list item. */
export function findFaults(
  sent: KubeObject,
  shape: Shape,
  live: Json | undefined,
  operation: 'Apply' | 'Update',
): Faults {
  const faults: Faults = { unreadable: [], invalid: [] };
  const { custom, separateStatus } = traitsOf(shape);
  const pointer: (string | number)[] = [];

  const report = (stage: keyof Faults, message: string, cause?: Cause): void => {
    if (stage === 'invalid' && custom && separateStatus && pointer[0] === 'status') return;
    faults[stage].push({ message, pointer: [...pointer], ...(cause && { cause }) });
  };
  const within = (key: string | number, action: () => void): void => {
    pointer.push(key);
    action();
    pointer.pop();
  };

  function check(value: Json, expected: Shape): void {
    if (value === null || expected.kind === 'free') return;
    if (expected.kind === 'scalar') checkScalar(value, expected);
    else if (expected.kind === 'list' && Array.isArray(value)) checkList(value, expected);
    else if (expected.kind === 'map' && isMap(value)) checkMap(value, expected);
    else report('unreadable', `expected a ${expected.kind}, not ${describe(value)}`);
  }

  function checkScalar(value: Json, { type, format }: ScalarShape): void {
    const { noun, types } = expectations[type];
    if (!types.includes(typeof value)) {
      // Merging takes anything as an int-or-string, and any scalar as a quantity or a string with a format.
      const takesAnyScalar = type === 'quantity' || (type === 'string' && format !== undefined && format !== 'byte');
      const isLate = type === 'int-or-string' || (takesAnyScalar && typeof value !== 'object');
      report(isLate ? 'invalid' : 'unreadable', `expected ${noun}, not ${describe(value)}`);
    } else if (type === 'quantity' && canonicalQuantity(value) === undefined) report('invalid', `expected ${noun}`);
    else if (type.startsWith('int') && typeof value === 'number' && !Number.isInteger(value))
      report('invalid', `expected ${noun}, not a fraction`);
    else if (format === 'byte' && typeof value === 'string' && !isBase64(value)) report('invalid', 'expected base64');
    else if (format === 'date-time' && !/^\d{4}-\d\d-\d\dT/i.test(stringAt(value) ?? ''))
      report('invalid', 'expected a time, such as 2030-01-31T12:00:00Z');
  }

  function checkList(items: Json[], list: ListShape): void {
    const seen = new Set<Step>();
    const checkIdentity = (item: Json): void => {
      const step = item === null ? undefined : itemStep(list, item);
      if (step && seen.has(step)) report('unreadable', `duplicate list item ${formatStep(step)}`);
      else if (step) seen.add(step);
      else if (item === null) report('unreadable', 'a list item cannot be null');
      else if (isMap(item)) report('unreadable', `the list item lacks its key, ${list.keys.join(' and ')}`);
    };
    // An Update can put duplicates in a built-in kind or in metadata, and a missing key then reads as zero.
    const needsIdentity =
      list.merge !== 'atomic' && (operation === 'Apply' || (custom && pointer.at(-2) !== 'metadata'));
    for (const [index, item] of items.entries()) {
      within(index, () => {
        if (needsIdentity) checkIdentity(item);
        check(item, list.item);
      });
    }
  }

  function checkMap(map: JsonObject, { fields, others, dropsOthers }: MapShape): void {
    for (const [key, value] of Object.entries(map)) {
      within(key, () => {
        const expected = fields.get(key) ?? (dropsOthers && custom && operation === 'Update' ? undefined : others);
        if (expected) check(value, expected);
        else if (!isInLive(pointer)) report('unreadable', `unknown field "${key}"`, { type: 'unknown-field' });
      });
    }
  }

  /** A bundled schema can be older than the cluster. A field that the live object has is known to its server. */
  function isInLive(place: Pointer): boolean {
    const { path } = followPointer(sent, shape, place);
    return dig(valueAt(live, shape, path), ...place.slice(path.length)) !== undefined;
  }

  check(sent, shape);
  return faults;
}

/** The server cannot convert an object with duplicate list items, as it must for a manager in another API version. */
export function defeatsConversion(object: KubeObject, shape: Shape, managers: readonly Writer[]): boolean {
  const needsConversion = managers.some(({ apiVersion = object.apiVersion }) => apiVersion !== object.apiVersion);
  return needsConversion && findFaults(object, shape, object, 'Apply').unreadable.length > 0;
}

function describe(value: Json): string {
  if (typeof value !== 'object') return `a ${typeof value}`;
  return Array.isArray(value) ? 'a list' : 'a map';
}

function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(joined);
}
