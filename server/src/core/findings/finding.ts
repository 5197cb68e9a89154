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
