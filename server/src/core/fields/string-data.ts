import { child, isMap, mapAt, omit } from '../json';
import type { KubeObject } from '../object';
import { isSecret } from '../secrets';
import { FieldSet } from './field-set';
import { type Manager, managersOf } from './managers';
import type { Path } from './path';

// A Secret's stringData is owned under its own name but stored in data. We speak of both as data.

export function storedPath(object: KubeObject, path: Path): Path {
  return isSecret(object) && path[0] === 'f:stringData' ? ['f:data', ...path.slice(1)] : path;
}

export function storedFields(object: KubeObject, fields: FieldSet): FieldSet {
  if (!isSecret(object)) return fields;
  return FieldSet.node(
    false,
    [...fields.children].map(([step, set]) => [step === 'f:stringData' ? 'f:data' : step, set]),
  );
}

export function storedForm(object: KubeObject): KubeObject {
  const stringData = child(object, 'stringData');
  if (!isSecret(object) || !isMap(stringData)) return object;
  const encoded = Object.entries(stringData).map(
    ([key, value]) => [key, typeof value === 'string' ? Buffer.from(value).toString('base64') : value] as const,
  );
  return {
    ...omit(object, 'stringData'),
    data: { ...mapAt(object, 'data'), ...Object.fromEntries(encoded) },
  } as unknown as KubeObject;
}

const cache = new WeakMap<KubeObject, readonly Manager[]>();

/** The object's managers, with their fields under the stored names. */
export function storedManagers(object: KubeObject | undefined): readonly Manager[] {
  if (!object || !isSecret(object)) return managersOf(object);
  const managers =
    cache.get(object) ??
    managersOf(object).map((manager) => ({ ...manager, fields: storedFields(object, manager.fields) }));
  cache.set(object, managers);
  return managers;
}
