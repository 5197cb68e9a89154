import { withoutUnknown } from '../../../server/src/core/apply/decode-custom';
import { applyServerSide } from '../../../server/src/core/apply/server-side';
import { equal } from '../../../server/src/core/json';
import * as cel from '../../../server/src/core/validate/cel';
import { customValidator } from '../../../server/src/core/validate/custom';
import * as patterns from '../../../server/src/core/validate/patterns';

/** With every library loaded, for the version that the differential tests run on. */
export const validateCustom = customValidator({ cel, patterns, minor: 34 });

/** The server validates an apply before it drops stray nulls and unknown keys. Validators get the object without them. */
export const losesParts = (sent, shape) => !equal(withoutUnknown(sent, shape).spec, sent.spec);

export function crdOf(kind: string, spec, root = {}) {
  const [group, plural] = [`${kind.toLowerCase()}.example.com`, `${kind.toLowerCase()}s`];
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec }, ...root } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      ...{ group, scope: 'Namespaced', names: { kind, plural } },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
}

export function instanceOf({ spec: { group, names } }, spec, name = 'one') {
  return { apiVersion: `${group}/v1`, kind: names.kind, metadata: { name, namespace: 'default' }, spec };
}

export const dryRun = { manager: 'test', force: true, dryRun: true };

/** What a validator is given for a forced apply. */
export function writeOf(sent, live, shape) {
  const { result, rejections } = applyServerSide({ sent, live, shape, manager: 'test', force: true });
  if (!result) throw new Error(`The merge refuses it: ${JSON.stringify(rejections)}`);
  return { object: result, live, shape };
}

export function policyOf(name: string, spec, binding = {}) {
  const common = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name } };
  return [
    { ...common, kind: 'ValidatingAdmissionPolicy', spec },
    {
      ...common,
      kind: 'ValidatingAdmissionPolicyBinding',
      spec: { policyName: name, validationActions: ['Deny'], ...binding },
    },
  ];
}

export const rule = (group: string, resource: string, more = {}) => ({
  ...{ apiGroups: [group], apiVersions: ['*'], operations: ['CREATE', 'UPDATE'], resources: [resource] },
  ...more,
});
