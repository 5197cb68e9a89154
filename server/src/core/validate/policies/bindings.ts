import { decode } from '../../apply/settle';
import { builtinShape } from '../../fields/builtin';
import { child, dig, equal, type Json, mapAt, omit, stringAt } from '../../json';
import type { KubeObject } from '../../object';
import { mayConcern, type Target } from './matching';
import { labelsOf, selects } from '../selectors';

const admissionGroup = 'admissionregistration.k8s.io';

/** A ValidatingAdmissionPolicy and one of its bindings. */
export interface Bound {
  policy: KubeObject;
  binding: KubeObject;
}

/** Those that may deny or warn of a write of a kind. */
export function boundTo(target: Target, policies: readonly KubeObject[], bindings: readonly KubeObject[]): Bound[] {
  // So that a bad policy can always be mended, none applies to policies.
  if (target.apiVersion.startsWith(`${admissionGroup}/`) && target.plural?.includes('admissionpolic')) return [];
  const byName = new Map(policies.map((policy) => [policy.metadata.name, policy]));
  return bindings.flatMap((binding) => {
    const policy = byName.get(stringAt(binding, 'spec', 'policyName'));
    const isRelevant =
      policy &&
      mayConcern(dig(policy, 'spec', 'matchConstraints'), target) &&
      mayConcern(dig(binding, 'spec', 'matchResources'), target);
    return isRelevant ? [{ policy, binding }] : [];
  });
}

/** Where a binding's parameters are to be found. */
export interface ParameterSource {
  apiVersion: string;
  kind: string;
  namespace?: string;
  name?: string;
  selector?: Json;
}

export function parameterSourceOf({ policy, binding }: Bound): ParameterSource | undefined {
  const [type, reference] = [dig(policy, 'spec', 'paramKind'), dig(binding, 'spec', 'paramRef')];
  if (!type || !reference) return undefined;
  return {
    apiVersion: stringAt(type, 'apiVersion') ?? '',
    kind: stringAt(type, 'kind') ?? '',
    namespace: stringAt(reference, 'namespace'),
    name: stringAt(reference, 'name'),
    selector: child(reference, 'selector'),
  };
}

export function isParameter(object: KubeObject, { name, selector }: ParameterSource): boolean {
  return name ? object.metadata.name === name : selects(selector, labelsOf(object)) === true;
}

/** Whether applying a declared policy, binding or parameter would leave the live one as it is, apart from metadata. */
export function isInForce(declared: KubeObject, live: KubeObject | undefined): boolean {
  const shape = builtinShape(declared.apiVersion, declared.kind);
  const content = (object: KubeObject | undefined): Json => omit(mapAt(object), 'metadata', 'status');
  return equal(content(shape ? decode(declared, shape, live) : declared), content(live));
}
