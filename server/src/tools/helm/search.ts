import pLimit from 'p-limit';
import type { Cluster } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import { groupBy } from '../../core/maps';
import { groupKindOf } from '../../core/object';
import { isSecret } from '../../core/secrets';
import { helm } from '../../core/tools/helm';
import { type ChartTraits, likeness } from '../../core/tools/helm/likeness';
import { type ReleaseName, releaseTitle } from '../../core/tools/helm/release';
import { markedObjects, usualKinds } from './members';
import type { ReleaseRecords } from './records';

// Only a record names its chart, and a cluster can hold thousands. So the live objects say which ones to open.

export interface ReleaseSearch {
  chartName: string;
  /** Asked for only where there are too many records to open them all. */
  traits(): Promise<ChartTraits>;
  /** Without it, all that the user may see. */
  namespace?: string;
}

export interface FoundReleases {
  releases: ReleaseName[];
  /** Where it was looked for: one namespace, or without one, all. */
  namespace?: string;
  /** How many releases may be of the chart, although nothing says so, and were not opened. */
  unopened: number;
}

const mostOpened = { like: 60, open: 10 };
const mostKinds = 8;
const downloadsAtOnce = 4;

export async function findReleases(
  cluster: Cluster,
  records: ReleaseRecords,
  search: ReleaseSearch,
): Promise<FoundReleases> {
  const { namespace, names } = await recordedNames(cluster, records, search.namespace);
  const isOfChart = async (name: ReleaseName): Promise<boolean | undefined> => {
    const release = await records.read(name).catch(asFailure);
    return release && !(release instanceof Failure) ? release.chart === search.chartName : undefined;
  };
  const limit = pLimit(downloadsAtOnce);
  const verdictsOn = (some: readonly ReleaseName[]) => Promise.all(some.map((name) => limit(isOfChart, name)));

  if (names && names.length > 0 && names.length <= mostOpened.open) {
    const verdicts = await verdictsOn(names);
    if (verdicts.includes(true) && !verdicts.includes(undefined))
      return { releases: names.filter((_, index) => verdicts[index]), namespace, unopened: 0 };
  }

  const marked = await markedReleases(cluster, await search.traits(), search.namespace);
  const isNear = ({ namespace: own, name }: ReleaseName): number =>
    2 * Number(own === cluster.defaultNamespace) + Number(name.includes(search.chartName));
  const nearestFirst = (some: readonly ReleaseName[]) => some.toSorted((a, b) => isNear(b) - isNear(a));
  const settled = new Set([...marked.like, ...marked.unlike].map(releaseTitle));
  const like = nearestFirst(marked.like).slice(0, mostOpened.like);
  const open = nearestFirst((names ?? []).filter((name) => !settled.has(releaseTitle(name))));
  const tried = [...like, ...open.slice(0, mostOpened.open)];
  const verdicts = await verdictsOn(tried);
  return {
    // Where a record cannot be read, the marks have the last word.
    releases: tried.filter((_, index) => verdicts[index] ?? index < like.length),
    namespace: names && !namespace ? undefined : marked.namespace,
    unopened: marked.like.length + open.length - tried.length,
  };
}

/** No names for a user who may not list Secrets. */
async function recordedNames(
  cluster: Cluster,
  records: ReleaseRecords,
  given: string | undefined,
): Promise<{ namespace?: string; names?: ReleaseName[] }> {
  for (const namespace of scopesToTry(cluster, given)) {
    const names = await records.names(namespace).catch(asFailure);
    if (!(names instanceof Failure)) return { namespace, names };
    if (names.reason !== 'forbidden') throw names;
  }
  return {};
}

async function markedReleases(cluster: Cluster, traits: ChartTraits, given: string | undefined) {
  const own = [...groupBy(traits.objects, groupKindOf).values()]
    .map(([first]) => first)
    .filter((kind) => !isSecret(kind));
  const kinds = [...usualKinds, ...own.slice(-mostKinds)];
  let listed = await markedObjects(cluster, kinds, given);
  const namespace =
    listed.failures.size > 0 && listed.objects.length === 0 ? scopesToTry(cluster, given).at(-1) : given;
  if (namespace !== given) listed = await markedObjects(cluster, kinds, namespace);
  const [failure] = listed.failures.values();
  if (failure && listed.objects.length === 0) throw failure;

  const marks = listed.objects.flatMap((object) => {
    const id = helm.setOf(object);
    return id?.namespace ? { object, release: { namespace: id.namespace, name: id.name } } : [];
  });
  const verdicts = [...groupBy(marks, ({ release }) => releaseTitle(release)).values()].map((group) => {
    const [{ release }] = group;
    return {
      release,
      verdict: likeness(
        traits,
        release.name,
        group.map(({ object }) => object),
      ),
    };
  });
  const withVerdict = (wanted: string): ReleaseName[] =>
    verdicts.flatMap(({ release, verdict }) => (verdict === wanted ? release : []));
  return { like: withVerdict('like'), unlike: withVerdict('unlike'), namespace };
}

/** Many users may list only in their own namespace. */
function scopesToTry(cluster: Cluster, given: string | undefined): (string | undefined)[] {
  return given ? [given] : [undefined, cluster.defaultNamespace];
}
