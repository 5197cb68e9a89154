import { isMap, type Json, type JsonObject, stringAt } from './json';

export type ManagedFieldsEntry = {
  manager?: string;
  operation?: string;
  subresource?: string;
  apiVersion?: string;
  time?: string;
  fieldsType?: string;
  fieldsV1?: JsonObject;
};

export type OwnerReference = {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
};

/** As an API server returns it. In an object read from a file, any of these can hold any type. */
export type Metadata = {
  name?: string;
  generateName?: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: ManagedFieldsEntry[];
};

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
