import { agreeing, namesOf, valueLabel, writersLabel } from '../../text/wording';
import type { Remark } from '../remark';
import { isRivalsValue } from '../set/rivals';
import { aftermath, peaceFixes } from './contention';
import { effectsOf } from './effects';
import type { ObjectFacts } from './facts';
import { fieldRemark, mayShowValues, othersWithin, placeOf, titleIn } from './fields';

export function overwriteRemarks(facts: ObjectFacts): Remark[] {
  return effectsOf(facts).flatMap(({ type, path, before, after }) => {
    const owners = type === 'set' ? othersWithin(facts, facts.live, path) : [];
    if (owners.length === 0 || isRivalsValue(facts, path, owners)) return [];
    const change = mayShowValues(facts) ? ` from ${valueLabel(before)} to ${valueLabel(after)}` : '';
    const ownership = `${writersLabel(owners)} ${agreeing(owners, 'owns', 'own')} it`;
    const why =
      placeOf(facts, path).pointer[0] === 'stringData'
        ? `${ownership}, but stringData replaces data without a conflict.`
        : `${ownership}, but ${howItWins(facts)}. ${aftermath(owners)}`;
    return fieldRemark(facts, path, {
      message: `${titleIn(facts, path)} will change${change}. ${why}`,
      managers: namesOf(owners),
      live: before,
      after,
      fixes: peaceFixes(facts, path, owners),
    });
  });
}

function howItWins({ plan }: ObjectFacts): string {
  if (plan.reconciles) return `${plan.tool} undoes that edit at its next reconcile`;
  if (plan.mechanism === 'replace') return `${plan.tool} replaces the whole object`;
  if (plan.mechanism === 'client-side') return 'a client-side apply never asks';
  return plan.force ? 'this apply is forced' : `${plan.tool} takes it over`;
}
