import { dig, isMap, listAt, stringAt } from '../json';
import type { KubeObject } from '../object';
import { builtinDefinitions } from './builtin';
import { customSchemaName, SchemaReader } from './schema';
import type { Shape } from './shape';

const cache = new WeakMap<KubeObject, ReadonlyMap<string, Shape>>();

/** The shape that a CustomResourceDefinition gives its kind in one version, such as `v1`. */
export function shapeFromCrd(crd: KubeObject, version: string): Shape | undefined {
  const shapes = cache.get(crd) ?? readVersions(crd);
  cache.set(crd, shapes);
  return shapes.get(version);
}

function readVersions(crd: KubeObject): Map<string, Shape> {
  const reader = new SchemaReader(builtinDefinitions());
  const group = stringAt(crd, 'spec', 'group') ?? '';
  const kind = stringAt(crd, 'spec', 'names', 'kind') ?? '';
  const shapes = new Map<string, Shape>();
  for (const entry of listAt(crd, 'spec', 'versions')) {
    const version = stringAt(entry, 'name');
    if (version === undefined) continue;
    const given = dig(entry, 'schema', 'openAPIV3Schema');
    // A CRD that began in v1beta1 can lack a schema, or keep unknown fields everywhere.
    const keepsAll = !isMap(given) || dig(crd, 'spec', 'preserveUnknownFields') === true;
    const schema = { ...(isMap(given) && given), ...(keepsAll && { 'x-kubernetes-preserve-unknown-fields': true }) };
    const traits = { custom: true, separateStatus: isMap(dig(entry, 'subresources', 'status')) };
    shapes.set(version, reader.readObject(schema, customSchemaName(group, version, kind), traits));
  }
  return shapes;
}
