import { dig, listAt } from '../../json';
import type { KubeObject } from '../../object';
import { matches, type Request } from './matching';

/** Whether one of these MutatingWebhookConfigurations or MutatingAdmissionPolicies may see a request. */
export function mayBeMutated(mutators: readonly KubeObject[], request: Request): boolean {
  return mutators.some((mutator) => {
    const webhooks = listAt(mutator, 'webhooks').filter((webhook) => listAt(webhook, 'rules').length > 0);
    const constraints = dig(mutator, 'spec', 'matchConstraints');
    return [...webhooks, ...(constraints ? [constraints] : [])].some((each) => matches(each, request) !== false);
  });
}
