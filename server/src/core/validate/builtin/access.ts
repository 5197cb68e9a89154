import { dig, listAt, stringAt } from '../../json';
import { among, dnsSubdomain, range } from './formats';
import {
  all,
  breach,
  fields,
  forbidden,
  must,
  onCreate,
  required,
  type Rule,
  type RuleTable,
  unique,
  when,
} from './rule';

const rbacGroup = 'rbac.authorization.k8s.io';
const namesResources = 'in a rule without nonResourceURLs';
const webhook = [fields({ timeoutSeconds: range(1, 30), sideEffects: onCreate(among('None', 'NoneOnDryRun')) })];
const webhooks = [onCreate(unique('the name of another webhook', 'webhooks.*.name'))];

const isNamedForPlural: Rule = (crd) => {
  const expected = `${stringAt(crd, 'spec', 'names', 'plural') ?? ''}.${stringAt(crd, 'spec', 'group') ?? ''}`;
  return stringAt(crd, 'metadata', 'name') === expected
    ? []
    : [breach(['metadata', 'name'], 'must be the plural, a dot and the group')];
};

const keepsStoredVersions: Rule = (crd, { live }) => {
  const names = listAt(crd, 'spec', 'versions').map((version) => dig(version, 'name'));
  const advice = 'Migrate them, and remove it from status.storedVersions, first';
  return listAt(live, 'status', 'storedVersions')
    .filter((version) => !names.includes(version))
    .map((version) =>
      breach(['spec', 'versions'], `must keep ${stringAt(version) ?? ''}, in which objects are stored. ${advice}`),
    );
};

/** Roles, classes and the kinds that extend the API. */
export const accessRules: RuleTable = {
  'rbac.v1.PolicyRule': [
    when(
      ({ nonResourceURLs }) => !nonResourceURLs,
      all(required('apiGroups', namesResources), required('resources', namesResources)),
    ),
    when(
      ({ resources, apiGroups }) => resources ?? apiGroups,
      fields({ nonResourceURLs: forbidden('needs a rule of its own') }),
    ),
  ],
  'rbac.v1.Role': [fields({ 'rules.*.nonResourceURLs': forbidden('may be set only in a ClusterRole') })],
  'rbac.v1.RoleRef': [fields({ apiGroup: among(rbacGroup) })],
  'rbac.v1.RoleBinding': [fields({ 'roleRef.kind': among('Role', 'ClusterRole') })],
  'rbac.v1.ClusterRoleBinding': [
    fields({
      'roleRef.kind': among('ClusterRole'),
      'subjects.*': when(({ kind }) => kind === 'ServiceAccount', required('namespace', 'for a ServiceAccount')),
    }),
  ],
  'rbac.v1.Subject': [
    fields({ kind: among('ServiceAccount', 'User', 'Group') }),
    when(
      ({ kind }) => kind === 'ServiceAccount',
      fields({ name: dnsSubdomain, apiGroup: forbidden('must be empty for a ServiceAccount') }),
    ),
    when(({ kind }) => kind === 'User' || kind === 'Group', fields({ apiGroup: among(rbacGroup) })),
  ],
  'scheduling.v1.PriorityClass': [
    when(
      (priorityClass) => !stringAt(priorityClass, 'metadata', 'name')?.startsWith('system-'),
      fields({ value: must((value) => Number(value) <= 1e9, 'may not be more than 1000000000') }),
    ),
  ],
  'admissionregistration.v1.ValidatingWebhook': webhook,
  'admissionregistration.v1.MutatingWebhook': webhook,
  'admissionregistration.v1.ValidatingWebhookConfiguration': webhooks,
  'admissionregistration.v1.MutatingWebhookConfiguration': webhooks,
  'apiextensions.v1.CustomResourceDefinition': [
    isNamedForPlural,
    fields({
      'spec.scope': among('Namespaced', 'Cluster'),
      'spec.versions': must(
        (versions) => listAt(versions).filter((version) => dig(version, 'storage')).length === 1,
        'must have exactly one version with storage: true',
      ),
    }),
    unique('the name of another version', 'spec.versions.*.name'),
    keepsStoredVersions,
  ],
};
