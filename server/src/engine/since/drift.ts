import { pathKey, startsWith } from '../../core/fields/path';
import type { Code } from '../../core/findings/registry';
import { equal } from '../../core/json';
import { groupBy } from '../../core/maps';
import { idOf, type KubeObject } from '../../core/object';
import { differences } from '../../core/sets/differences';
import { identityOf } from '../../core/sets/identity';
import type { ObjectResult, PlacedFinding, SetResult } from '../results';

/** These tell of a standing state. The apply does not set them off, so old ones are no part of a review. */
const standing: ReadonlySet<Code> = new Set<Code>([
  'field-retained',
  'not-applied',
  'object-left-behind',
  'claimed-twice',
  'server-warning',
  'autoscaled-replicas',
  'field-contested',
  'applier-ambiguous',
  'owner-scope',
  'owner-cycle',
  'controller-owned',
  'ignore-rule-unmatched',
]);

/** Tells what a change causes from what applying the files as they were before it would have done too. */
export function withDriftMarked(set: SetResult, before: SetResult | undefined): SetResult & { leftOut: number } {
  const formerObjects = new Map(before?.objects.map((result) => [identity(result.manifest), result]));
  const formerRemovals = new Set(before?.removals.map(({ live }) => identity(live)));
  const formerFindings = groupBy(before?.findings ?? [], keyOf);
  const isUnedited = (result: ObjectResult): boolean =>
    isSameRender(result, formerObjects.get(identity(result.manifest)));

  const isDrift = (finding: PlacedFinding): boolean => {
    const { code, result, after } = finding;
    if (code === 'unchecked' || code === 'not-in-snapshot') return false;
    if (formerFindings.get(keyOf(finding))?.some((former) => equal(former.after, after))) return true;
    // The files as they were get no dry run.
    return result !== undefined && finding.basis === 'dry-run' && isUnedited(result);
  };
  const findings = set.findings.flatMap((finding): PlacedFinding[] => {
    if (!isDrift(finding)) return [finding];
    const message = `Not from this change: ${finding.message}`;
    return standing.has(finding.code) ? [] : [{ ...finding, message, isDrift: true }];
  });
  const removals = set.removals.filter(
    ({ live, action }) => action === 'delete' || !formerRemovals.has(identity(live)),
  );
  const unedited = [...set.objects.filter(isUnedited).map(({ manifest }) => identity(manifest)), ...formerRemovals];
  return { ...set, findings, removals, unedited: new Set(unedited), leftOut: set.findings.length - findings.length };
}

function identity(object: KubeObject): string {
  return identityOf(idOf(object));
}

function isSameRender(now: ObjectResult, former: ObjectResult | undefined): boolean {
  if (!former) return false;
  const { object, volatile = [] } = now.rendered;
  return differences(object, former.rendered.object).every((place) => volatile.some((each) => startsWith(place, each)));
}

function keyOf({ code, object, path, message }: PlacedFinding): string {
  // Two refusals of one field can have different reasons.
  const reason = code === 'rejected' || !object ? message : '';
  return [code, object && identityOf(object), path && pathKey(path), reason].join('\0');
}
