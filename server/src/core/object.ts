import type { V1ManagedFieldsEntry } from '@kubernetes/client-node/dist/gen/models/V1ManagedFieldsEntry.js';
import type { V1ObjectMeta } from '@kubernetes/client-node/dist/gen/models/V1ObjectMeta.js';
import type { V1OwnerReference } from '@kubernetes/client-node/dist/gen/models/V1OwnerReference.js';
import { isMap, type Json, type JsonObject, stringAt } from './json';
import type { Wire } from './wire';

export type ManagedFieldsEntry = Wire<Omit<V1ManagedFieldsEntry, 'fieldsV1'>> & { fieldsV1?: JsonObject };

export type OwnerReference = Wire<V1OwnerReference>;

/** As an API server returns it. In an object read from a file, any of these can hold any type. */
export type Metadata = Wire<Omit<V1ObjectMeta, 'managedFields'>> & { managedFields?: ManagedFieldsEntry[] };

/** Never changed in place: caches rely on an object's identity standing for its content. */
export type KubeObject = JsonObject & { apiVersion: string; kind: string; metadata: Metadata };

export interface ObjectId {
  apiVersion: string;
  kind: string;
  namespace?: string;
  name: string;
}

export const lastAppliedAnnotation = 'kubectl.kubernetes.io/last-applied-configuration';

export function isKubeObject(value: Json | undefined): value is KubeObject {
  return (
    isMap(value) && typeof value.apiVersion === 'string' && typeof value.kind === 'string' && isMap(value.metadata)
  );
}

export function idOf(object: KubeObject): ObjectId {
  const namespace = stringAt(object, 'metadata', 'namespace');
  const name = stringAt(object, 'metadata', 'name') ?? '';
  return { apiVersion: object.apiVersion, kind: object.kind, ...(namespace ? { namespace } : {}), name };
}

/** The empty string for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** `Deployment.apps`, or `Secret` in the core group: a kind whatever its version. */
export function groupKindOf({ apiVersion, kind }: Pick<ObjectId, 'apiVersion' | 'kind'>): string {
  const group = groupOf(apiVersion);
  return group ? `${kind}.${group}` : kind;
}

export function labelOf(object: KubeObject | undefined, key: string): string | undefined {
  return stringAt(object, 'metadata', 'labels', key);
}

export function annotationOf(object: KubeObject | undefined, key: string): string | undefined {
  return stringAt(object, 'metadata', 'annotations', key);
}
