import { withManagers } from '../apply/ownership';
import { FieldSet } from '../fields/field-set';
import { type Manager, managersOf } from '../fields/managers';
import { fieldPath } from '../fields/path';
import { type KubeObject, lastAppliedAnnotation } from '../object';

export const lastAppliedPath = fieldPath('metadata', 'annotations', lastAppliedAnnotation);

/** The entries that a tool can have written. Those of a subresource come from a scale or a controller. */
export function mainEntries(object: KubeObject | undefined): Manager[] {
  return managersOf(object).filter(({ subresource }) => subresource === undefined);
}

/** A controller's entry for a kind without a status subresource. An Argo CD Application's `operation` is of a piece. */
export function isHousekeeping({ fields }: Manager): boolean {
  const paths = fields.leaves();
  return (
    paths.length > 0 &&
    paths.every(
      ([top, next]) => top === 'f:status' || top === 'f:operation' || (top === 'f:metadata' && next === 'f:finalizers'),
    )
  );
}

export function entriesNamed(
  object: KubeObject | undefined,
  name: string,
  operation?: Manager['operation'],
): Manager[] {
  return mainEntries(object).filter((entry) => entry.name === name && (!operation || entry.operation === operation));
}

/** The Update entries of whoever wrote the last-applied annotation, under any name. */
export function clientSideEntries(object: KubeObject | undefined): Manager[] {
  const updates = mainEntries(object).filter(({ operation }) => operation === 'Update');
  const names = new Set(updates.filter(({ fields }) => fields.has(lastAppliedPath)).map(({ name }) => name));
  return updates.filter(({ name }) => names.has(name));
}

export function fieldsOfAll(entries: readonly Manager[]): FieldSet {
  return entries.reduce((all, { fields }) => all.union(fields), FieldSet.empty);
}

export function distinct(...groups: (readonly Manager[])[]): Manager[] {
  return [...new Set(groups.flat())];
}

/** Rewrites managedFields so that the manager's Apply entry holds the fields of the `adopted` entries, which go. */
export function adopt(object: KubeObject, adopted: readonly Manager[], manager: string): KubeObject {
  const joined = distinct(entriesNamed(object, manager, 'Apply'), adopted);
  const [first] = joined;
  if (!first) return object;
  const heir: Manager = { ...first, name: manager, operation: 'Apply', fields: fieldsOfAll(joined) };
  return withManagers(object, [heir, ...managersOf(object).filter((entry) => !joined.includes(entry))]);
}
