import { dig, isMap, type Json, mapValues, type Pointer } from '../json';
import { groupBy } from '../maps';
import { idOf, type KubeObject, type ObjectId } from '../object';
import { isSecret } from '../secrets';
import { differences } from '../sets/differences';
import { byMemberKey, type ChartObject, memberKey } from '../tools/helm/release';
import { leavesOf, pointerKey } from './leaves';
import type { Marked } from './markers';

// What comparing two renders says of the values in which they differ.

/** A field of one of a release's objects. */
export interface MemberField {
  member: string;
  pointer: Pointer;
}

/** A value, and a field that shows it. */
export interface Feed {
  value: Pointer;
  field: MemberField;
}

/** What a render has that one with another value has not, and the reverse. */
export interface Effect {
  fields: readonly MemberField[];
  keepsIn: readonly ObjectId[];
  keepsOut: readonly ObjectId[];
}

export function effectBetween(own: readonly ChartObject[], other: readonly ChartObject[], namespace: string): Effect {
  const [ones, others] = [byMemberKey(own, namespace), byMemberKey(other, namespace)];
  const onlyIn = (some: typeof ones, rest: typeof ones): ObjectId[] =>
    [...some].flatMap(([member, { object }]) => (rest.has(member) ? [] : idOf(object)));
  const fields = [...ones].flatMap(([member, { object }]) => {
    const twin = others.get(member)?.object;
    return twin ? differences(object, twin).map((pointer) => ({ member, pointer })) : [];
  });
  return { fields, keepsIn: onlyIn(ones, others), keepsOut: onlyIn(others, ones) };
}

/** Where the marks have landed. `isIntact` unless some mark has also made a template take another way. */
export function feedsOf(
  marks: readonly Marked[],
  own: readonly ChartObject[],
  withMarks: readonly ChartObject[],
  namespace: string,
): { feeds: Feed[]; isIntact: boolean } {
  // A mark can end up in an object's name, so objects are paired by where they come from.
  const originOf = ({ template, object }: ChartObject): string => `${template} ${object.kind}`;
  const twins = groupBy(withMarks, originOf);
  const feeds: Feed[] = [];
  let isIntact = true;
  for (const each of own) {
    const twin = twins.get(originOf(each))?.shift()?.object;
    const member = memberKey(idOf(each.object), namespace);
    const other = twin && readable(twin);
    for (const { pointer, value } of leavesOf(readable(each.object), 'by-item')) {
      const [before, after] = [textOf(value), textOf(dig(other, ...pointer))];
      if (after === undefined && before !== undefined) isIntact = false;
      if (before === undefined || after === undefined || before === after) continue;
      const found = marks.filter((mark) => mark.isIn(before, after));
      feeds.push(...found.map((mark) => ({ value: mark.pointer, field: { member, pointer } })));
    }
  }
  return { feeds, isIntact };
}

/** `toYaml` copies a map whole. So beside a value that is traced into a field of its own name, the others follow. */
export function siblingFeeds(known: readonly Feed[], values: Json, objects: ReadonlyMap<string, ChartObject>): Feed[] {
  const parents = new Map<string, Feed>();
  for (const { value, field } of known) {
    for (let up = 1; up < value.length && value.at(-up) === field.pointer.at(-up); up++) {
      const parent = { value: value.slice(0, -up), field: { ...field, pointer: field.pointer.slice(0, -up) } };
      parents.set(JSON.stringify(parent), parent);
    }
  }
  const traced = new Set(known.map(({ field }) => fieldKey(field)));
  return [...parents.values()].flatMap(({ value, field: { member, pointer } }) =>
    leavesOf(dig(values, ...value) ?? null, 'by-item').flatMap((leaf) => {
      const field = { member, pointer: [...pointer, ...leaf.pointer] };
      const isCopied = dig(objects.get(member)?.object, ...field.pointer) === leaf.value;
      return isCopied && !traced.has(fieldKey(field)) ? { value: [...value, ...leaf.pointer], field } : [];
    }),
  );
}

export function fieldKey({ member, pointer }: MemberField): string {
  return member + pointerKey(pointer);
}

/** Whether a field spells out a value, alone or among other text. */
export function shows(object: KubeObject | undefined, pointer: Pointer, value: Json | undefined): boolean {
  const [field, text] = [textOf(dig(object && readable(object), ...pointer)), textOf(value)];
  return Boolean(
    field !== undefined && text && (text.includes('{{') || field.includes(text.trim().split('\n')[0] ?? '')),
  );
}

export function textOf(value: Json | undefined): string | undefined {
  return value === undefined || typeof value === 'object' ? undefined : String(value);
}

/** The object with a Secret's values as the templates had them. */
export function readable(object: KubeObject): Json {
  const { data } = object;
  if (!isSecret(object) || !isMap(data)) return object;
  return { ...object, data: mapValues(data, (value) => Buffer.from(textOf(value) ?? '', 'base64').toString()) };
}
