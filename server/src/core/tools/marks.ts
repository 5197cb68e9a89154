import { FieldSet } from '../fields/field-set';
import { fieldPath } from '../fields/path';
import { isMap, type Json, type JsonObject, mapAt, omit, stringAt } from '../json';
import type { KubeObject } from '../object';

/** The labels and annotations that a tool puts on what it applies. */
export interface Marks {
  labels?: JsonObject;
  annotations?: JsonObject;
}

export interface MarkNames {
  labels?: readonly string[];
  annotations?: readonly string[];
}

const sections = ['labels', 'annotations'] as const;

/** Later marks override earlier ones, and all override the object's own. */
export function withMarks(object: KubeObject, ...marks: Marks[]): KubeObject {
  const metadata: JsonObject = { ...mapAt(object, 'metadata') };
  for (const section of sections) {
    const added = marks.flatMap((each) => Object.entries(each[section] ?? {}));
    const present = metadata[section] ?? {};
    if (added.length > 0 && isMap(present)) metadata[section] = { ...present, ...Object.fromEntries(added) };
  }
  return { ...object, metadata };
}

/** Values such as a release's name are in no manifest, so they are taken from the live object. */
export function marksOn(object: KubeObject | undefined, names: MarkNames): Marks {
  const read = (section: (typeof sections)[number]): JsonObject => {
    const entries = (names[section] ?? []).flatMap((name): [string, Json][] => {
      const value = stringAt(object, 'metadata', section, name);
      return value === undefined ? [] : [[name, value]];
    });
    return Object.fromEntries(entries);
  };
  return { labels: read('labels'), annotations: read('annotations') };
}

export function namesOf({ labels = {}, annotations = {} }: Marks): MarkNames {
  return { labels: Object.keys(labels), annotations: Object.keys(annotations) };
}

export function markFields(...names: MarkNames[]): FieldSet {
  return FieldSet.of(
    sections.flatMap((section) =>
      names.flatMap((each) => each[section] ?? []).map((name) => fieldPath('metadata', section, name)),
    ),
  );
}

/** The same object, by identity, if it has none of them. */
export function withoutMarks(object: KubeObject, fields: FieldSet): KubeObject {
  return sections.reduce((rest, section) => {
    const present = mapAt(rest, 'metadata', section);
    const unwanted = Object.keys(present).filter((name) => fields.has(fieldPath('metadata', section, name)));
    return unwanted.length > 0
      ? { ...rest, metadata: { ...rest.metadata, [section]: omit(present, ...unwanted) } }
      : rest;
  }, object);
}
