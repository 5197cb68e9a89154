import { asFailure, Failure } from '../../core/failure';
import { findingsOnRemoval } from '../../core/findings/registry';
import type { KubeObject } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { concealed, secretsWithin } from '../../core/sets/concealed';
import { setTitle } from '../../core/sets/identity';
import type { Inventory } from '../../core/sets/inventory';
import { objectsNaming } from '../../core/sets/mentions';
import { type Location, type Problem, wholeOf } from '../../core/sets/rendered';
import { countOf, listOf } from '../../core/text/phrases';
import { declarationOf } from '../../workspace/apply-set';
import { type Departed, departedFrom } from './certainty';
import type { Match } from '../match';
import type { ObservedSet } from '../observe-set';
import type { Peers } from '../peers';
import type { Removal } from '../results';
import type { Services } from '../services';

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
    const { removals, problems } = await describe(departed, inventory, observed, services, inputs);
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

async function describe(
  departed: readonly Departed[],
  inventory: Inventory,
  observed: ObservedSet,
  services: Services,
  inputs: Inputs,
): Promise<Omit<Removals, 'notes'>> {
  const { cluster, members } = observed;
  const remaining = members.map(({ manifest }) => manifest);
  const found = await Promise.all(
    departed.map(async (each) => {
      const namedBy = objectsNaming(each.id, remaining);
      const location = await locate(each, namedBy, observed, services, inputs);
      return { ...each, namedBy, location, live: await cluster.removalReader.liveOf(each.id, inputs).catch(asFailure) };
    }),
  );
  const problems = found.flatMap(({ id, live, location }) =>
    live instanceof Failure
      ? { ...location, message: `${id.kind} ${id.name} has left the set, but could not be read. ${live.message}` }
      : [],
  );
  const leaving = found.flatMap(({ live, ...rest }) =>
    !live || live instanceof Failure
      ? []
      : { ...rest, live, pruning: inventory.pruningOf(live, cluster.info.destination) },
  );
  const fallouts = await cluster.removalReader.falloutOf(
    leaving.flatMap(({ live, pruning }) => (pruning.action === 'delete' ? { live, cascade: pruning.cascade } : [])),
  );
  const removals = leaving.map(({ live, pruning, namedBy, location, formerFile }): Removal => {
    const set = inventory.id;
    const findings = findingsOnRemoval({ live, set, pruning, fallout: fallouts.get(live), namedBy });
    const shown = concealed(live, secretsWithin([live], observed.rendered.secrets ?? []));
    return { live: shown, set, action: pruning.action, findings, location, formerFile };
  });
  return { removals, problems };
}

/** The line that leaves it out; else the file that had it; else an object that still names it; else the declaration. */
async function locate(
  { id, formerFile }: Departed,
  namedBy: readonly KubeObject[],
  { set, rendered, members }: ObservedSet,
  { workspace }: Services,
  inputs: Inputs,
): Promise<Location> {
  const omission = rendered.omissionOf?.(id, formerFile);
  if (omission) return omission;
  const files = workspace.files.reader(inputs);
  const neighbour = members.find((member) => member.rendered.file === formerFile);
  if (neighbour) return topOf(neighbour.rendered.locate([]));
  if (formerFile && (await files.isFile(formerFile))) return wholeOf(formerFile);
  const user = members.find(({ manifest }) => namedBy.includes(manifest)) ?? members[0];
  return user ? topOf(user.rendered.locate([])) : wholeOf(await declarationOf(set, files));
}

/** The first line of an object stands for its file. Its `kind` is where findings on the object itself go. */
function topOf({ file, text, anchor, manifest }: Location): Location {
  return { file, text, anchor: manifest?.locate(['apiVersion']).anchor ?? anchor };
}
