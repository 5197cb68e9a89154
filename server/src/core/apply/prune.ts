import { FieldSet } from '../fields/field-set';
import { fieldsOf } from '../fields/fields-of';
import type { Manager } from '../fields/managers';
import { itemStep, partsOf } from '../fields/navigate';
import { fieldName, fieldStep } from '../fields/path';
import { childShape, isDeclared, type Shape } from '../fields/shape';
import { isMap, type Json, type JsonObject, put } from '../json';

export interface Owners {
  /** The applier's entry before this apply. */
  previous: Manager | undefined;
  /** Its entry now. */
  applier: Manager;
  others: readonly Manager[];
}

/** Removes what the applier had applied before and nobody owns now. */
export function prune(merged: Json, shape: Shape, { previous, applier, others }: Owners): Json {
  if (!previous) return merged;
  // Most edits drop nothing.
  if (previous.apiVersion === applier.apiVersion && isReapplied(previous.fields, applier.fields, merged, shape))
    return merged;

  const present = (value: Json): FieldSet => withParents(fieldsOf(value, shape), shape);
  const applied = withParents(previous.fields, shape);
  const everything = present(merged);

  let surviving = present(remove(merged, shape, applied));
  for (const owned of ownedByVersion([...others, applier], previous.apiVersion)) {
    const unowned = everything.difference(surviving).difference(withParents(owned, shape));
    surviving = unowned.isEmpty ? everything : present(remove(merged, shape, unowned));
  }
  // A value that the applier never applied, such as a default, goes only with a parent that it did apply.
  return remove(merged, shape, everything.difference(surviving).intersection(applied));
}

/** Whether all that was applied is applied again, and none of it is an empty map that others have since filled. */
function isReapplied(before: FieldSet, now: FieldSet, value: Json | undefined, shape: Shape): boolean {
  if (before.isMember && !now.isMember) return false;
  const parts = partsOf(value, shape);
  if (before.children.size === 0) return parts.size === 0;
  for (const [step, beneath] of before.children) {
    const part = parts.get(step);
    if (!part || !isReapplied(beneath, now.child(step), part.value, part.shape)) return false;
  }
  return true;
}

/** The server restores owned fields one API version at a time, starting with that of the previous apply. */
function ownedByVersion(managers: readonly Manager[], first: string | undefined): Iterable<FieldSet> {
  const owned = new Map([[first, FieldSet.empty]]);
  for (const { apiVersion, fields } of managers) owned.set(apiVersion, owned.get(apiVersion)?.union(fields) ?? fields);
  return [...owned.values()].filter((fields) => !fields.isEmpty);
}

/** To pruning, a declared field belongs to whoever owns something in it. */
function withParents(set: FieldSet, shape: Shape, isMember = set.isMember): FieldSet {
  if (set.children.size === 0) return set;
  return FieldSet.node(
    isMember,
    Array.from(set.children, ([step, beneath]) => {
      const name = fieldName(step);
      return [step, withParents(beneath, childShape(shape, name ?? 0), beneath.isMember || isDeclared(shape, name))];
    }),
  );
}

/** A map or list that loses all that it held becomes null, which a custom resource's schema may then refuse. */
function remove(value: Json, shape: Shape, doomed: FieldSet): Json {
  if (doomed.children.size === 0) return value;
  if (isMap(value)) {
    const kept: JsonObject = {};
    for (const [key, field] of Object.entries(value)) {
      const beneath = doomed.child(fieldStep(key));
      if (!beneath.isMember) put(kept, key, remove(field, childShape(shape, key), beneath));
    }
    return Object.keys(kept).length > 0 ? kept : null;
  }
  if (!Array.isArray(value) || shape.kind !== 'list') return value;
  const kept = value.flatMap((item) => {
    const step = itemStep(shape, item);
    const beneath = step ? doomed.child(step) : FieldSet.empty;
    return beneath.isMember ? [] : [remove(item, shape.item, beneath)];
  });
  return kept.length > 0 ? kept : null;
}
