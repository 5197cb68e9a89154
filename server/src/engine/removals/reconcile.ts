import { idOf, type ObjectId } from '../../core/object';
import { identityOf } from '../../core/sets/identity';
import type { ObjectResult, SetResult } from '../results';

/** Makes the sets that were checked together in one cluster tell one story of each object that leaves. */
export function reconcile(sets: readonly SetResult[]): SetResult[] {
  return withoutRepeatedRemovals(withoutUnlistedFiles(sets));
}

/** A file that a kustomization no longer lists passes for a plain one, but nothing applies it. */
function withoutUnlistedFiles(sets: readonly SetResult[]): SetResult[] {
  const unlisted = new Set(
    sets.flatMap(({ overlay, timing, removals }) =>
      (overlay ?? timing) ? removals.map(({ formerFile }) => formerFile) : [],
    ),
  );
  const isUnlisted = (result: ObjectResult | undefined): boolean =>
    result !== undefined && unlisted.has(result.rendered.file);
  return sets.map((set) => {
    if (set.overlay || set.timing || !set.objects.some(isUnlisted)) return set;
    const objects = set.objects.filter((result) => !isUnlisted(result));
    const findings = set.findings.filter(({ result }) => !isUnlisted(result));
    return { ...set, objects, findings, notes: objects.length > 0 ? set.notes : [] };
  });
}

/** Folders that are applied together each miss an object that has left them all. The one that had it tells. */
function withoutRepeatedRemovals(sets: readonly SetResult[]): SetResult[] {
  const reporters = new Map<string, SetResult>();
  for (const set of sets) {
    for (const { live, formerFile } of set.removals) {
      const identity = identityOf(idOf(live));
      if (formerFile || !reporters.has(identity)) reporters.set(identity, set);
    }
  }
  return sets.map((set) => {
    const isOwn = (id: ObjectId): boolean => reporters.get(identityOf(id)) === set;
    const removals = set.removals.filter(({ live }) => isOwn(idOf(live)));
    const findings = set.findings.filter(({ object, result }) => result !== undefined || !object || isOwn(object));
    return { ...set, removals, findings };
  });
}
