import type { ObjectId } from '../../object';
import { titleOf } from '../../owners/node';
import type { CheckedReference } from '../../owners/standing';
import type { Remark } from '../remark';
import { absentOwnerRemark } from './absent-owner';
import type { ObjectFacts } from './facts';
import { identifiedReferences } from './references';

export function ownerMissingRemarks(facts: ObjectFacts): Remark[] {
  return identifiedReferences(facts).flatMap((checked) => {
    const { standing } = checked;
    if (standing.state === 'other-name') return misnamed(facts, checked, standing.owner);
    return standing.state === 'missing' ? missing(facts, checked) : [];
  });
}

function misnamed(facts: ObjectFacts, checked: CheckedReference, owner: ObjectId): Remark {
  return absentOwnerRemark(facts, checked, {
    key: 'name',
    what: `There is no ${titleOf(checked.reference)}: this uid belongs to ${titleOf(owner)}, and the name must match too.`,
    advice: 'Correct the name, or remove the reference.',
    fixes: [{ title: `Refer to ${titleOf(owner)}`, edits: [{ set: [...checked.pointer, 'name'], value: owner.name }] }],
  });
}

function missing(facts: ObjectFacts, checked: CheckedReference): Remark {
  const { namespace, fromSnapshot } = facts.references ?? {};
  const owner = `${titleOf(checked.reference)}${namespace ? ` in namespace ${namespace}` : ''}`;
  return absentOwnerRemark(facts, checked, {
    key: 'name',
    what: fromSnapshot ? `The snapshot has no ${owner}.` : `There is no ${owner}.`,
    advice: fromSnapshot
      ? 'If the snapshot left that kind out, take one that includes it; otherwise remove the reference.'
      : 'Create the owner first and use its uid, or remove the reference.',
  });
}
