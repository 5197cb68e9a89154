import { titleOf } from '../../owners/node';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';
import { identifiedReferences, placeInReference, removeReference } from './references';

/** References that the garbage collector cannot follow. */
export function ownerScopeRemarks(facts: ObjectFacts): Remark[] {
  return identifiedReferences(facts).flatMap((checked) => {
    const { reference, standing } = checked;
    if (standing.state !== 'wrong-scope' && standing.state !== 'unserved') return [];
    const message =
      standing.state === 'wrong-scope'
        ? `A namespaced ${reference.kind} cannot own a cluster-scoped object. The apply will succeed, but this object will never be garbage collected. Use a cluster-scoped owner, or remove the reference.`
        : `The cluster does not serve ${reference.kind} in ${reference.apiVersion}. The apply will succeed, but this object will not be garbage collected until it does, and is then deleted if ${titleOf(reference)} is not there. Correct the apiVersion and kind.`;
    return { message, ...placeInReference(checked, 'kind'), fixes: [removeReference(checked)] };
  });
}
