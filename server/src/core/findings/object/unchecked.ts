import { titleOf } from '../../owners/node';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';
import { fieldRemark } from './fields';
import { identifiedReferences, placeInReference } from './references';

export function uncheckedRemarks(facts: ObjectFacts): Remark[] {
  return [...doubts(facts), ...unreadOwners(facts)];
}

function doubts(facts: ObjectFacts): Remark[] {
  return facts.outcome.doubts.map(({ path, message }) =>
    path ? fieldRemark(facts, path, { message }) : { message, pointer: [] },
  );
}

function unreadOwners(facts: ObjectFacts): Remark[] {
  return identifiedReferences(facts).flatMap((checked) => {
    const { reference, standing } = checked;
    if (standing.state !== 'unread') return [];
    const message = `The owner ${titleOf(reference)} was not checked. ${standing.why}`;
    return { message, ...placeInReference(checked, 'name') };
  });
}
