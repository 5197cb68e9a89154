import { fieldPath } from '../fields/path';
import { dig, stringAt } from '../json';
import type { KubeObject } from '../object';
import type { Rejection } from './outcome';

/** A resourceVersion or uid, usually pasted from `kubectl get`, makes the write conditional on it. */
export function failedPreconditions(sent: KubeObject, live: KubeObject | undefined): Rejection[] {
  const differs = (field: string): boolean => {
    const [given, actual] = [stringAt(sent, 'metadata', field), stringAt(live, 'metadata', field)];
    return !!given && given !== actual && (!live || actual !== undefined);
  };
  const rejections: Rejection[] = [];
  if (live && differs('resourceVersion') && sent.metadata.resourceVersion !== '0')
    rejections.push(remove('resourceVersion', 'the object has changed since this resourceVersion'));
  if (differs('uid'))
    rejections.push(remove('uid', live ? 'the live object has another uid' : 'no object with this uid exists'));
  return rejections;
}

export function pastedManagedFields(sent: KubeObject): Rejection[] {
  const isPasted = Array.isArray(dig(sent, 'metadata', 'managedFields'));
  return isPasted ? [remove('managedFields', 'an apply cannot carry managedFields')] : [];
}

function remove(field: string, reason: string): Rejection {
  return { message: `${reason}; remove it from the file`, path: fieldPath('metadata', field) };
}
