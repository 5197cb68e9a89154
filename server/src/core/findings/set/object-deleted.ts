import type { Remark } from '../remark';
import { deletionRemark } from './deletion';
import type { RemovalFacts } from './facts';

export function objectDeletedRemark(facts: RemovalFacts): Remark | undefined {
  const { pruning } = facts;
  return pruning.action === 'delete' ? deletionRemark(facts, pruning) : undefined;
}
