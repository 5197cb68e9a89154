import type { Json, JsonObject } from '../json';

/** What merging needs to know about a value: a schema, less descriptions and validation. */
export type Shape = ScalarShape | ListShape | MapShape | FreeShape;

interface Common {
  /** The OpenAPI definition's name, such as `io.k8s.api.core.v1.Container`. */
  readonly name?: string;
  readonly default?: Json;
  /** For client-side apply: any of `merge`, `retainKeys` and `replace`. */
  readonly patchStrategy?: readonly string[];
  /** In a custom resource: null is a value here, rather than an absence. */
  readonly nullable?: boolean;
}

export interface ScalarShape extends Common {
  readonly kind: 'scalar';
  readonly type: 'string' | 'integer' | 'number' | 'boolean' | 'int-or-string' | 'quantity';
  /** OpenAPI's refinement of the type, such as `byte` or `int32`. */
  readonly format?: string;
  /** The only values allowed, where the schema lists them. */
  readonly enum?: readonly Json[];
}

export interface ListShape extends Common {
  readonly kind: 'list';
  readonly item: Shape;
  readonly merge: 'atomic' | 'set' | 'keyed';
  /** The fields that identify an item of a keyed list. */
  readonly keys: readonly string[];
  /** Client-side apply's key, which can differ from `keys`. */
  readonly patchMergeKey?: string;
}

export interface MapShape extends Common {
  readonly kind: 'map';
  readonly atomic: boolean;
  /** The declared fields. */
  readonly fields: ReadonlyMap<string, Shape>;
  /** The shape of every other key, where other keys are allowed. */
  readonly others?: Shape;
  /** In a custom resource: other keys can be applied and owned, but are never stored. */
  readonly dropsOthers?: boolean;
  readonly required: readonly string[];
  /** On the shape of a whole object: how the server treats its kind. */
  readonly resource?: ResourceTraits;
}

export interface ResourceTraits {
  /** Defined by a CRD, so its schema holds all of its defaults. */
  readonly custom: boolean;
  /** Status has its own endpoint, and other writes leave it alone. */
  readonly separateStatus: boolean;
  /** A custom kind's whole schema, for validation. */
  readonly schema?: JsonObject;
}

/** No schema: maps merge key by key, and lists are atomic. */
export interface FreeShape extends Common {
  readonly kind: 'free';
}

export const freeShape: FreeShape = { kind: 'free' };

export function traitsOf(shape: Shape): ResourceTraits {
  return (shape.kind === 'map' ? shape.resource : undefined) ?? { custom: true, separateStatus: false };
}

/** The shape of a map's field or a list's item; free where the schema has none. */
export function childShape(shape: Shape, key: string | number): Shape {
  if (shape.kind === 'list') return shape.item;
  if (shape.kind === 'map') return shape.fields.get(String(key)) ?? shape.others ?? freeShape;
  return freeShape;
}

/** Whether the schema names this field, as opposed to a list item or a key that the user chose. */
export function isDeclared(shape: Shape, key: string | number | undefined): boolean {
  return shape.kind === 'map' && typeof key === 'string' && shape.fields.has(key);
}

/** Whether a value is owned whole rather than part by part. */
export function isAtomic(shape: Shape, value: Json | undefined): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (Array.isArray(value)) return shape.kind !== 'list' || shape.merge === 'atomic';
  return shape.kind === 'map' ? shape.atomic : shape.kind !== 'free';
}
