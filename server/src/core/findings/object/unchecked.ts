import { followPointer } from '../../fields/navigate';
import { titleOf } from '../../owners/node';
import { listOf } from '../../text/phrases';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';
import { fieldRemark, titleIn } from './fields';
import { identifiedReferences, placeInReference } from './references';

export function uncheckedRemarks(facts: ObjectFacts): Remark[] {
  return [...doubts(facts), ...unknownFields(facts), ...unreadOwners(facts)];
}

function doubts(facts: ObjectFacts): Remark[] {
  return facts.outcome.doubts.map(({ path, message }) =>
    path ? fieldRemark(facts, path, { message }) : { message, pointer: [] },
  );
}

function unknownFields(facts: ObjectFacts): Remark[] {
  const { manifest, shape, plan, unknown } = facts;
  const paths = unknown?.pointers.map((pointer) => followPointer(manifest, shape, pointer).path) ?? [];
  const [first] = paths;
  if (!unknown || !first || plan.isHook) return [];
  const names = listOf([...new Set(paths.map((path) => titleIn(facts, path)))], 4);
  const message = `What becomes of ${names} is unknown, and not shown as a change. It depends on ${unknown.cause}.`;
  return [fieldRemark(facts, first, { message, basis: 'local' })];
}

function unreadOwners(facts: ObjectFacts): Remark[] {
  return identifiedReferences(facts).flatMap((checked) => {
    const { reference, standing } = checked;
    if (standing.state !== 'unread') return [];
    const message = `The owner ${titleOf(reference)} was not checked. ${standing.why}`;
    return { message, ...placeInReference(checked, 'name') };
  });
}
