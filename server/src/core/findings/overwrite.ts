import { agreeing, fieldLabel, namesOf, valueLabel, writersLabel } from '../text/wording';
import { aftermath, peaceFixes } from './contention';
import type { Effect } from './effects';
import type { Finding } from './finding';
import { fieldFinding, mayShowValues, othersWithin, placeOf, type Situation } from './situation';

export function overwriteFindings(situation: Situation, effects: readonly Effect[]): Finding[] {
  return effects.flatMap(({ type, path, before, after }) => {
    const owners = type === 'set' ? othersWithin(situation, situation.live, path) : [];
    if (owners.length === 0) return [];
    const change = mayShowValues(situation) ? ` from ${valueLabel(before)} to ${valueLabel(after)}` : '';
    const ownership = `${writersLabel(owners)} ${agreeing(owners, 'owns', 'own')} it`;
    const why =
      placeOf(situation, path).pointer[0] === 'stringData'
        ? `${ownership}, but stringData replaces data without a conflict.`
        : `${ownership}, but ${howItWins(situation)}. ${aftermath(owners)}`;
    return fieldFinding(situation, 'overwrite', path, {
      message: `${fieldLabel(path)} will change${change}. ${why}`,
      managers: namesOf(owners),
      live: before,
      after,
      fixes: peaceFixes(situation, path, owners),
    });
  });
}

function howItWins({ plan }: Situation): string {
  if (plan.reconciles) return `${plan.tool} undoes that edit at its next reconcile`;
  if (plan.mechanism === 'replace') return `${plan.tool} replaces the whole object`;
  if (plan.mechanism === 'client-side') return 'a client-side apply never asks';
  return plan.force ? 'this apply is forced' : `${plan.tool} takes it over`;
}
