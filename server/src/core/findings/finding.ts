import type { Basis } from '../apply/outcome';
import type { Path } from '../fields/path';
import type { Json, Pointer } from '../json';
import type { Fix } from './fix';

export type Severity = 'error' | 'warning' | 'information';

/** Every finding code, with its usual severity. docs/findings.md explains each. */
export const severities = {
  conflict: 'error',
  rejected: 'error',
  overwrite: 'warning',
  'reverts-to-default': 'warning',
  'field-deleted': 'warning',
  'field-retained': 'information',
  'server-warning': 'warning',
  'applier-warning': 'warning',
  'applier-ambiguous': 'information',
  'autoscaled-replicas': 'warning',
  'field-contested': 'warning',
  'owner-missing': 'error',
  'owner-uid-mismatch': 'error',
  'owner-cross-namespace': 'error',
  'owner-multiple-controllers': 'error',
  'owner-scope': 'warning',
  'owner-cycle': 'warning',
  'controller-owned': 'information',
  'ignore-rule-unmatched': 'warning',
  'ignored-but-synced': 'warning',
  'not-in-snapshot': 'information',
  unchecked: 'information',
} as const satisfies Record<string, Severity>;

export type Code = keyof typeof severities;

export const codes = Object.keys(severities) as Code[];

export const meanings: Record<Code, string> = {
  conflict: 'The apply is refused: others own this field.',
  rejected: 'The apply is refused for another reason than a conflict.',
  overwrite: "The apply replaces another manager's value.",
  'reverts-to-default': 'The applier drops the field, and it takes a different, default value.',
  'field-deleted': 'The applier drops the field, and it disappears.',
  'field-retained': 'The applier drops the field, and its value stays.',
  'server-warning': 'The API server accepts the object with a warning.',
  'applier-warning': 'The tool works around a refusal: it recreates the object, or stops halfway.',
  'applier-ambiguous': "The object's history fits more than one applier.",
  'autoscaled-replicas': 'The file sets replicas on a workload that an autoscaler scales.',
  'field-contested': 'Managers keep taking the field from each other.',
  'owner-missing': 'The owner does not exist, so the garbage collector will delete the object.',
  'owner-uid-mismatch': 'The owner has another uid, so the garbage collector will delete the object.',
  'owner-cross-namespace': 'The owner is in another namespace, so the garbage collector will delete the object.',
  'owner-multiple-controllers': 'The apply is refused: only one owner can be the controller.',
  'owner-scope': 'A namespaced object cannot own a cluster-scoped one.',
  'owner-cycle': 'The object would own itself, directly or through others.',
  'controller-owned': 'A controller manages this object: edit its root owner instead.',
  'ignore-rule-unmatched': 'An Argo CD ignore rule matches nothing.',
  'ignored-but-synced': 'Argo CD hides this difference, but a sync still overwrites it.',
  'not-in-snapshot': 'The snapshot lacks the object, so it is checked as a new one.',
  unchecked: 'No prediction could be made.',
};

export interface Finding {
  code: Code;
  severity: Severity;
  /** Plain text that reads like a colleague's remark: what will happen, why, what to do. Adapters escape it. */
  message: string;
  /** Where it belongs in the manifest. */
  pointer: Pointer;
  path?: Path;
  /** The other managers involved. */
  managers: string[];
  live?: Json;
  after?: Json;
  basis: Basis;
  /** Safest first. */
  fixes?: Fix[];
}

export function finding(code: Code, details: Pick<Finding, 'message' | 'pointer'> & Partial<Finding>): Finding {
  return { code, severity: severities[code], managers: [], basis: 'local', ...details };
}
