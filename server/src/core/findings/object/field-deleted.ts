import { valueLabel } from '../../text/wording';
import type { Remark } from '../remark';
import { droppedFields, droppedRemark } from './dropped';
import type { ObjectFacts } from './facts';
import { liveTitleIn, mayShowValues } from './fields';

export function fieldDeletedRemarks(facts: ObjectFacts): Remark[] {
  return droppedFields(facts, 'deleted').map((effect) => {
    const { path, before } = effect;
    const value = mayShowValues(facts) && typeof before !== 'object' ? `, now ${valueLabel(before)},` : '';
    return droppedRemark(facts, effect, `${liveTitleIn(facts, path)}${value} will be deleted.`, 'is removed');
  });
}
