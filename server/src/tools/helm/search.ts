import pLimit from 'p-limit';
import { asFailure, Failure } from '../../core/failure';
import { groupBy } from '../../core/maps';
import { groupKindOf } from '../../core/object';
import { isSecret } from '../../core/secrets';
import { helm } from '../../core/tools/helm';
import { type ChartTraits, likeness } from '../../core/tools/helm/likeness';
import { type Release, type ReleaseName, releaseTitle } from '../../core/tools/helm/release';
import { type MarkedObjects, usualKinds } from './members';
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

/** What a search reads. Searches for several charts share the answers. */
export interface Reads {
  names: ReleaseRecords['names'];
  read: ReleaseRecords['read'];
  marked: MarkedObjects['of'];
  defaultNamespace: string;
}

export async function findReleases(reads: Reads, search: ReleaseSearch): Promise<FoundReleases> {
  const { namespace, names } = await recordedNames(reads, search.namespace);
  const limit = pLimit(downloadsAtOnce);
  const open = (some: readonly ReleaseName[]) =>
    Promise.all(some.map((name) => limit(() => reads.read(name).catch(asFailure))));
  const ofChart = (records: readonly (Release | Failure | undefined)[]): ReleaseName[] =>
    records.flatMap((each) =>
      each && !(each instanceof Failure) && each.chart === search.chartName
        ? { namespace: each.namespace, name: each.name }
        : [],
    );

  if (names && names.length <= mostOpened.open) {
    const releases = ofChart(await open(names));
    if (releases.length > 0) return { releases, namespace, unopened: 0 };
  }

  const marked = await markedReleases(reads, await search.traits(), search.namespace);
  const nearness = ({ namespace: own, name }: ReleaseName): number =>
    2 * Number(own === reads.defaultNamespace) + Number(name.includes(search.chartName));
  const nearestFirst = (some: readonly ReleaseName[]) => some.toSorted((a, b) => nearness(b) - nearness(a));
  const settled = new Set([...marked.like, ...marked.unlike].map(releaseTitle));
  const like = nearestFirst(marked.like).slice(0, mostOpened.like);
  const undecided = nearestFirst((names ?? []).filter((name) => !settled.has(releaseTitle(name))));
  const records = await open([...like, ...undecided.slice(0, mostOpened.open)]);
  const recorded = ofChart(records);
  // Marks have the last word where the record may not be read. Where there is none, they may be left over.
  const unrecorded = like.filter((_, i) => records[i] instanceof Failure || (!records[i] && recorded.length === 0));
  return {
    releases: [...groupBy([...recorded, ...unrecorded], releaseTitle).values()].map(([first]) => first),
    namespace: names && !namespace ? undefined : marked.namespace,
    unopened: marked.like.length + undecided.length - records.length,
  };
}

/** No names for a user who may not list Secrets. */
async function recordedNames(
  reads: Reads,
  given: string | undefined,
): Promise<{ namespace?: string; names?: ReleaseName[] }> {
  for (const namespace of scopesToTry(reads, given)) {
    const names = await reads.names(namespace).catch(asFailure);
    if (!(names instanceof Failure)) return { namespace, names };
    if (names.reason !== 'forbidden') throw names;
  }
  return {};
}

async function markedReleases(reads: Reads, traits: ChartTraits, given: string | undefined) {
  const own = [...groupBy(traits.objects, groupKindOf).values()]
    .map(([first]) => first)
    .filter((kind) => !isSecret(kind));
  const kinds = [...usualKinds, ...own.slice(-mostKinds)];
  let listed = await reads.marked(kinds, given);
  const namespace = listed.failures.size > 0 && listed.objects.length === 0 ? scopesToTry(reads, given).at(-1) : given;
  if (namespace !== given) listed = await reads.marked(kinds, namespace);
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
function scopesToTry({ defaultNamespace }: Reads, given: string | undefined): (string | undefined)[] {
  return given ? [given] : [undefined, defaultNamespace];
}
