import { dig, listAt } from '../../json';
import type { KubeObject } from '../../object';
import { holdsSecrets } from '../../secrets';
import { Budget } from '../budget';
import type { Cel } from '../libraries';
import type { Validation, Validator, Write } from '../validator';
import type { Bound } from './bindings';
import { failsOnErrors, judge, type Judgement } from './judge';
import { matches, type Request, type Target } from './matching';
import { mayBeMutated } from './mutation';
import type { NamespaceVersions } from './namespaces';
import { allOf } from '../selectors';
import { unknownKeysOf } from './unknown-keys';

/** A bound policy with what it needs. */
export interface Enforced extends Bound {
  /** Just null where it takes none. Undefined where they, the policy or the binding are not known for sure. */
  params: readonly (KubeObject | null)[] | undefined;
}

export interface Admission {
  cel: Cel;
  enforced: readonly Enforced[];
  target: Target;
  namespace: NamespaceVersions;
  /** Undefined where they cannot be read. */
  mutators: readonly KubeObject[] | undefined;
  /** No message may show a value. */
  hidesValues?: boolean;
}

export const unreadPolicies: Validator = () => ({ violations: [], skipped: ['admission policies'] });

/** The cluster's ValidatingAdmissionPolicies. */
export function policyValidator(admission: Admission): Validator {
  return (write) => {
    const { violations, warnings, skipped }: Required<Validation> = { violations: [], warnings: [], skipped: [] };
    const budget = new Budget();
    for (const enforced of admission.enforced) {
      const policy = enforced.policy.metadata.name ?? '';
      const actions = listAt(enforced.binding, 'spec', 'validationActions');
      for (const judgement of judgementsOf(enforced, write, admission, budget)) {
        if (!judgement) {
          skipped.push(`the admission policy ${policy}`);
          continue;
        }
        const { at, message, reason, isMisconfigured } = judgement;
        const cause = { type: 'policy' as const, policy, isInvalid: reason === 'Invalid' };
        if (isMisconfigured || actions.includes('Deny'))
          violations.push({ at, message: `policy ${policy} denies it: ${message}`, cause });
        else if (actions.includes('Warn')) warnings.push(`policy ${policy} objects: ${message}`);
      }
    }
    return { violations, warnings, skipped: [...new Set(skipped)] };
  };
}

function judgementsOf(enforced: Enforced, write: Write, admission: Admission, budget: Budget): Judgement[] {
  const { policy, binding, params } = enforced;
  const { cel, target, namespace, mutators } = admission;
  const request: Request = { object: write.object, live: write.live, target, namespace };
  const criteria = [dig(policy, 'spec', 'matchConstraints'), dig(binding, 'spec', 'matchResources')];
  const applies = allOf(criteria.map((each) => matches(each, request)));
  const isHeard = listAt(binding, 'spec', 'validationActions').some((action) => action !== 'Audit');
  const lacksParams = params?.length === 0 && dig(binding, 'spec', 'paramRef', 'parameterNotFoundAction') === 'Deny';
  if (applies === false || (!isHeard && !lacksParams)) return [];
  if (applies === undefined || !params) return [undefined];
  if (lacksParams)
    return failsOnErrors(enforced)
      ? [{ at: [], message: 'its parameters do not exist', reason: 'Invalid', isMisconfigured: true }]
      : [];
  if (mayBeMutated(mutators ?? [], request)) return [undefined];

  const unknownKeys = unknownKeysOf(write, mutators === undefined);
  return params.flatMap((each) => {
    const hidesValues =
      admission.hidesValues || [write.object, write.live, each].some((one) => one && holdsSecrets(one));
    return judge({ cel, request, unknownKeys, policy, params: each }, hidesValues, budget);
  });
}
