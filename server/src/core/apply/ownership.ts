import { compare, type Comparison } from '../fields/compare';
import { FieldSet } from '../fields/field-set';
import { type Manager, managersOf, type Writer } from '../fields/managers';
import { fieldName, fieldPath } from '../fields/path';
import { childShape, type Shape, traitsOf } from '../fields/shape';
import { type Json, mapAt, omit } from '../json';
import type { KubeObject } from '../object';
import type { Conflict } from './outcome';
import { emptyObject } from './zero-values';

const status = FieldSet.of([fieldPath('status')]);
const serverMetadata = ['name', 'namespace', 'creationTimestamp', 'selfLink', 'uid', 'generation', 'resourceVersion'];
const neverOwned = FieldSet.of([
  ...['apiVersion', 'kind', 'metadata'].map((name) => fieldPath(name)),
  ...[...serverMetadata, 'managedFields'].map((name) => fieldPath('metadata', name)),
]);
const mostUpdaters = 10;
const collapsedSets = new WeakMap<FieldSet, { shape: Shape; fields: FieldSet }>();

/** Drops a status that has its own endpoint: writes to the object itself neither own it nor conflict over it. */
export function writable(fields: FieldSet, shape: Shape): FieldSet {
  return traitsOf(shape).separateStatus ? fields.withoutSubtrees(status) : fields;
}

export function ownable(fields: FieldSet): FieldSet {
  return fields.difference(neverOwned);
}

export function changesBetween(before: Json, after: Json, shape: Shape): Comparison {
  const { added, modified, removed } = compare(before, after, shape);
  return { added: writable(added, shape), modified: writable(modified, shape), removed: writable(removed, shape) };
}

/**
 * An object's managers as the next write reads them. Owning part of what has since become atomic is owning all of it.
 * Of two entries for one writer, which a scale that changes nothing leaves behind, only the last counts.
 */
export function currentManagers(object: KubeObject | undefined, shape: Shape): readonly Manager[] {
  const distinct = new Map(managersOf(object).map((manager) => [identityOf(manager), manager]));
  return [...distinct.values()].map((manager) => {
    const known = collapsedSets.get(manager.fields);
    const fields = known?.shape === shape ? known.fields : collapseAtomic(manager.fields, shape);
    collapsedSets.set(manager.fields, { shape, fields });
    return { ...manager, fields };
  });
}

export function conflictsWith(managers: readonly Manager[], { added, modified }: Comparison): Conflict[] {
  const written = added.union(modified);
  return managers.flatMap(({ fields, time, ...owner }) =>
    fields
      .intersection(written)
      .paths()
      .map((path) => ({ path, owner })),
  );
}

/** Managers lose whatever another writer changes or removes. */
export function dispossess(managers: readonly Manager[], { added, modified, removed }: Comparison): Manager[] {
  const lost = added.union(modified).union(removed);
  return managers.map((manager) => ({ ...manager, fields: manager.fields.difference(lost) }));
}

/** The managers after an Update, which takes what it changes and never conflicts. */
export function recordUpdate(managers: readonly Manager[], writer: Writer, changes: Comparison): Manager[] {
  const remaining = dispossess(managers, changes).filter(({ fields }) => !fields.isEmpty);
  const taken = ownable(changes.added.union(changes.modified));
  return foldOldest(taken.isEmpty ? remaining : credit(remaining, { ...writer, fields: taken }));
}

/** The server's stand-in for whoever wrote an object that has no record of its managers. */
export function beforeFirstApply(live: KubeObject, shape: Shape): Manager[] {
  const writer: Writer = { name: 'before-first-apply', operation: 'Update', apiVersion: live.apiVersion };
  return recordUpdate([], writer, changesBetween(emptyObject(shape), live, shape));
}

export function withoutManagers(object: KubeObject): KubeObject {
  const metadata = mapAt(object, 'metadata');
  return 'managedFields' in metadata ? { ...object, metadata: omit(metadata, 'managedFields') } : object;
}

/** The model has no clock, so an entry that this write touched has no `time`. */
export function withManagers(object: KubeObject, managers: readonly Manager[]): KubeObject {
  const managedFields = managers
    .filter(({ fields }) => !fields.isEmpty)
    .sort((a, b) => Number(a.operation === 'Update') - Number(b.operation === 'Update'))
    .map(({ name, operation, apiVersion, time, subresource, fields }) => ({
      manager: name,
      operation,
      ...(apiVersion !== undefined && { apiVersion }),
      ...(time !== undefined && { time }),
      fieldsType: 'FieldsV1',
      fieldsV1: fields.toFieldsV1(),
      ...(subresource !== undefined && { subresource }),
    }));
  if (managedFields.length === 0) return withoutManagers(object);
  return { ...object, metadata: { ...mapAt(object, 'metadata'), managedFields } };
}

/** An updater has an entry for each API version that it used; an applier has one. */
function identityOf({ name, operation, subresource, apiVersion }: Writer): string {
  return JSON.stringify([name, operation, subresource, operation === 'Update' && apiVersion]);
}

/** Adds fields to an updater's entry, which moves to the end as the newest. */
function credit(managers: readonly Manager[], gain: Manager): Manager[] {
  const entry = managers.find((manager) => identityOf(manager) === identityOf(gain));
  const others = managers.filter((manager) => manager !== entry);
  return [...others, { ...gain, fields: entry?.fields.union(gain.fields) ?? gain.fields }];
}

/** Beyond ten updaters, the oldest of each API version merge into one. managedFields lists the oldest first. */
function foldOldest(managers: Manager[]): Manager[] {
  const updaters = managers.filter(({ operation }) => operation === 'Update');
  const oldest = new Map<string | undefined, Manager>();
  const replaced = new Map<Manager, Manager[]>();
  let excess = updaters.length - mostUpdaters;
  for (const updater of updaters) {
    if (excess <= 0) break;
    const { apiVersion, time } = updater;
    const first = oldest.get(apiVersion);
    if (first) {
      const fields = (replaced.get(first)?.[0] ?? first).fields.union(updater.fields);
      replaced.set(first, [{ name: 'ancient-changes', operation: 'Update', apiVersion, time, fields }]);
      replaced.set(updater, []);
      excess--;
    } else oldest.set(apiVersion, updater);
  }
  return managers.flatMap((manager) => replaced.get(manager) ?? [manager]);
}

function collapseAtomic(set: FieldSet, shape: Shape): FieldSet {
  if (set.children.size === 0 || shape.kind === 'free' || shape.kind === 'scalar') return set;
  if (shape.kind === 'list' ? shape.merge === 'atomic' : shape.atomic) return FieldSet.leaf;
  return FieldSet.node(
    set.isMember,
    Array.from(set.children, ([step, beneath]) => [
      step,
      collapseAtomic(beneath, childShape(shape, fieldName(step) ?? 0)),
    ]),
  );
}
