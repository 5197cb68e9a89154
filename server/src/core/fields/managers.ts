import { LRUCache } from 'lru-cache';
import { isMap, type Json, listAt, stringAt } from '../json';
import { entryOf } from '../maps';
import type { KubeObject } from '../object';
import { FieldSet } from './field-set';
import type { Path } from './path';

/** Who wrote. One name can be several writers: an Apply and an Update under it conflict with each other. */
export interface Writer {
  name: string;
  operation: 'Apply' | 'Update';
  subresource?: string;
  /** The version that its paths are spelled in. */
  apiVersion?: string;
}

/** One entry of managedFields. */
export interface Manager extends Writer {
  /** When this manager last changed any of its fields. */
  time?: string;
  fields: FieldSet;
}

const cache = new WeakMap<KubeObject, readonly Manager[]>();

export function managersOf(object: KubeObject | undefined): readonly Manager[] {
  if (!object) return [];
  const managers = cache.get(object) ?? readManagers(object);
  cache.set(object, managers);
  return managers;
}

/** The managers that own exactly this path. */
export function ownersOf(object: KubeObject | undefined, path: Path): Manager[] {
  return managersOf(object).filter(({ fields }) => fields.has(path));
}

/** The managers that own this path or anything beneath it. */
export function ownersWithin(object: KubeObject | undefined, path: Path): Manager[] {
  return managersOf(object).filter(({ fields }) => fields.touches(path));
}

export function sameWriter(a: Writer, b: Writer): boolean {
  return a.name === b.name && a.operation === b.operation && a.subresource === b.subresource;
}

// Objects of one kind tend to have the same field sets, and so do the versions of one object.
const knownSets = new LRUCache<string, FieldSet>({ maxSize: 200_000, sizeCalculation: (_set, text) => text.length });

function readFields(fieldsV1: Json = null): FieldSet {
  const text = textOf(fieldsV1);
  const read = (): FieldSet => FieldSet.fromFieldsV1(fieldsV1);
  return text === undefined ? read() : entryOf(knownSets, text, read);
}

/** Undefined for a value that is nested too deeply to be written out. */
function textOf(value: Json): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}

function readManagers(object: KubeObject): Manager[] {
  return listAt(object, 'metadata', 'managedFields')
    .filter(isMap)
    .map((entry) => ({
      name: stringAt(entry, 'manager') ?? '',
      operation: entry.operation === 'Apply' ? 'Apply' : 'Update',
      subresource: stringAt(entry, 'subresource') || undefined,
      apiVersion: stringAt(entry, 'apiVersion'),
      time: stringAt(entry, 'time'),
      fields: readFields(entry.fieldsV1),
    }));
}
