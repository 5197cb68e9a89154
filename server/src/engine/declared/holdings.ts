import { asFailure, Failure } from '../../core/failure';
import { idOf, type KubeObject, type ObjectId } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import type { Holdings } from '../../core/sets/holdings';
import { identityOf } from '../../core/sets/identity';
import { declarationKindOf } from '../../core/tools/declarations';
import type { HeadReads } from '../../tools/head-reader';
import { headReaders } from '../../tools/heads';
import type { ConnectedCluster } from '../connected-cluster';

/** What controllers delete because a declaration is deleted. */
export interface TakenAlong {
  objects: { live: KubeObject; holder: KubeObject }[];
  /** How many members could not be read. */
  unread: number;
}

/** At any depth: a member can be a declaration too. The rules are those of the deletion preview. */
export async function takenAlong(deleted: KubeObject, cluster: ConnectedCluster, inputs: Inputs): Promise<TakenAlong> {
  const reads = readsOf(cluster, inputs);
  const taken: TakenAlong = { objects: [], unread: 0 };
  const holders = new Map([[identityOf(idOf(deleted)), deleted]]);
  for (const holder of holders.values()) {
    const kind = declarationKindOf(holder);
    const holdings = kind && (await headReaders[kind].holdingsOf(holder, reads));
    if (!holdings) continue;
    const members = (await membersOf(holdings, cluster)).map((id) => reads.get(id).catch(asFailure));
    for (const live of await Promise.all(members)) {
      if (live instanceof Failure) taken.unread++;
      else if (live && goes(live, holdings) && !holders.has(identityOf(idOf(live)))) {
        taken.objects.push({ live, holder });
        holders.set(identityOf(idOf(live)), live);
      }
    }
  }
  return taken;
}

function goes(member: KubeObject, holdings: Holdings): boolean {
  const { spared, isRecord } = holdings.termsOf(member, {});
  return !spared && !isRecord;
}

async function membersOf({ listed, searchedIn, names }: Holdings, cluster: ConnectedCluster): Promise<ObjectId[]> {
  const { namespace, name } = (searchedIn && names.find(({ kind }) => kind === 'Release')) ?? {};
  const marked = namespace && name ? (await cluster.releases.markedMembers({ namespace, name }, [])).members : [];
  return [...listed, ...marked];
}

/** Through the caches that a check follows, so that a keystroke sends nothing. */
function readsOf(cluster: ConnectedCluster, inputs: Inputs): HeadReads {
  return {
    cluster: { kind: cluster.info.kind, catalog: () => cluster.catalog() },
    get: (id) => cluster.removalReader.liveOf(id, inputs),
    async release(name) {
      const release = await cluster.releases.read(name, inputs);
      if (release instanceof Failure) throw release;
      return release;
    },
  };
}
