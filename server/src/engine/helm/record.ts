import { Failure } from '../../core/failure';
import { Memo } from '../../core/memo';
import { groupKindOf, idOf, type KubeObject, type ObjectId } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { Declared } from '../../core/sets/declared';
import type { Inventory } from '../../core/sets/inventory';
import { wholeOf } from '../../core/sets/rendered';
import { listOf } from '../../core/text/phrases';
import { isHook } from '../../core/tools/helm/hooks';
import { upgradePruning } from '../../core/tools/helm/pruning';
import { recordIn } from '../../core/tools/helm/record';
import {
  byMemberKey,
  type ChartObject,
  memberKey,
  type Release,
  releaseId,
  type ReleaseName,
  releaseTitle,
} from '../../core/tools/helm/release';
import type { ToolRecords } from '../../core/tools/records';
import type { Analysis } from '../../workspace/helm/rendered';
import type { ConnectedCluster } from '../connected-cluster';
import type { Member } from '../members';

/** What a tool keeps about a set that is known by name, whatever the marks of the live objects say. */
export interface SetRecord {
  inventory(inputs: Inputs): Promise<Inventory>;
  /** The same records, by identity, for the same object. */
  recordsOf(manifest: KubeObject): ToolRecords;
}

type Certainty = Required<Pick<Inventory, 'doubtAbout'>>;

const admits = (manifest: KubeObject): boolean => !isHook(manifest);
const records = new Memo<ToolRecords>();

/** The release holds what its stored manifest does. */
export function releaseRecord(release: Release, cluster: ConnectedCluster, { doubtAbout }: Certainty): SetRecord {
  return {
    recordsOf: (manifest) => records.get(manifest, [release], () => ({ helm: recordIn(release, manifest) })),
    inventory: async (inputs) => ({
      id: releaseId(release),
      members: (await membersOf(release.objects, release, cluster, inputs)).map(({ manifest }) => idOf(manifest)),
      gaps: [],
      admits,
      doubtAbout,
      pruningOf: upgradePruning,
    }),
  };
}

/** Without the record, the marks tell. An unknown value may be what renders a member, unless the committed files do. */
export function markedRecord(
  name: ReleaseName,
  cluster: ConnectedCluster,
  known: Certainty & { analysis: Analysis; unread: string; areValuesGiven: boolean },
): SetRecord {
  const { analysis, unread, areValuesGiven } = known;
  const former = analysis.changes?.baseline.objects.filter(({ object }) => !isHook(object)) ?? [];
  const formerKeys = byMemberKey(former, name.namespace);
  const doubtAbout = (id: ObjectId): string | undefined =>
    known.doubtAbout(id) ??
    (areValuesGiven || formerKeys.has(memberKey(id, name.namespace))
      ? undefined
      : 'a stored value may be what renders it');
  const caveat = `This goes by the object's marks, because ${unread}.`;
  const helm = { unread };

  async function inventory(inputs: Inputs): Promise<Inventory> {
    const kinds = [...former, ...analysis.output.objects].map(({ object }) => object);
    const { members, unlisted } = await cluster.releases.markedMembers(name, kinds);
    const unseen = former.filter(({ object }) => unlisted.includes(groupKindOf(object)));
    return {
      id: releaseId(name),
      members: [...members, ...(await membersOf(unseen, name, cluster, inputs)).map(({ manifest }) => idOf(manifest))],
      gaps: [`only the usual kinds and the chart's own were searched, because ${helm.unread}`],
      admits,
      doubtAbout,
      pruningOf: (live, destination) => ({ ...upgradePruning(live, destination), caveat }),
    };
  }
  return { inventory, recordsOf: (manifest) => records.get(manifest, [helm.unread], () => ({ helm })) };
}

/** Why Helm will not upgrade a release, whatever the chart holds. */
export async function refusalsOf(release: Release, cluster: ConnectedCluster, inputs: Inputs): Promise<string[]> {
  const lead = `The upgrade of ${releaseTitle(release)} will be refused`;
  if (release.status.startsWith('pending-'))
    return [
      `${lead}: its revision ${release.revision} is ${release.status}, so Helm takes another operation to be in progress. If none is, roll the release back first.`,
    ];
  const members = cluster.info.kind === 'live' ? await membersOf(release.objects, release, cluster, inputs) : [];
  const gone = members.filter(({ home }) => home instanceof Failure && home.reason === 'unknown-kind');
  const kinds = listOf([...new Set(gone.map(({ manifest }) => `${manifest.kind} in ${manifest.apiVersion}`))], 3);
  const advice = 'Mend the record with the mapkubeapis plugin, or install the CRD again.';
  return gone.length > 0
    ? [`${lead}: its stored manifest has ${kinds}, which the cluster no longer serves. ${advice}`]
    : [];
}

function membersOf(
  objects: readonly ChartObject[],
  { namespace }: ReleaseName,
  cluster: ConnectedCluster,
  inputs: Inputs,
): Promise<Member[]> {
  const unplaced = objects.map(({ object }) => ({ object, file: '', locate: () => wholeOf('') }));
  return cluster.members.of(unplaced, namespace, new Declared([]), inputs);
}
