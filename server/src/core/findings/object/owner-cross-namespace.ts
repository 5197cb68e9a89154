import { titleOf } from '../../owners/node';
import type { Remark } from '../remark';
import { absentOwnerRemark } from './absent-owner';
import type { ObjectFacts } from './facts';
import { identifiedReferences } from './references';

export function ownerCrossNamespaceRemarks(facts: ObjectFacts): Remark[] {
  return identifiedReferences(facts).flatMap((checked) => {
    const { reference, standing } = checked;
    if (standing.state !== 'other-namespace') return [];
    return absentOwnerRemark(facts, checked, {
      key: 'name',
      what: `${titleOf(reference)} is in namespace ${standing.owner.namespace ?? ''}, and an owner in another namespace counts as missing.`,
      advice: 'Put both in one namespace, or remove the reference.',
    });
  });
}
