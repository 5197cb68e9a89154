import { dig, equal, isEmpty, isMap, type JsonObject } from '../json';
import { type Leaf, leavesOf, merged, pointerKey, treeOf } from './leaves';

// Helm stores a release's values merged into one map. This file works out which files went into it.

/** A file that may have been passed to Helm. */
export interface ValuesFile {
  file: string;
  /** What it has held, newest first. Each is parsed when it is first asked for. */
  versions: readonly (() => JsonObject)[];
  /** Set where those are all that it is likely to have held, so that a stored value which differs came from elsewhere. */
  hasHistory: boolean;
  /** Set where it is named after another release, so that it counts only if it agrees in full. */
  isAnothers?: boolean;
}

/** A file that was passed to Helm, and what it held then. */
export interface ValuesSource {
  file: string;
  values: JsonObject;
  /** Without a history, a value that differs is taken for an edit: taking it for a `--set` would hide what the edit does. */
  hasHistory: boolean;
  /** The other files that fit just as well. */
  rivals: Omit<ValuesSource, 'rivals'>[];
}

interface Fit {
  file: string;
  values: JsonObject;
  hasHistory: boolean;
  /** Those of its values that the release stores, and those that it stores otherwise. */
  agreeing: Leaf[];
  differing: Leaf[];
  affinity: number;
}

/** In the order in which they were passed. `affinityOf` says how much a file's name speaks for it, and is negative for the chart's defaults. */
export function sourcesOf(
  stored: JsonObject,
  files: readonly ValuesFile[],
  affinityOf: (file: string) => number,
): ValuesSource[] {
  const fits = files.flatMap((each) => bestFit(each, stored, affinityOf(each.file)) ?? []);
  const chosen = new Map<Fit, Fit[]>();
  const explained = new Set<string>();
  const openOf = (leaves: readonly Leaf[]): string[] =>
    leaves.map(({ pointer }) => pointerKey(pointer)).filter((key) => !explained.has(key));
  // A file's other values must be overridden by some file, or be few enough to pass for a `--set`.
  const agreed = new Set(fits.flatMap(({ agreeing }) => openOf(agreeing)));
  const isPlausible = ({ agreeing, differing }: Fit): boolean =>
    openOf(agreeing).length > 0 && openOf(differing).filter((key) => !agreed.has(key)).length <= agreeing.length;
  const byMerit = (a: Fit, b: Fit): number =>
    openOf(b.agreeing).length - openOf(a.agreeing).length || b.affinity - a.affinity;

  for (;;) {
    const [best, ...rest] = fits
      .filter(isPlausible)
      .sort((a, b) => byMerit(a, b) || a.differing.length - b.differing.length);
    if (!best) break;
    const gain = openOf(best.agreeing);
    chosen.set(
      best,
      rest.filter((other) => byMerit(best, other) === 0 && openOf(other.agreeing).every((key) => gain.includes(key))),
    );
    for (const key of gain) explained.add(key);
  }
  return inOrder([...chosen.keys()]).map((fit) => ({
    ...sourceOf(fit),
    rivals: (chosen.get(fit) ?? []).filter((rival) => !chosen.has(rival)).map(sourceOf),
  }));
}

function sourceOf({ file, values, hasHistory }: Fit): Omit<ValuesSource, 'rivals'> {
  return { file, values, hasHistory };
}

/** A file comes after those whose values it has overridden. Otherwise the larger one, which was chosen first, is the base. */
function inOrder(fits: readonly Fit[]): Fit[] {
  const overrides = (one: Fit, other: Fit): boolean =>
    other.differing.some(({ pointer }) =>
      one.agreeing.some((leaf) => pointerKey(leaf.pointer) === pointerKey(pointer)),
    );
  const first =
    fits.find(({ affinity }) => affinity < 0) ??
    fits.find((fit) => !fits.some((other) => overrides(fit, other))) ??
    fits[0];
  return first ? [first, ...inOrder(fits.filter((fit) => fit !== first))] : [];
}

/** The newest of the versions that agree most with the stored values. */
function bestFit(
  { file, versions, hasHistory, isAnothers }: ValuesFile,
  stored: JsonObject,
  affinity: number,
): Fit | undefined {
  let best: Fit | undefined;
  for (const version of versions) {
    const values = version();
    // An empty map leaves no trace where another file fills it.
    const leaves = leavesOf(values, 'whole').filter(({ value }) => !(isMap(value) && isEmpty(value)));
    const agreeing = leaves.filter(({ pointer, value }) => equal(dig(stored, ...pointer), value));
    const differing = leaves.filter((leaf) => !agreeing.includes(leaf));
    // Merging drops no key, so only a later edit can have added one.
    const hasUnstored = differing.some(({ pointer }) => dig(stored, ...pointer) === undefined);
    const mayBeEdited = !hasHistory && agreeing.length >= differing.length + Number(affinity < 0);
    const isRuledOut = (hasUnstored && !mayBeEdited) || (isAnothers && differing.length > 0);
    if (!isRuledOut && agreeing.length > (best?.agreeing.length ?? 0))
      best = { file, values, hasHistory, agreeing, differing, affinity };
  }
  return best;
}

/** The stored values that no file gave. One that the user has since changed in a file is the file's from now on. */
export function keptValues(stored: JsonObject, sources: readonly ValuesSource[], givenNow: JsonObject): JsonObject {
  const given = merged(...sources.map(({ values }) => values));
  const kept = leavesOf(stored, 'whole').filter(({ pointer, value }) => {
    const before = dig(given, ...pointer);
    const mayBeEdit = sources.some(({ values, hasHistory }) => !hasHistory && dig(values, ...pointer) !== undefined);
    return !equal(before, value) && equal(before, dig(givenNow, ...pointer)) && !mayBeEdit;
  });
  return treeOf(kept);
}
