import { valueAt } from '../../core/fields/navigate';
import { pathKey, startsWith } from '../../core/fields/path';
import { storedForm } from '../../core/fields/string-data';
import type { Code } from '../../core/findings/registry';
import { equal } from '../../core/json';
import { groupBy } from '../../core/maps';
import { idOf, type KubeObject } from '../../core/object';
import { differences } from '../../core/sets/differences';
import { identityOf } from '../../core/sets/identity';
import { type ObjectResult, type PlacedFinding, planOf, type SetResult } from '../results';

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

export interface ReviewedSet extends SetResult {
  /** How many findings were old, and of no concern to this apply. */
  leftOut: number;
}

/** Tells what a change causes from what applying the files as they were before it would have done too. */
export function withDriftMarked(set: SetResult, before: SetResult | undefined): ReviewedSet {
  const formerObjects = new Map(before?.objects.map((result) => [identity(result.manifest), result]));
  const formerRemovals = new Set(before?.removals.map(({ live }) => identity(live)));
  const formerFindings = groupBy(before?.findings ?? [], keyOf);
  const isUnedited = (result: ObjectResult): boolean =>
    isSameRequest(result, formerObjects.get(identity(result.manifest)));

  const isDrift = (finding: PlacedFinding): boolean => {
    const { code, result, after } = finding;
    if (code === 'unchecked' || code === 'not-in-snapshot') return false;
    const former = result && formerObjects.get(identity(result.manifest));
    if (result && (!former || editsField(finding, result, former))) return false;
    if (formerFindings.get(keyOf(finding))?.some((each) => equal(each.after, after))) return true;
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

/** Whether the same is sent, in the same way. */
function isSameRequest(now: ObjectResult, former: ObjectResult | undefined): boolean {
  if (!former || wayOf(now) !== wayOf(former)) return false;
  const { object, volatile = [] } = now.rendered;
  return differences(object, former.rendered.object).every((place) => volatile.some((each) => startsWith(place, each)));
}

function wayOf(result: ObjectResult): string {
  const { applier, manager, mechanism, force, recreates, recreation } = planOf(result) ?? {};
  return JSON.stringify([applier, manager, mechanism, force, recreates, recreation]);
}

function editsField({ path }: PlacedFinding, now: ObjectResult, former: ObjectResult): boolean {
  if (!path || now.state === 'unchecked' || isSameRequest(now, former)) return false;
  const [after, before] = [now, former].map(({ rendered }) => valueAt(storedForm(rendered.object), now.shape, path));
  return !equal(before, after);
}

function keyOf({ code, object, path, message }: PlacedFinding): string {
  // Two refusals of one field can have different reasons.
  const reason = code === 'rejected' || !object ? message : '';
  return [code, object && identityOf(object), path && pathKey(path), reason].join('\0');
}
