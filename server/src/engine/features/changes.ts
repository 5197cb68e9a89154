import { groupBy } from '../../core/maps';
import { idOf, type ObjectId } from '../../core/object';
import { identityOf } from '../../core/sets/identity';
import type { SetId } from '../../core/tools/plan';
import { liveOf, type PlacedFinding, type SetResult } from '../results';
import { type Action, isRefused, type Preview, previewOf, previewOfRemoval } from './preview';

/** What an apply does to one object. */
export interface ObjectChange {
  object: ObjectId;
  set: SetId;
  /** For a rejected object, what is being tried. None for one that could not be checked. */
  action: Action | undefined;
  refused: boolean;
  /** None where there is no outcome to show. */
  preview: Preview | undefined;
  /** Where a change is reviewed: whether the same would have happened without it. */
  isDrift: boolean | undefined;
  findings: readonly PlacedFinding[];
}

/** Every object of a set, and those that have left it. */
export function objectChangesIn(set: SetResult): ObjectChange[] {
  const findings = groupBy(set.findings, ({ object }) => object && identityOf(object));
  const about = (object: ObjectId) => ({
    object,
    isDrift: set.unedited?.has(identityOf(object)),
    findings: findings.get(identityOf(object)) ?? [],
  });
  const applied = set.objects.map((result): ObjectChange => {
    const [preview, refused] = [previewOf(result), isRefused(result)];
    const tried = liveOf(result)?.object ? 'update' : 'create';
    const action = preview?.action ?? (refused ? tried : undefined);
    return { ...about(idOf(result.manifest)), set: set.setOf(result), action, refused, preview };
  });
  const removed = set.removals.map((removal): ObjectChange => {
    const preview = previewOfRemoval(removal);
    return { ...about(preview.object), set: removal.set, action: removal.action, refused: false, preview };
  });
  return [...applied, ...removed];
}

/** A hook runs at every apply, and so is no change. */
export function isChanging({ action }: Pick<ObjectChange, 'action'>): boolean {
  return action !== undefined && action !== 'none' && action !== 'hook';
}
