import { dig, equal, isEmpty, isMap, type JsonObject } from '../json';
import { type Leaf, leavesOf, merged, pointerKey, treeOf } from './leaves';

// Helm stores a release's values merged into one map. This file works out which files went into it.

/** A file that may have been passed to Helm. */
export interface ValuesFile {
  file: string;
  /** What it has held, newest first. */
  versions: readonly JsonObject[];
  /** Set where those are all that it is likely to have held, so that a stored value which differs came from elsewhere. */
  hasHistory: boolean;
}

/** A file that was passed to Helm, and what it held then. */
export interface ValuesSource {
  file: string;
  values: JsonObject;
}

interface Fit extends ValuesSource {
  explained: Leaf[];
  /** How many of its values the release stores otherwise, although no later file has them. */
  overridden: number;
}

/** In the order in which they were passed. Of files that fit equally well, the first counts. */
export function sourcesOf(stored: JsonObject, files: readonly ValuesFile[]): ValuesSource[] {
  const open = new Set(leavesOf(stored, 'whole').map(({ pointer }) => pointerKey(pointer)));
  const sources: ValuesSource[] = [];
  for (;;) {
    const unused = files.filter(({ file }) => !sources.some((source) => source.file === file));
    const [best] = unused.flatMap((file) => fitsOf(file, stored, open)).sort(byCloseness);
    if (!best) return withoutRedundant(sources);
    for (const { pointer } of best.explained) open.delete(pointerKey(pointer));
    sources.unshift({ file: best.file, values: best.values });
  }
}

/** A small file can agree with the stored values by chance. It counts only if they would be otherwise without it. */
function withoutRedundant(sources: readonly ValuesSource[]): ValuesSource[] {
  const valuesOf = (some: readonly ValuesSource[]): JsonObject => merged(...some.map(({ values }) => values));
  return sources.reduceRight<ValuesSource[]>(
    (rest, source) => {
      const others = rest.filter((other) => other !== source);
      return equal(valuesOf(others), valuesOf(rest)) ? others : rest;
    },
    [...sources],
  );
}

function byCloseness(a: Fit, b: Fit): number {
  return a.overridden - b.overridden || b.explained.length - a.explained.length;
}

function fitsOf({ file, versions, hasHistory }: ValuesFile, stored: JsonObject, open: ReadonlySet<string>): Fit[] {
  return versions.flatMap((values) => {
    // An empty map leaves no trace where another file fills it.
    const leaves = leavesOf(values, 'whole').filter(({ value }) => !(isMap(value) && isEmpty(value)));
    const unstored = leaves.filter(({ pointer }) => dig(stored, ...pointer) === undefined);
    const contested = leaves.filter(({ pointer }) => open.has(pointerKey(pointer)));
    const explained = contested.filter(({ pointer, value }) => equal(dig(stored, ...pointer), value));
    const overridden = contested.length - explained.length + unstored.length;
    // Merging drops no key, so only an edit since can have added one.
    if (explained.length === 0 || explained.length < overridden || (hasHistory && unstored.length > 0)) return [];
    if (hasHistory) return { file, values, explained, overridden };
    // Without a history, a difference is taken for an edit: taking it for a `--set` would hide what the edit does.
    const former = contested.map(({ pointer }) => ({ pointer, value: dig(stored, ...pointer) ?? null }));
    return { file, values: treeOf(former), explained: contested, overridden };
  });
}

/** The stored values that no file gave. One that the user has since changed in a file is the file's from now on. */
export function keptValues(stored: JsonObject, given: JsonObject, givenNow: JsonObject): JsonObject {
  const kept = leavesOf(stored, 'whole').filter(({ pointer, value }) => {
    const [before, now] = [dig(given, ...pointer), dig(givenNow, ...pointer)];
    return !equal(before, value) && equal(before, now);
  });
  return treeOf(kept);
}
