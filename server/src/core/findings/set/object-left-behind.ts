import { setTitle } from '../../sets/identity';
import type { Remark } from '../remark';
import type { RemovalFacts } from './facts';
import { liveLabel, stillNamedClause } from './labels';

export function objectLeftBehindRemark(facts: RemovalFacts): Remark | undefined {
  const { live, set, pruning } = facts;
  if (pruning.action !== 'leave') return undefined;
  const stillNamed = stillNamedClause(facts);
  const advice = stillNamed
    ? `${stillNamed} it, so put it back unless something else manages it.`
    : 'Delete it by hand if it is no longer needed.';
  return {
    message: `${liveLabel(live)} has left ${pruning.setName ?? setTitle(set)} but will stay in the cluster, because ${pruning.reason}. ${advice}`,
    pointer: [],
  };
}
