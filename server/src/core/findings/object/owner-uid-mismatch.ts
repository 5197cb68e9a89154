import { titleOf } from '../../owners/node';
import type { Remark } from '../remark';
import { absentOwnerRemark } from './absent-owner';
import type { ObjectFacts } from './facts';
import { identifiedReferences, useLiveUid } from './references';

export function ownerUidMismatchRemarks(facts: ObjectFacts): Remark[] {
  return identifiedReferences(facts).flatMap((checked) => {
    const { reference, standing } = checked;
    if (standing.state !== 'other-uid') return [];
    return absentOwnerRemark(facts, checked, {
      key: 'uid',
      what: `This uid is stale: ${titleOf(reference)} now has uid ${standing.owner.uid}.`,
      advice: 'Use the live uid, or remove the reference.',
      fixes: [useLiveUid(checked, standing.owner.uid)],
    });
  });
}
