import { findingsOnRemoval } from '../../core/findings/registry';
import { idOf, type KubeObject } from '../../core/object';
import { identityOf } from '../../core/sets/identity';
import type { Abandonment } from '../../core/sets/inventory';
import { objectsNaming } from '../../core/sets/mentions';
import { type Location, wholeOf } from '../../core/sets/rendered';
import { topOf } from '../removals/place';
import { liveOf, type ObjectResult, type Removal, type SetResult } from '../results';

/**
 * What a change takes out of a folder or overlay that has no inventory, or with the whole of one. Only Git knows of those objects.
 * @param now None where the whole set is gone.
 * @param held The identities that any set has after the change, or already reports as leaving.
 */
export function leftBehindBy(before: SetResult, now: SetResult | undefined, held: ReadonlySet<string>): Removal[] {
  const isHeld = (object: KubeObject): boolean => held.has(identityOf(idOf(object)));
  const pruning: Abandonment = {
    action: 'leave',
    reason: now ? 'nothing prunes it' : 'nothing applies that any more',
    setName: before.name,
  };
  const remaining = now?.objects.map(({ manifest }) => manifest) ?? [];
  return before.objects.flatMap((former): Removal[] => {
    const live = liveOf(former)?.object;
    if (!live || live.metadata.deletionTimestamp || isHeld(live)) return [];
    const set = before.setOf(former);
    const findings = findingsOnRemoval({ live, set, pruning, namedBy: objectsNaming(idOf(live), remaining) });
    return [{ live, set, action: 'leave', findings, location: placeOf(former, now), formerFile: former.rendered.file }];
  });
}

/** The new name, if it looks like a rename; else the file that had the object. */
function placeOf({ manifest, rendered: { file } }: ObjectResult, now: SetResult | undefined): Location {
  const objects = now?.objects ?? [];
  const renamed = objects.find(
    (result) => result.rendered.file === file && result.manifest.kind === manifest.kind && !liveOf(result)?.object,
  );
  if (renamed) return renamed.rendered.locate(['metadata', 'name']);
  const neighbour = objects.find(({ rendered }) => rendered.file === file);
  return neighbour ? topOf(neighbour.rendered.locate([])) : wholeOf(file);
}
