// The server eases the move from client-side apply for the one manager named `kubectl`.
import { compare } from '../fields/compare';
import { FieldSet } from '../fields/field-set';
import { fieldsOf } from '../fields/fields-of';
import { canonicalJson } from '../fields/path';
import type { Shape } from '../fields/shape';
import { dig, isMap, type Json, mapAt, mapValues, omit, stringAt } from '../json';
import { annotationOf, isKubeObject, type KubeObject, lastAppliedAnnotation } from '../object';
import { findFaults } from './malformed';
import { withMetadata } from './rewrites';

const mostAnnotationBytes = 256 * 1024;

/** The fields that it takes without a conflict: those still as the last client-side apply left them. */
export function exemptFromConflicts(live: KubeObject, shape: Shape): FieldSet {
  const last = parse(annotationOf(live, lastAppliedAnnotation));
  if (!isKubeObject(last) || last.apiVersion !== live.apiVersion) return FieldSet.empty;
  if ([last, live].some((object) => findFaults(object, shape, live, 'Apply').unreadable.length > 0))
    return FieldSet.empty;
  const { modified, added, removed } = compare(last, live, shape);
  return fieldsOf(last, shape).difference(modified).difference(added).difference(removed);
}

/** An object that has the last-applied annotation gets it rewritten, so that client-side apply still works. */
export function withLastApplied(result: KubeObject, sent: KubeObject): KubeObject {
  if (!annotationOf(result, lastAppliedAnnotation)) return result;
  const annotations = dig(sent, 'metadata', 'annotations');
  const metadata = omit(mapAt(sent, 'metadata'), 'annotations');
  if (isMap(annotations))
    metadata.annotations = mapValues(omit(annotations, lastAppliedAnnotation), (text) => text ?? '');

  const updated = withMetadata(result, 'annotations', lastAppliedAnnotation, `${goJson({ ...sent, metadata })}\n`);
  const all = mapAt(updated, 'metadata', 'annotations');
  const bytes = Object.keys(all).reduce((sum, key) => sum + Buffer.byteLength(key + (stringAt(all, key) ?? '')), 0);
  if (bytes <= mostAnnotationBytes) return updated;
  return {
    ...result,
    metadata: { ...mapAt(result, 'metadata'), annotations: omit(all, lastAppliedAnnotation) },
  } as KubeObject;
}

function goJson(value: Json): string {
  return canonicalJson(value).replace(
    /[<>&\u2028\u2029]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function parse(text: string | undefined): Json | undefined {
  try {
    return text ? (JSON.parse(text) as Json) : undefined;
  } catch {
    return undefined;
  }
}
