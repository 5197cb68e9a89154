import type { Location } from '../../core/sets/rendered';
import { ComposedCursor, placeOfCursor } from '../composed-cursor';
import type { Cursor } from '../cursor';

/** What a controller writes into a kustomization before it builds it. A wrapping overlay would give two prefixes. */
export interface Amendment {
  /** The same for each version of it. */
  owner: string;
  /** Differs where anything of it does, its places included. */
  stamp: string;
  /** Stands for a kustomization that has no file. */
  place: Location;
  /** These replace the file's own. */
  settings: Readonly<Record<string, Cursor>>;
  /** These are appended. In `images` and `replicas`, an item replaces its namesake. */
  items: Readonly<Record<string, readonly Cursor[]>>;
  /** These are laid over the file's own maps. */
  pairs?: Readonly<Record<string, Cursor>>;
  /** Set where a file may lie anywhere below this folder, and not only below its kustomization's. */
  loadsFrom?: string;
}

const mergedByName = ['images', 'replicas'];

export function amended(root: Cursor | undefined, { place, settings, items, pairs = {} }: Amendment): Cursor {
  const own = (root?.entries() ?? []).filter(([key]) => !isAmong(key, [settings, items, pairs]));
  const lists = Object.entries(items).map(([key, added]): [string, Cursor] => {
    const earlier = root?.get(key);
    return [
      key,
      new ComposedCursor(earlier ? placeOfCursor(earlier) : place, joined(earlier?.items() ?? [], added, key)),
    ];
  });
  const maps = Object.entries(pairs).map(([key, added]): [string, Cursor] => {
    const entries = [...(root?.get(key)?.entries() ?? []), ...added.entries()];
    return [key, new ComposedCursor(placeOfCursor(added), Object.fromEntries(entries))];
  });
  return new ComposedCursor(
    root ? placeOfCursor(root) : place,
    Object.fromEntries([...own, ...Object.entries(settings), ...lists, ...maps]),
  );
}

/** Kustomize reads a key in any letter case. */
function isAmong(key: string, maps: readonly object[]): boolean {
  return maps.some((map) => Object.keys(map).some((each) => each.toLowerCase() === key.toLowerCase()));
}

function joined(earlier: readonly Cursor[], added: readonly Cursor[], key: string): Cursor[] {
  const all = [...earlier];
  for (const item of added) {
    const namesake = mergedByName.includes(key)
      ? all.findIndex((each) => each.get('name')?.string === item.get('name')?.string)
      : -1;
    all[namesake < 0 ? all.length : namesake] = item;
  }
  return all;
}
