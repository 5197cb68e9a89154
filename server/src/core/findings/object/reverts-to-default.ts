import { changesBetween } from '../../fields/changes';
import { followPath } from '../../fields/navigate';
import { isAtomic } from '../../fields/shape';
import { listOf } from '../../text/phrases';
import { fieldLabel, valueLabel } from '../../text/wording';
import type { Remark } from '../remark';
import { droppedFields, droppedRemark } from './dropped';
import type { Effect } from './effects';
import type { ObjectFacts } from './facts';
import { mayShowValues, titleIn } from './fields';

export function revertsToDefaultRemarks(facts: ObjectFacts): Remark[] {
  return droppedFields(facts, 'defaulted').map((effect) =>
    droppedRemark(facts, effect, whatHappens(facts, effect), 'takes the API default'),
  );
}

function whatHappens(facts: ObjectFacts, { path, before, after }: Effect): string {
  const label = titleIn(facts, path);
  if (!mayShowValues(facts)) return `${label} will be reset.`;
  const { shape } = followPath(facts.live ?? null, facts.shape, path);
  if (isAtomic(shape, before)) {
    const verb = typeof before === 'number' && typeof after === 'number' && after < before ? 'drop' : 'change';
    return `${label} will ${verb} from ${valueLabel(before)} to ${valueLabel(after)}.`;
  }
  const parts = changesBetween(before, after, shape)
    .filter((change) => change.before !== undefined)
    .map((change) => `${fieldLabel(change.path)} from ${valueLabel(change.before)} to ${valueLabel(change.after)}`);
  return `${label} will go back to its defaults: ${listOf(parts, 3)}.`;
}
