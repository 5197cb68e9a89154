import { groupBy } from '../core/maps';
import type { KubeObject } from '../core/object';
import { identityOf, setKey } from '../core/sets/identity';
import type { Inventory } from '../core/sets/inventory';
import type { SetId } from '../core/tools/plan';
import { fallbackTool, markedSetOf } from '../core/tools/registry';
import type { ObservedSet } from './observe-set';

/** Which live set some files are. */
export interface Match {
  id: SetId;
  /** The inventory that the files cover best, unless that is a tie. */
  main?: Inventory;
  /** How much of each inventory the files hold, from 0 to 1. */
  shares: ReadonlyMap<Inventory, number>;
  /** The set that an object is applied with. */
  setOf(live: KubeObject | undefined): SetId;
}

/** For a set of which the cluster says nothing. */
export function unmarkedId({ set, label }: Pick<ObservedSet, 'set' | 'label'>): SetId {
  return set.id ?? { tool: set.tool ?? fallbackTool, name: label.name };
}

export function matchOf({ set, label, members, live, inventories }: ObservedSet): Match {
  const held = new Set(inventories.size > 0 ? members.map(({ identity }) => identity) : []);
  const shareOf = (inventory: Inventory): number =>
    inventory.members.filter((id) => held.has(identityOf(id))).length / Math.max(1, inventory.members.length);
  const shares = new Map([...inventories.values()].map((inventory) => [inventory, shareOf(inventory)]));
  const [best, second] = [...shares].sort(([, a], [, b]) => b - a);
  const main = best && best[1] !== second?.[1] ? best[0] : undefined;

  const markOf = (object: KubeObject | undefined): SetId | undefined => {
    const mark = object && markedSetOf(object);
    return mark && (inventories.get(setKey(mark))?.id ?? mark);
  };
  const marks = [...live.values()].flatMap((object) => markOf(object) ?? []);
  const [commonest] = [...groupBy(marks, setKey).values()].sort((a, b) => b.length - a.length);
  const settled = set.id ?? main?.id;
  const id = settled ?? commonest?.[0] ?? unmarkedId({ set, label });
  return { id, main, shares, setOf: (object) => settled ?? markOf(object) ?? id };
}
