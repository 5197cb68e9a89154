import { asFailure, Failure } from '../../core/failure';
import { dig } from '../../core/json';
import { idOf, type KubeObject, type ObjectId } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { identityOf } from '../../core/sets/identity';
import { goesWithApplication, resourcesOf } from '../../core/tools/argocd/pruning';
import { declarationKindOf } from '../../core/tools/declarations';
import { goesWithKustomization, inventoryIn } from '../../core/tools/flux/pruning';
import { survivesUninstall } from '../../core/tools/helm/pruning';
import { recordIn } from '../../core/tools/helm/record';
import type { ConnectedCluster } from '../connected-cluster';
import { releaseRecord } from '../helm/record';
import { recordNameOf, releaseNameOf } from './flux/release-name';

/** What controllers delete because a declaration is deleted. */
export interface TakenAlong {
  objects: { live: KubeObject; holder: KubeObject }[];
  /** How many members could not be read. */
  unread: number;
}

interface Holdings {
  members: readonly ObjectId[];
  goes(member: KubeObject): boolean;
}

/** At any depth: a member can be a declaration too. */
export async function takenAlong(deleted: KubeObject, cluster: ConnectedCluster, inputs: Inputs): Promise<TakenAlong> {
  const taken: TakenAlong = { objects: [], unread: 0 };
  const holders = new Map([[identityOf(idOf(deleted)), deleted]]);
  for (const holder of holders.values()) {
    const holdings = await holdingsOf(holder, cluster, inputs);
    const reads = holdings?.members.map((id) => cluster.removalReader.liveOf(id, inputs).catch(asFailure));
    for (const live of await Promise.all(reads ?? [])) {
      if (live instanceof Failure) taken.unread++;
      else if (live && holdings?.goes(live) && !holders.has(identityOf(idOf(live)))) {
        taken.objects.push({ live, holder });
        holders.set(identityOf(idOf(live)), live);
      }
    }
  }
  return taken;
}

async function holdingsOf(
  holder: KubeObject,
  cluster: ConnectedCluster,
  inputs: Inputs,
): Promise<Holdings | undefined> {
  const kind = declarationKindOf(holder);
  // Its members are in another cluster, whatever has their names here.
  if (!kind || dig(holder, 'spec', 'kubeConfig')) return undefined;
  if (kind === 'Kustomization')
    return { members: inventoryIn(holder), goes: (member) => goesWithKustomization(holder, member) };
  if (kind === 'Application')
    return { members: resourcesOf(holder), goes: (member) => goesWithApplication(holder, member) };
  if (dig(holder, 'spec', 'suspend') === true) return undefined;

  const release = await cluster.releases.read(recordNameOf(holder), inputs);
  if (release && !(release instanceof Failure)) {
    const { members } = await releaseRecord(release, cluster, { doubtAbout: () => undefined }).inventory(inputs);
    return { members, goes: (member) => !survivesUninstall(recordIn(release, member).previous ?? member) };
  }
  const listed = inventoryIn(holder);
  const members =
    listed.length > 0 ? listed : (await cluster.releases.markedMembers(releaseNameOf(holder), [])).members;
  return { members, goes: (member) => !survivesUninstall(member) };
}
