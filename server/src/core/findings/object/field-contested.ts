import { contestedFields } from '../../blame/history';
import { sameWriter } from '../../fields/managers';
import { namesOf, writersLabel } from '../../text/wording';
import type { Remark } from '../remark';
import { peaceFixes } from './contention';
import type { ObjectFacts } from './facts';
import { fieldRemark, othersWithin, placeOf, titleIn } from './fields';

export function fieldContestedRemarks(facts: ObjectFacts): Remark[] {
  const { live, plan, history } = facts;
  return contestedFields(history).flatMap(({ path, rivals, takeovers }) => {
    const others = rivals.filter(
      (rival) => !plan.own.some((own) => sameWriter(own, rival)) && rival.name !== plan.manager,
    );
    const isOurs = placeOf(facts, path).complete;
    // With the applier out of it, one rival is no contest.
    if (!isOurs && others.length < 2) return [];
    const wayOut = isOurs
      ? 'Give it one owner: leave it out of this file, or stop the other from setting it.'
      : 'Give it one owner: all but one of them must stop setting it.';
    const holders = othersWithin(facts, live, path);
    return fieldRemark(facts, path, {
      message: `${writersLabel(rivals)} keep taking ${titleIn(facts, path)} from each other: ${takeovers} times lately. ${wayOut}`,
      managers: namesOf(others),
      basis: 'local',
      fixes: holders.length > 0 ? peaceFixes(facts, path, holders) : [],
    });
  });
}
