import { stringAt } from '../json';
import type { KubeObject } from '../object';
import type { Cause } from './outcome';

/** The ways in which the server says that a field may not change, or not in this direction. */
const immutableTexts = [
  /immutable|updates to .* are forbidden|may not (change|be changed|add or remove)|cannot change roleRef/,
  /can ?not be (modified|less than (status.capacity|previous))|only deletion is allowed|can only be modified in tandem/,
  /less than or equal to previous value|must not update from/,
];

/** How admission and RBAC say that an object of each kind is absent. The first group is its name. */
const absenceTexts: [kind: string, text: RegExp][] = [
  ['ServiceAccount', /\bserviceaccounts? "([^"]+)" not found/],
  ['PriorityClass', /\bno PriorityClass with name (\S+) was found/],
  ['RuntimeClass', /\bRuntimeClass "([^"]+)" not found/],
  ['Role', /\broles?\.rbac\.authorization\.k8s\.io "([^"]+)" not found/],
  ['ClusterRole', /\bclusterroles?\.rbac\.authorization\.k8s\.io "([^"]+)" not found/],
];

/** What one of the API server's complaints comes to. Its Status has no field for that, only prose. */
export function causeIn(complaint: string, sent: KubeObject): Cause | undefined {
  if (complaint.startsWith('field not declared in schema')) return { type: 'unknown-field' };
  for (const [kind, text] of absenceTexts) {
    const name = text.exec(complaint)?.[1];
    const isItself = kind === sent.kind && name === sent.metadata.name;
    if (name !== undefined && !isItself) return { type: 'missing-object', kind, name };
  }
  // The server can report a binding's missing role under the resource of the binding itself.
  const [kind, name] = [stringAt(sent, 'roleRef', 'kind'), stringAt(sent, 'roleRef', 'name')];
  if (kind && name && complaint.endsWith(`rolebindings.rbac.authorization.k8s.io "${name}" not found`))
    return { type: 'missing-object', kind, name };

  // What the server quotes is the user's, and can hold any word.
  const ownWords = complaint.replace(/"(?:[^"\\]|\\.)*"/g, '');
  return immutableTexts.some((text) => text.test(ownWords)) ? { type: 'immutable' } : undefined;
}

export function denialIn(complaint: string, statusCode: number): Cause | undefined {
  const policy = /ValidatingAdmissionPolicy '([\w.-]+)' with binding '[\w.-]+' denied request/.exec(complaint)?.[1];
  return policy === undefined ? undefined : { type: 'policy', policy, isInvalid: statusCode === 422 };
}
