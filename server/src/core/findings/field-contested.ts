import { contestedFields, type History } from '../blame/history';
import { sameWriter } from '../fields/managers';
import { fieldLabel, namesOf, writersLabel } from '../text/wording';
import { peaceFixes } from './contention';
import type { Finding } from './finding';
import { fieldFinding, othersWithin, placeOf, type Situation } from './situation';

export function contestedFindings(situation: Situation, history: History): Finding[] {
  const { live, plan } = situation;
  return contestedFields(history).flatMap(({ path, rivals, takeovers }) => {
    const others = rivals.filter(
      (rival) => !plan.own.some((own) => sameWriter(own, rival)) && rival.name !== plan.manager,
    );
    const isOurs = placeOf(situation, path).complete;
    // With the applier out of it, one rival is no contest.
    if (!isOurs && others.length < 2) return [];
    const wayOut = isOurs
      ? 'Give it one owner: leave it out of this file, or stop the other from setting it.'
      : 'Give it one owner: all but one of them must stop setting it.';
    const holders = othersWithin(situation, live, path);
    return fieldFinding(situation, 'field-contested', path, {
      message: `${writersLabel(rivals)} keep taking ${fieldLabel(path)} from each other: ${takeovers} times lately. ${wayOut}`,
      managers: namesOf(others),
      basis: 'local',
      fixes: holders.length > 0 ? peaceFixes(situation, path, holders) : [],
    });
  });
}
