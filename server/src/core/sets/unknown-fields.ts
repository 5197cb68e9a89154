import { storedForm } from '../fields/string-data';
import { dig, type Json, type Pointer, stringAt } from '../json';
import type { KubeObject } from '../object';
import { textOf } from '../values/effects';
import { leavesOf, withPart } from '../values/leaves';
import { partLike } from './differences';

/** The parts of an object that a render had to make up. */
export interface UnknownFields {
  /** The empty pointer stands for whether the object is rendered at all. */
  pointers: readonly Pointer[];
  /** Completes "It depends on …". */
  cause: string;
  /** Set where they hold a mere placeholder, which no server would take. */
  isMadeUp?: boolean;
}

/** What is unknown is not changed: it takes the live value, where there is one. */
export function withLiveValues(manifest: KubeObject, pointers: readonly Pointer[], live: KubeObject): KubeObject {
  const liveValue = (pointer: Pointer): Json | undefined => {
    const [top, key = ''] = pointer;
    if (top !== 'stringData' || storedForm(manifest) === manifest) return partLike(manifest, pointer, live);
    const encoded = stringAt(live, 'data', key);
    return encoded && Buffer.from(encoded, 'base64').toString();
  };
  return pointers.reduce((object, pointer) => {
    const value = liveValue(pointer);
    const hasPlace = dig(object, ...pointer.slice(0, -1)) !== undefined;
    return value !== undefined && hasPlace ? (withPart(object, pointer, value) as KubeObject) : object;
  }, manifest);
}

/** What the live object has in the fields that a Secret feeds, or may feed. It can be a value that has been replaced since. */
export function liveSecretsOf(
  {
    object,
    unknown,
    secretFields = [],
  }: { object: KubeObject; unknown?: UnknownFields; secretFields?: readonly Pointer[] },
  live: KubeObject | undefined,
): string[] {
  const pointers = [...secretFields, ...(unknown?.isMadeUp ? unknown.pointers : [])];
  const values = pointers.flatMap((pointer) => leavesOf([partLike(object, pointer, live) ?? null], 'by-item'));
  return values.flatMap(({ value }) =>
    ['string', 'number'].includes(typeof value) && value !== '' ? (textOf(value) ?? []) : [],
  );
}
