import { Failure } from '../../core/failure';
import { followPath } from '../../core/fields/navigate';
import { storedForm } from '../../core/fields/string-data';
import type { Finding } from '../../core/findings/registry';
import { idOf, type KubeObject } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { declares } from '../../core/sets/identity';
import { loadSet } from '../load-set';
import type { ObjectResult } from '../results';
import type { Scope } from '../scope';
import type { Services } from '../services';
import { pastOf } from './past';

/** A field that the change itself takes out, and that nobody else owns, is deleted on purpose. That is worth no warning. */
export async function withIntendedRemovals(
  objects: ObjectResult[],
  scope: Scope,
  ref: string,
  services: Services,
  inputs: Inputs,
): Promise<ObjectResult[]> {
  const past = await pastOf(scope.set.path, ref, services, inputs);
  if (past instanceof Failure) return objects;
  const { set, ruledBy, context, release, declaredBy, isNamed } = scope;
  const { rendered } = await loadSet({ set, ruledBy, context, release, declaredBy, isNamed }, past.services, inputs);

  return objects.map((result) => {
    if (result.state === 'unchecked' || !result.findings.some(isUnsharedDeletion)) return result;
    const former = rendered.objects.find(({ object }) => declares(idOf(object), idOf(result.manifest)))?.object;
    const has = (object: KubeObject, { path = [] }: Finding): boolean =>
      followPath(storedForm(object), result.shape, path).complete;
    const findings = result.findings.map((finding): Finding =>
      former && isUnsharedDeletion(finding) && has(former, finding) && !has(result.manifest, finding)
        ? { ...finding, severity: 'information', message: asIntended(finding.message) }
        : finding,
    );
    return { ...result, findings };
  });
}

/** The usual explanation of why the field goes is of no use to one who has just removed it. */
function asIntended(message: string): string {
  return message.replace(/(?<= will be deleted\.) .*/s, ' This change removes it, and no other manager owns it.');
}

function isUnsharedDeletion({ code, managers }: Finding): boolean {
  return code === 'field-deleted' && managers.length === 0;
}
