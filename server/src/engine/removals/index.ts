import type { Inputs } from '../../core/revisions';
import { setTitle } from '../../core/sets/identity';
import type { Problem } from '../../core/sets/rendered';
import { countOf, listOf } from '../../core/text/phrases';
import type { Match } from '../match';
import type { ObservedSet } from '../observe-set';
import type { Peers } from '../peers';
import type { Removal } from '../results';
import type { Services } from '../services';
import { departedFrom } from './certainty';
import { describeRemovals } from './describe';
import { topOf } from './place';

export interface Removals {
  removals: Removal[];
  /** What could not be read of the inventory, or of the objects that have left. */
  problems: Problem[];
  notes: string[];
}

/** Inventory minus rendered objects, and what the tool does with each. */
export async function removalsFrom(
  observed: ObservedSet,
  match: Match,
  peers: Peers,
  services: Services,
  inputs: Inputs,
): Promise<Removals> {
  const all: Removals = { removals: [], problems: [], notes: [] };
  for (const inventory of observed.inventories.values()) {
    const { departed, note } = await departedFrom({ observed, inventory, match, peers }, services, inputs);
    const { removals, problems } = await describeRemovals(departed, inventory, observed, services, inputs);
    all.removals.push(...removals);
    all.problems.push(...problems);
    // Of a set that has merely taken some of these objects over, the files are bound to lack the rest.
    if (note && (match.main ?? inventory) === inventory) all.notes.push(note);
    if (inventory.gaps.length === 0) continue;
    const message = `A prune of ${setTitle(inventory.id)} may take more than is shown: ${listOf(inventory.gaps, 3)}.`;
    const first = observed.inFocus[0]?.rendered.locate([]);
    if (inventory.isIncomplete && first && !observed.set.isPartial) all.problems.push({ ...topOf(first), message });
    else all.notes.push(message);
  }
  return all;
}

/** Keeps the removals that the files in focus may have caused, and counts the others. */
export function withinFocus(all: Removals, { focus, label }: ObservedSet): Removals {
  if (!focus) return all;
  const removals = all.removals.filter(
    ({ location, formerFile }) => !formerFile || focus.includes(formerFile) || focus.includes(location.file),
  );
  const others = all.removals.length - removals.length;
  const note = `${countOf(others, 'object')} left ${label.name} through other files. Check all of it to see what is pruned.`;
  return { ...all, removals, notes: others > 0 ? [...all.notes, note] : all.notes };
}
