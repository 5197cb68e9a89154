import { child, isMap, type Json, type JsonObject, listAt, mapAt, stringAt } from '../json';
import type { ListShape, MapShape, ResourceTraits, ScalarShape, Shape } from './shape';
import { freeShape } from './shape';

export const objectMetaName = 'io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta';
const quantityName = 'io.k8s.apimachinery.pkg.api.resource.Quantity';
const rawExtensionName = 'io.k8s.apimachinery.pkg.runtime.RawExtension';

/** What a whole object has, whatever its schema says. */
const objectProperties: JsonObject = {
  apiVersion: { type: 'string' },
  kind: { type: 'string' },
  metadata: { $ref: objectMetaName },
};

interface Place {
  /** Whether a schema above preserves unknown fields. Merging inherits that; storage does not. */
  open?: boolean;
  /** Whether this is an item of a list that preserves unknown fields, which storage does inherit. */
  preserved?: boolean;
  name?: string;
  resource?: ResourceTraits;
}

/** Turns OpenAPI schemas into shapes. A map's fields are read on first use, so schemas can be huge or recursive. */
export class SchemaReader {
  private readonly fieldsByName = new Map<string, ReadonlyMap<string, Shape>>();

  /** @param definitions What `$ref` points to, by name. */
  constructor(private readonly definitions: JsonObject) {}

  readObject(schema: JsonObject, name: string, resource: ResourceTraits): Shape {
    return this.read(
      { ...schema, type: 'object' },
      { name, resource: resource.custom ? { ...resource, schema } : resource },
    );
  }

  private read(site: JsonObject, place: Place): Shape {
    const target = (stringAt(site, '$ref') ?? stringAt(site, 'allOf', 0, '$ref'))?.split('/').at(-1);
    // A field can add to the definition that it refers to, or overrule it.
    const schema = target ? { ...mapAt(this.definitions, target), ...site } : site;
    if (target) place = { name: target };
    const common = {
      name: place.name,
      default: schema.default ?? undefined,
      patchStrategy: stringAt(schema, 'x-kubernetes-patch-strategy')?.split(','),
      nullable: schema.nullable === true,
    };

    const type = target === quantityName ? 'quantity' : scalarType(schema);
    const allowed = Array.isArray(schema.enum) ? schema.enum : undefined;
    if (type) return { kind: 'scalar', type, format: stringAt(schema, 'format'), enum: allowed, ...common };
    if (schema.type === 'array') return Object.assign(this.readList(schema, place), common);
    if (schema.type === 'object' || isMap(schema.properties)) return Object.assign(this.readMap(schema, place), common);
    return { kind: 'free', ...common };
  }

  private readList(schema: JsonObject, place: Place): ListShape {
    const preserved = place.preserved === true || preservesUnknown(schema);
    const item = once(() => this.read(mapAt(schema, 'items'), { open: place.open === true || preserved, preserved }));
    const patchMergeKey = stringAt(schema, 'x-kubernetes-patch-merge-key');
    return {
      kind: 'list',
      get item() {
        return item();
      },
      ...listMerging(schema, patchMergeKey),
      patchMergeKey,
    };
  }

  private readMap(schema: JsonObject, { name, resource, ...place }: Place): MapShape {
    const preserved = place.preserved === true || preservesUnknown(schema) || name === rawExtensionName;
    const open = place.open === true || preserved;
    const isEmbedded = schema['x-kubernetes-embedded-resource'] === true;
    const declared = mapAt(schema, 'properties');
    const properties = isEmbedded || resource?.custom ? { ...declared, ...objectProperties } : declared;
    const { additionalProperties: additional } = schema;
    const takesAnyKey = additional === undefined ? open || Object.keys(properties).length === 0 : additional === true;

    const fields = once(() => this.readFields(properties, open, name));
    const others = once(() => {
      if (isMap(additional)) return this.read(additional, { open });
      return takesAnyKey ? freeShape : undefined;
    });
    return {
      kind: 'map',
      atomic: schema['x-kubernetes-map-type'] === 'atomic' || name === rawExtensionName,
      get fields() {
        return fields();
      },
      get others() {
        return others();
      },
      dropsOthers: takesAnyKey && additional === undefined && !preserved,
      required: [...new Set([...strings(schema.required), ...(isEmbedded ? ['kind', 'apiVersion'] : [])])],
      resource,
    };
  }

  private readFields(properties: JsonObject, open: boolean, name: string | undefined): ReadonlyMap<string, Shape> {
    const known = name === undefined ? undefined : this.fieldsByName.get(name);
    if (known) return known;
    const fields = new Map(Object.keys(properties).map((key) => [key, this.read(mapAt(properties, key), { open })]));
    if (name !== undefined) this.fieldsByName.set(name, fields);
    return fields;
  }
}

/** The name that the API server gives a custom resource's schema. */
export function customSchemaName(group: string, version: string, kind: string): string {
  return [...group.split('.').reverse(), version, kind].join('.');
}

function scalarType(schema: JsonObject): ScalarShape['type'] | undefined {
  if (schema['x-kubernetes-int-or-string'] === true || schema.format === 'int-or-string') return 'int-or-string';
  const { type } = schema;
  return type === 'string' || type === 'integer' || type === 'number' || type === 'boolean' ? type : undefined;
}

function listMerging(schema: JsonObject, patchMergeKey: string | undefined): Pick<ListShape, 'merge' | 'keys'> {
  const listType = child(schema, 'x-kubernetes-list-type');
  if (listType === 'map') return { merge: 'keyed', keys: strings(schema['x-kubernetes-list-map-keys']) };
  // Before 1.30, most built-in lists declared only how client-side apply merges them.
  const patchMerges = listType === undefined && stringAt(schema, 'x-kubernetes-patch-strategy')?.startsWith('merge');
  if (patchMerges && patchMergeKey) return { merge: 'keyed', keys: [patchMergeKey] };
  return { merge: patchMerges || listType === 'set' ? 'set' : 'atomic', keys: [] };
}

function preservesUnknown(schema: JsonObject): boolean {
  return schema['x-kubernetes-preserve-unknown-fields'] === true;
}

function strings(value: Json | undefined): string[] {
  return listAt(value).filter((item) => typeof item === 'string');
}

function once<T>(compute: () => T): () => T {
  let box: { value: T } | undefined;
  return () => (box ??= { value: compute() }).value;
}
