import { asFailure, Failure } from '../../core/failure';
import { findingsOnRemoval } from '../../core/findings/registry';
import { groupBy } from '../../core/maps';
import { idOf, type KubeObject } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { concealed, secretsWithin } from '../../core/sets/concealed';
import { identityOf } from '../../core/sets/identity';
import type { Deletion, Inventory, Pruning } from '../../core/sets/inventory';
import { objectsNaming } from '../../core/sets/mentions';
import type { Location, Problem } from '../../core/sets/rendered';
import { countOf, listOf } from '../../core/text/phrases';
import { declarationKindOf, declarationTitle } from '../../core/tools/declarations';
import type { SetId } from '../../core/tools/plan';
import type { ObservedSet } from '../observe-set';
import type { Removal } from '../results';
import type { Services } from '../services';
import type { Departed } from './certainty';
import { placeOfDeparted } from './place';

interface Leaving {
  live: KubeObject;
  pruning: Pruning;
  location: Location;
  formerFile?: string;
  namedBy: readonly KubeObject[];
  heir?: SetId;
  /** Set where it goes only because its declaration does. That one's finding counts it. */
  isTakenAlong?: boolean;
}

/** What the tool does with each object that has left, and what comes of that. */
export async function describeRemovals(
  departed: readonly Departed[],
  inventory: Inventory,
  observed: ObservedSet,
  services: Services,
  inputs: Inputs,
): Promise<{ removals: Removal[]; problems: Problem[] }> {
  const { cluster, members, declaration, rendered } = observed;
  const remaining = departed.length > 0 ? members.map(({ manifest }) => manifest) : [];
  const ids = departed.map(({ id }) => id);
  const heirs = declaration && (await (await import('../declared/heirs')).heirsOf(ids, observed, services, inputs));
  const problems: Problem[] = [];
  const found = departed.map(async (each): Promise<Leaving[]> => {
    const { id, formerFile } = each;
    const namedBy = objectsNaming(id, remaining);
    const location = await placeOfDeparted(each, namedBy, observed, services, inputs);
    const live = await cluster.removalReader.liveOf(id, inputs).catch(asFailure);
    if (live instanceof Failure)
      problems.push({
        ...location,
        message: `${id.kind} ${id.name} has left the set, but could not be read. ${live.message}`,
      });
    if (!live || live instanceof Failure) return [];
    const heir = heirs?.get(identityOf(id));
    const pruning = inventory.pruningOf(live, cluster.info.destination, heir);
    return pruning ? withMembers({ live, pruning, location, formerFile, namedBy, heir }, observed, inputs) : [];
  });
  // An object can both leave and go with a declaration that does.
  const ways = groupBy((await Promise.all(found)).flat(), ({ live }) => identityOf(idOf(live)));
  const leaving = [...ways.values()].map((all) => all.find(({ isTakenAlong }) => !isTakenAlong) ?? all[0]);

  const fallouts = await cluster.removalReader.falloutOf(
    leaving.flatMap(({ live, pruning }) => (pruning.action === 'delete' ? { live, cascade: pruning.cascade } : [])),
  );
  const removals = leaving.map(({ live, pruning, namedBy, heir, location, formerFile, isTakenAlong }): Removal => {
    const set = inventory.id;
    const all = findingsOnRemoval({ live, set, pruning, heir, fallout: fallouts.get(live), namedBy });
    const findings = all.filter(({ code }) => !isTakenAlong || code === 'data-loss');
    const shown = concealed(live, secretsWithin([live], rendered.secrets ?? []));
    return { live: shown, set, action: pruning.action, findings, location, formerFile };
  });
  return { removals, problems };
}

/** A Kustomization, HelmRelease or Application that is pruned can take all that it has deployed along. */
async function withMembers(leaving: Leaving, { cluster }: ObservedSet, inputs: Inputs): Promise<Leaving[]> {
  const { live, pruning } = leaving;
  if (pruning.action !== 'delete' || !declarationKindOf(live)) return [leaving];
  const { objects, unread } = await (await import('../declared/holdings')).takenAlong(live, cluster, inputs);
  const kinds = [...groupBy(objects, (each) => each.live.kind)].map(([kind, group]) => `${kind} (${group.length})`);
  const sentences = [
    objects.length > 0 && `What it has deployed goes too: ${listOf(kinds, 6)}.`,
    unread > 0 && `${countOf(unread, 'more member')} could not be read.`,
    pruning.caveat,
  ];
  const members = objects.map(({ live: member, holder }): Leaving => {
    const deletion: Deletion = {
      ...pruning,
      cause: `It goes with ${declarationTitle(idOf(holder))}, which is pruned.`,
      keep: { advice: `keep ${declarationTitle(idOf(live))}` },
    };
    return { ...leaving, live: member, pruning: deletion, namedBy: [], heir: undefined, isTakenAlong: true };
  });
  return [{ ...leaving, pruning: { ...pruning, caveat: sentences.filter(Boolean).join(' ') } }, ...members];
}
