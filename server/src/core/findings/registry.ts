import type { Basis } from '../apply/outcome';
import { type Path, pathKey, startsWith } from '../fields/path';
import type { Pointer } from '../json';
import { entryOf } from '../maps';
import { applierAmbiguousRemarks } from './object/applier-ambiguous';
import { applierWarningRemarks } from './object/applier-warning';
import { autoscaledReplicasRemarks } from './object/autoscaled-replicas';
import { conflictRemarks } from './object/conflict';
import { controllerOwnedRemarks } from './object/controller-owned';
import type { ObjectFacts } from './object/facts';
import { fieldContestedRemarks } from './object/field-contested';
import { fieldDeletedRemarks } from './object/field-deleted';
import { fieldRetainedRemarks } from './object/field-retained';
import { ignoreRuleUnmatchedRemarks } from './object/ignore-rule-unmatched';
import { ignoredButSyncedRemarks } from './object/ignored-but-synced';
import { notAppliedRemarks } from './object/not-applied';
import { notInSnapshotRemarks } from './object/not-in-snapshot';
import { overwriteRemarks } from './object/overwrite';
import { ownerCrossNamespaceRemarks } from './object/owner-cross-namespace';
import { ownerCycleRemarks } from './object/owner-cycle';
import { ownerMissingRemarks } from './object/owner-missing';
import { ownerMultipleControllersRemarks } from './object/owner-multiple-controllers';
import { ownerScopeRemarks } from './object/owner-scope';
import { ownerUidMismatchRemarks } from './object/owner-uid-mismatch';
import { regeneratedRemarks } from './object/regenerated';
import { rejectedRemarks } from './object/rejected';
import { restartsPodsRemarks } from './object/restarts-pods';
import { revertsToDefaultRemarks } from './object/reverts-to-default';
import { serverWarningRemarks } from './object/server-warning';
import { uncheckedRemarks } from './object/unchecked';
import type { Remark, Severity } from './remark';
import { claimedTwiceRemarks } from './set/claimed-twice';
import { dataLossRemark, recreationLossRemarks } from './set/data-loss';
import type { RemovalFacts } from './set/facts';
import { objectDeletedRemark } from './set/object-deleted';
import { objectLeftBehindRemark } from './set/object-left-behind';

interface Row {
  severity: Severity;
  meaning: string;
  onObject?: (facts: ObjectFacts) => Remark[];
  /** An object that has left its set gets only the first code that has something to say about it. */
  onRemoval?: (facts: RemovalFacts) => Remark | undefined;
  /** A field gets only the first of the exclusive codes that has something to say about it. */
  isExclusive?: boolean;
  /** Left out where another of our findings is about the field, a part of it, or what holds it. */
  isLastResort?: boolean;
}

