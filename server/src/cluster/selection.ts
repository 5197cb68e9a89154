import { mapAt, omit } from '../core/json';
import { annotationOf, type KubeObject, labelOf, lastAppliedAnnotation } from '../core/object';
import type { Selection } from './cluster';

export function hasLabels(object: KubeObject, { labels = {} }: Selection): boolean {
  return Object.entries(labels).every(([key, value]) => labelOf(object, key) === value);
}

/** As much of an object as the selection asks for. */
export function trimmed(object: KubeObject, { resource, metadataOnly }: Selection): KubeObject {
  if (!metadataOnly) return object;
  const { apiVersion, kind } = resource;
  if (annotationOf(object, lastAppliedAnnotation) === undefined) return { apiVersion, kind, metadata: object.metadata };
  const annotations = omit(mapAt(object.metadata, 'annotations'), lastAppliedAnnotation) as Record<string, string>;
  return { apiVersion, kind, metadata: { ...object.metadata, annotations } };
}
