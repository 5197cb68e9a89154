import { Failure } from '../core/failure';
import { idOf, type KubeObject } from '../core/object';
import type { Inputs } from '../core/revisions';
import { isSecret } from '../core/secrets';
import type { Declared } from '../core/sets/declared';
import { identityOf, setKey } from '../core/sets/identity';
import type { Inventory } from '../core/sets/inventory';
import type { RenderedObject } from '../core/sets/rendered';
import type { SetId } from '../core/tools/plan';
import { markedSetOf } from '../core/tools/registry';
import { filesOf, isPlain } from '../workspace/apply-set';
import type { ConnectedCluster } from './connected-cluster';
import { formerObjectsOf } from './former-objects';
import type { LoadedSet } from './load-set';
import type { Member } from './members';
import type { Services } from './services';

/** A set beside what the cluster has of it. */
export interface ObservedSet extends Omit<LoadedSet, 'inFocus'> {
  cluster: ConnectedCluster;
  members: readonly Member[];
  inFocus: readonly Member[];
  /** The live objects of the members in focus, and of others where those tell too little. */
  live: ReadonlyMap<Member, KubeObject>;
  /** Set where some member may exist although it could not be read. */
  hasUnread: boolean;
  /** Those of the live sets that the objects are marked for, by the mark's `setKey`. */
  inventories: ReadonlyMap<string, Inventory>;
}

/** Few enough to be read one by one, without a list of their collection. */
const sampleSize = 8;

export async function observeSet(
  loaded: LoadedSet,
  cluster: ConnectedCluster,
  declared: Declared,
  services: Services,
  inputs: Inputs,
): Promise<ObservedSet> {
  // What has failed is tried again then.
  inputs.add(services.refreshes.routine);
  const membersOf = (objects: readonly RenderedObject[]): Promise<Member[]> =>
    cluster.members.of(objects, loaded.settings.namespace, declared, inputs);
  const members = await membersOf(loaded.rendered.objects);
  const wanted = new Set(loaded.inFocus);
  const inFocus = members.filter(({ rendered }) => wanted.has(rendered));

  const answers = await cluster.members.observe(inFocus, inputs);
  const hasUnread = [...answers.values()].some((answer) => answer instanceof Failure);
  let live = existing(answers);
  const sample = async (others: readonly Member[]): Promise<Map<Member, KubeObject>> => {
    const some = others.filter(({ manifest }) => !isSecret(manifest)).slice(0, sampleSize);
    return existing(await cluster.members.observe(some, inputs));
  };
  if (live.size === 0 && !hasUnread && !loaded.declaration) {
    live = await sample(members.filter(({ rendered }) => !wanted.has(rendered)));
    if (live.size === 0) live = await sample(await membersOf(await objectsAround(loaded, services, inputs)));
  }

  if (loaded.record) {
    const inventory = await loaded.record.inventory(inputs);
    return {
      ...loaded,
      cluster,
      members,
      inFocus,
      live,
      hasUnread,
      inventories: new Map([[setKey(inventory.id), inventory]]),
    };
  }
  let inventories = await inventoriesOf(live, members, cluster);
  // Whether a prune is sure depends on the marks of all the members, whichever file is looked at.
  if (inFocus.length < members.length && lacksAny(members, inventories)) {
    live = new Map([...live, ...existing(await cluster.members.observe(members, inputs))]);
    inventories = await inventoriesOf(live, members, cluster);
  }
  return { ...loaded, cluster, members, inFocus, live, hasUnread, inventories };
}

async function inventoriesOf(
  live: ObservedSet['live'],
  members: readonly Member[],
  { tools }: ConnectedCluster,
): Promise<Map<string, Inventory>> {
  const marks = new Map([...live.values()].flatMap((object) => byKey(markedSetOf(object))));
  const ids = marks.size > 0 ? members.map(({ manifest }) => idOf(manifest)) : [];
  const inventories = new Map<string, Inventory>();
  for (const [key, mark] of marks) {
    const inventory = await tools.inventoryOf(mark, ids);
    if (inventory) inventories.set(key, inventory);
  }
  return inventories;
}

function lacksAny(members: readonly Member[], inventories: ObservedSet['inventories']): boolean {
  const held = new Set(inventories.size > 0 ? members.map(({ identity }) => identity) : []);
  return [...inventories.values()].some((inventory) => inventory.members.some((id) => !held.has(identityOf(id))));
}

/** What tells of a set whose own objects are all new: the rest of its folder, or what it held before. */
async function objectsAround(
  loaded: LoadedSet,
  services: Services,
  inputs: Inputs,
): Promise<readonly RenderedObject[]> {
  const { set } = loaded;
  if (!set.isPartial) return formerObjectsOf(loaded, services, inputs);
  if (!isPlain(set)) return [];
  const { workspace } = services;
  const own = new Set(filesOf(set));
  const siblings = (await workspace.layoutAround(set.path, inputs).plainFilesIn(set.path)).filter(
    (file) => !own.has(file),
  );
  const objects: RenderedObject[] = [];
  for (const file of siblings.slice(0, sampleSize)) {
    const parsed = await workspace.manifests.in(file, inputs);
    if (!(parsed instanceof Failure)) objects.push(...parsed.rendered.objects.slice(0, sampleSize));
  }
  return objects;
}

function existing(answers: ReadonlyMap<Member, KubeObject | null | Failure>): Map<Member, KubeObject> {
  const live = new Map<Member, KubeObject>();
  for (const [member, answer] of answers) if (answer && !(answer instanceof Failure)) live.set(member, answer);
  return live;
}

function byKey(mark: SetId | undefined): [string, SetId][] {
  return mark ? [[setKey(mark), mark]] : [];
}
