import { entryOf } from '../../core/maps';
import { idOf } from '../../core/object';
import { identityOf } from '../../core/sets/identity';
import type { ObjectResult, SetResult } from '../results';

/** Makes the sets that were checked together tell one story of each object that leaves. */
export function reconcile(sets: readonly SetResult[]): SetResult[] {
  return withoutRepeatedRemovals(withoutUnlistedFiles(sets));
}

/** A file that a kustomization no longer lists passes for a plain one, but nothing applies it. */
function withoutUnlistedFiles(sets: readonly SetResult[]): SetResult[] {
  const unlisted = new Set(
    sets.flatMap(({ overlay, removals }) => (overlay ? removals.map(({ formerFile }) => formerFile) : [])),
  );
  const isUnlisted = (result: ObjectResult | undefined): boolean =>
    result !== undefined && unlisted.has(result.rendered.file);
  return sets.map((set) => {
    if (set.overlay || !set.objects.some(isUnlisted)) return set;
    const objects = set.objects.filter((result) => !isUnlisted(result));
    const findings = set.findings.filter(({ result }) => !isUnlisted(result));
    return { ...set, objects, findings, notes: objects.length > 0 ? set.notes : [] };
  });
}

/** Folders that are applied together each miss an object that has left them all. The one that had it tells. */
function withoutRepeatedRemovals(sets: readonly SetResult[]): SetResult[] {
  const reporters = new Map<string, SetResult>();
  for (const set of sets)
    for (const { live, formerFile } of set.removals)
      if (formerFile) entryOf(reporters, identityOf(idOf(live)), () => set);
  return sets.map((set) => {
    const isFirst = (identity: string): boolean => entryOf(reporters, identity, () => set) === set;
    const removals = set.removals.filter(({ live }) => isFirst(identityOf(idOf(live))));
    const findings = set.findings.filter(
      ({ object, result }) => result !== undefined || !object || isFirst(identityOf(object)),
    );
    return { ...set, removals, findings };
  });
}
