import { listOf } from '../../text/phrases';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';

export function applierAmbiguousRemarks({ plan }: ObjectFacts): Remark[] {
  if (plan.alternatives.length === 0) return [];
  const others = plan.alternatives.map(({ applier, fieldManager }) =>
    fieldManager ? `${applier} as ${fieldManager}` : applier,
  );
  const message = `Checked for ${plan.applier} as ${plan.manager}, but this object's history also fits ${listOf(others)}. Name the applier to be sure.`;
  return [{ message, pointer: [] }];
}
