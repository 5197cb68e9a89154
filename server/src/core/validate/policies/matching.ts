import { child, type Json, listAt, stringAt } from '../../json';
import { groupKindOf, groupOf, type KubeObject } from '../../object';
import type { Write } from '../validator';
import { labelsOfNamespace, type NamespaceVersions } from './namespaces';
import { allOf, type Answer, anyOf, labelsOf, selects } from '../selectors';

/** The kind that a request is about. */
export interface Target {
  apiVersion: string;
  /** Not known for a kind that the files are about to define. */
  plural?: string;
  namespaced: boolean;
}

export interface Request extends Pick<Write, 'object' | 'live'> {
  target: Target;
  namespace: NamespaceVersions;
}

export function operationOf({ live }: Request): string {
  return live ? 'UPDATE' : 'CREATE';
}

export function isNamespace(object: KubeObject): boolean {
  return groupKindOf(object) === 'Namespace';
}

/** Whether a policy's `matchConstraints`, a binding's `matchResources` or a webhook takes in a request. */
export function matches(criteria: Json | undefined, request: Request): Answer {
  const { object, live } = request;
  const isListed = (rules: Json[]): Answer =>
    anyOf(rules.map((rule) => ruleMatches(rule, stringAt(criteria, 'matchPolicy') !== 'Exact', request)));
  const rules = rulesIn(criteria);
  const isExcluded = isListed(listAt(criteria, 'excludeResourceRules'));
  const versions = live ? [object, live] : [object];
  return allOf([
    rules.length === 0 || isListed(rules),
    isExcluded === undefined ? undefined : !isExcluded,
    anyOf(versions.map((each) => selects(child(criteria, 'objectSelector'), labelsOf(each)))),
    selectsNamespace(child(criteria, 'namespaceSelector'), request),
  ]);
}

/** A first sifting, which needs nothing but the kind. */
export function mayConcern(criteria: Json | undefined, target: Target): boolean {
  const rules = rulesIn(criteria);
  return rules.length === 0 || rules.some((rule) => namesKind(rule, target) !== false);
}

function rulesIn(criteria: Json | undefined): Json[] {
  return [...listAt(criteria, 'resourceRules'), ...listAt(criteria, 'rules')];
}

function selectsNamespace(selector: Json | undefined, { object, target, namespace }: Request): Answer {
  if (isNamespace(object)) return selects(selector, labelsOf(object));
  return !target.namespaced || selects(selector, labelsOfNamespace(object.metadata.namespace ?? '', namespace));
}

function ruleMatches(rule: Json, takesEquivalents: boolean, request: Request): Answer {
  const { target, object } = request;
  const names = listAt(rule, 'resourceNames');
  const { name } = object.metadata;
  return allOf([
    namesKind(rule, target),
    lists(rule, 'operations', operationOf(request)),
    names.length === 0 || (name === undefined ? undefined : names.includes(name)),
    // The server would convert the object to the rule's version, which cannot be done here.
    lists(rule, 'apiVersions', versionOf(target)) || (takesEquivalents ? undefined : false),
  ]);
}

function namesKind(rule: Json, { apiVersion, plural, namespaced }: Target): Answer {
  const resources = listAt(rule, 'resources').map((each) => stringAt(each)?.replace(/\/\*$/, ''));
  return allOf([
    lists(rule, 'apiGroups', groupOf(apiVersion)),
    ['*', namespaced ? 'Namespaced' : 'Cluster'].includes(stringAt(rule, 'scope') ?? '*'),
    resources.includes('*') || (plural === undefined ? undefined : resources.includes(plural)),
  ]);
}

export function versionOf({ apiVersion }: Target): string {
  return apiVersion.slice(apiVersion.indexOf('/') + 1);
}

function lists(rule: Json, field: string, wanted: string): boolean {
  return listAt(rule, field).some((each) => each === '*' || each === wanted);
}
