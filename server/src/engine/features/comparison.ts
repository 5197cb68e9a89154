import type { Comparison } from '../../core/blame/field-report';
import { inferShape } from '../../core/blame/inferred-shape';
import { managersOf } from '../../core/fields/managers';
import type { ObjectResult } from '../results';

/** What to read owners from: the live object, or else the file's own managedFields, if it was pasted from a cluster. */
export async function comparisonOf(result: ObjectResult): Promise<Comparison | undefined> {
  const { manifest } = result;
  const { live, shape } = result.state === 'unchecked' ? { live: undefined, shape: undefined } : result;
  if (live?.object) return { manifest, live: live.object, shape };
  if (managersOf(manifest).length === 0) return undefined;
  const known = shape ?? (await import('../../core/fields/builtin')).builtinShape(manifest.apiVersion, manifest.kind);
  return { manifest, live: manifest, shape: known ?? inferShape(manifest) };
}
