import { FieldSet } from '../fields/field-set';
import { managersOf } from '../fields/managers';
import { fieldName, itemKeys } from '../fields/path';
import { freeShape, type Shape } from '../fields/shape';
import type { KubeObject } from '../object';

/** Where no schema is at hand, managedFields still show which lists are keyed, and by what. Enough to blame, not to merge. */
export function inferShape(object: KubeObject): Shape {
  return shapeOf(merged(managersOf(object).map(({ fields }) => fields)));
}

function shapeOf(set: FieldSet): Shape {
  const steps = [...set.children.keys()];
  if (steps.length === 0) return set.isMember ? { kind: 'scalar', type: 'string' } : freeShape;
  if (steps.some((step) => step.startsWith('v:'))) return { kind: 'list', merge: 'set', keys: [], item: freeShape };

  const keys = [...new Set(steps.flatMap((step) => Object.keys(itemKeys(step) ?? {})))];
  if (keys.length > 0) return { kind: 'list', merge: 'keyed', keys, item: shapeOf(merged([...set.children.values()])) };

  const fields = new Map([...set.children].map(([step, beneath]) => [fieldName(step) ?? step, shapeOf(beneath)]));
  return { kind: 'map', atomic: false, fields, others: freeShape, required: [] };
}

function merged(sets: FieldSet[]): FieldSet {
  return FieldSet.node(
    false,
    sets.flatMap((set) => [...set.children]),
  );
}
