import { truncate } from '../../text/phrases';
import { toolOf } from '../../tools/registry';
import type { Remark } from '../remark';
import { recreatesClaim } from '../set/data-loss';
import type { ObjectFacts } from './facts';
import { missingNamespace } from './missing-namespace';

export function applierWarningRemarks(facts: ObjectFacts): Remark[] {
  const { caution, basis } = facts.outcome;
  const { namespaceOption } = toolOf(facts.plan.applier);
  return [
    ...(caution && !recreatesClaim(facts) ? [{ message: truncate(caution, 800), pointer: [], basis }] : []),
    ...(namespaceOption ? missingNamespace(facts, namespaceOption) : []),
  ];
}