/** Every code, in the order in which findings are reported. docs/findings.md explains each. */
const rows = {
  conflict: {
    severity: 'error',
    meaning: 'The apply is refused: others own this field.',
    onObject: conflictRemarks,
    isExclusive: true,
  },
  rejected: {
    severity: 'error',
    meaning: 'The apply is refused for another reason than a conflict.',
    onObject: rejectedRemarks,
    isExclusive: true,
  },
  unchecked: {
    severity: 'information',
    meaning: 'No prediction could be made.',
    onObject: uncheckedRemarks,
    isExclusive: true,
  },
  'field-deleted': {
    severity: 'warning',
    meaning: 'The applier drops the field, and it disappears.',
    onObject: fieldDeletedRemarks,
    isExclusive: true,
  },
  'reverts-to-default': {
    severity: 'warning',
    meaning: 'The applier drops the field, and it takes a different, default value.',
    onObject: revertsToDefaultRemarks,
    isExclusive: true,
  },
  overwrite: {
    severity: 'warning',
    meaning: "The apply replaces another manager's value.",
    onObject: overwriteRemarks,
    isExclusive: true,
  },
  'field-retained': {
    severity: 'information',
    meaning: 'The applier drops the field, and its value stays.',
    onObject: fieldRetainedRemarks,
    isExclusive: true,
  },
  'data-loss': {
    severity: 'error',
    meaning: 'A deletion or a recreation takes stored data.',
    onObject: recreationLossRemarks,
    onRemoval: dataLossRemark,
  },
  'object-deleted': {
    severity: 'warning',
    meaning: 'The object has left the set, and the tool deletes it.',
    onRemoval: objectDeletedRemark,
  },
  'object-left-behind': {
    severity: 'information',
    meaning: 'The object has left the set and stays, unmanaged.',
    onRemoval: objectLeftBehindRemark,
  },
  'claimed-twice': {
    severity: 'warning',
    meaning: 'Two sets hold the object, or one set holds it twice with different contents.',
    onObject: claimedTwiceRemarks,
  },
  'server-warning': {
    severity: 'warning',
    meaning: 'The API server accepts the object with a warning.',
    onObject: serverWarningRemarks,
  },
  'applier-warning': {
    severity: 'warning',
    meaning: 'The tool works around a refusal: it recreates the object, or stops halfway.',
    onObject: applierWarningRemarks,
  },
  'not-applied': {
    severity: 'warning',
    meaning: 'The apply succeeds, but a value that the file sets will not be in the object.',
    onObject: notAppliedRemarks,
    isLastResort: true,
  },
  regenerated: {
    severity: 'warning',
    meaning: "A Secret's value or a pod template differs at every render.",
    onObject: regeneratedRemarks,
  },
  'restarts-pods': {
    severity: 'information',
    meaning: 'The apply starts a rollout although no image or container setting was edited.',
    onObject: restartsPodsRemarks,
  },
  'autoscaled-replicas': {
    severity: 'warning',
    meaning: 'The file sets replicas on a workload that an autoscaler scales.',
    onObject: autoscaledReplicasRemarks,
  },
  'field-contested': {
    severity: 'warning',
    meaning: 'Managers keep taking the field from each other.',
    onObject: fieldContestedRemarks,
  },
  'applier-ambiguous': {
    severity: 'information',
    meaning: "The object's history fits more than one applier.",
    onObject: applierAmbiguousRemarks,
  },
  'ignored-but-synced': {
    severity: 'warning',
    meaning: 'Argo CD hides this difference, but a sync still overwrites it.',
    onObject: ignoredButSyncedRemarks,
  },
  'not-in-snapshot': {
    severity: 'information',
    meaning: 'The snapshot lacks the object, so it is checked as a new one.',
    onObject: notInSnapshotRemarks,
  },
  'owner-missing': {
    severity: 'error',
    meaning: 'The owner does not exist, so the garbage collector will delete the object.',
    onObject: ownerMissingRemarks,
  },
  'owner-uid-mismatch': {
    severity: 'error',
    meaning: 'The owner has another uid, so the garbage collector will delete the object.',
    onObject: ownerUidMismatchRemarks,
  },
  'owner-cross-namespace': {
    severity: 'error',
    meaning: 'The owner is in another namespace, so the garbage collector will delete the object.',
    onObject: ownerCrossNamespaceRemarks,
  },
  'owner-scope': {
    severity: 'warning',
    meaning: 'A namespaced object cannot own a cluster-scoped one.',
    onObject: ownerScopeRemarks,
  },
  'owner-cycle': {
    severity: 'warning',
    meaning: 'The object would own itself, directly or through others.',
    onObject: ownerCycleRemarks,
  },
  'owner-multiple-controllers': {
    severity: 'error',
    meaning: 'The apply is refused: only one owner can be the controller.',
    onObject: ownerMultipleControllersRemarks,
  },
  'controller-owned': {
    severity: 'information',
    meaning: 'A controller manages this object: edit its root owner instead.',
    onObject: controllerOwnedRemarks,
  },
  'ignore-rule-unmatched': {
    severity: 'warning',
    meaning: 'An Argo CD ignore rule matches nothing.',
    onObject: ignoreRuleUnmatchedRemarks,
  },
} satisfies Record<string, Row>;

export type Code = keyof typeof rows;

export interface Finding extends Remark {
  code: Code;
  severity: Severity;
  managers: string[];
  basis: Basis;
}

export const codes = Object.keys(rows) as Code[];
export const severities: Record<Code, Severity> = column('severity');
export const meanings: Record<Code, string> = column('meaning');

function column<K extends 'severity' | 'meaning'>(key: K): Record<Code, Row[K]> {
  return Object.fromEntries(codes.map((code) => [code, rowOf(code)[key]])) as Record<Code, Row[K]>;
}

function rowOf(code: Code): Row {
  return rows[code];
}

export function finding(code: Code, remark: Remark): Finding {
  const { severity = severities[code], managers = [], basis = 'local' } = remark;
  return { code, ...remark, severity, managers, basis };
}

export function unchecked(message: string, pointer: Pointer = []): Finding {
  return finding('unchecked', { message, pointer });
}

/** Everything worth saying about applying one object. */
export function findingsOnObject(facts: ObjectFacts): Finding[] {
  const findings = codes.flatMap((code) => {
    const remarks = rowOf(code).onObject?.(facts) ?? [];
    return remarks.map((remark) => finding(code, remark));
  });
  return withoutOutranked(findings);
}

/** What can be said of the rules that an object holds, although its apply cannot be checked. */
export function findingsOnRules(facts: Pick<ObjectFacts, 'ignoreRules'>): Finding[] {
  return ignoreRuleUnmatchedRemarks(facts).map((remark) => finding('ignore-rule-unmatched', remark));
}

/** The one finding on an object that has left its set. */
export function findingsOnRemoval(facts: RemovalFacts): Finding[] {
  for (const code of codes) {
    const remark = rowOf(code).onRemoval?.(facts);
    if (remark) return [finding(code, remark)];
  }
  return [];
}

function withoutOutranked(findings: Finding[]): Finding[] {
  const firstCodeAt = new Map<string, Code>();
  // The server's warnings are about what is sent, and say nothing of what becomes of it.
  const explained = findings.flatMap(({ path, code }) =>
    path?.length && code !== 'server-warning' && !rowOf(code).isLastResort ? [path] : [],
  );
  const isExplained = (path: Path): boolean =>
    explained.some((other) => startsWith(path, other) || startsWith(other, path));
  return findings.filter(({ path, code }) => {
    if (path && rowOf(code).isLastResort) return !isExplained(path);
    if (!path || !rowOf(code).isExclusive) return true;
    return entryOf(firstCodeAt, pathKey(path), () => code) === code;
  });
}
