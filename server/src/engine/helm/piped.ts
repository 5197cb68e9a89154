import { Failure } from '../../core/failure';
import { groupBy } from '../../core/maps';
import { idOf, type KubeObject, type ObjectId } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { Declared } from '../../core/sets/declared';
import { setKey } from '../../core/sets/identity';
import type { RenderedObject } from '../../core/sets/rendered';
import { helm } from '../../core/tools/helm';
import { isHook, takesPartIn } from '../../core/tools/helm/hooks';
import { sourcesIn } from '../../core/tools/helm/output';
import {
  byMemberKey,
  memberKey,
  type Release,
  releaseId,
  type ReleaseName,
  releaseTitle,
} from '../../core/tools/helm/release';
import { chartName } from '../../workspace/helm/chart';
import type { ConnectedCluster } from '../connected-cluster';
import { type LoadedSet, loadSet } from '../load-set';
import type { Services } from '../services';
import { doubtFromPostRenderer } from './caveats';
import { refusalsOf, releaseRecord } from './record';
import { releaseNameOf, releasesOf } from './scopes';

/** Takes piped output of `helm template` for the upgrade of the release that its live objects belong to. */
export async function asPipedRelease(loaded: LoadedSet, services: Services, inputs: Inputs): Promise<LoadedSet> {
  const cluster = loaded.link?.cluster;
  const [first] = loaded.rendered.objects;
  if (!first || !cluster || cluster instanceof Failure) return loaded;
  const sourceAt = sourcesIn(first.locate([]).text);
  const sourceOf = (rendered: RenderedObject) => sourceAt(rendered.locate([]).anchor.start);
  const { release: flag } = services.policy.helmFlags;
  if (!flag && !loaded.rendered.objects.every(sourceOf)) return loaded;

  const name = await releaseOfPipe(loaded, sourceOf(first)?.chart, cluster, services, inputs);
  if (!name) return loaded;
  const objects = loaded.rendered.objects
    .filter(
      (rendered) => takesPartIn('upgrade', rendered.object) && !/(^|\/)crds\//.test(sourceOf(rendered)?.template ?? ''),
    )
    .map((rendered) => ({ ...rendered, isTemplated: true }));
  const set = { ...loaded.set, id: releaseId(name), tool: 'helm' as const };
  const settings = { ...loaded.settings, namespace: name.namespace };
  const recognised = { ...loaded, set, settings, rendered: { ...loaded.rendered, objects }, inFocus: objects };

  const release = await cluster.releases.read(name, inputs);
  if (!release && flag) {
    const message = `There is no record of the release ${releaseTitle(name)}, so this is checked as its first install.`;
    return { ...recognised, problems: [...loaded.problems, { ...first.locate([]), message }] };
  }
  if (!release || release instanceof Failure) {
    const note = `No prune is predicted: the record of the release ${name.name} ${release ? 'could not be read' : 'was not found'}. Check the chart's folder instead.`;
    return { ...recognised, notes: [note] };
  }
  // `--show-only` and filters leave no trace, so the input itself can never show that it is whole.
  const isWhole = flag !== undefined || (await isAsTheChartRenders(objects, release, services, inputs));
  const doubt = `the input may be only a part of the release. If it is all of it, pass --release=${name.name}`;
  const certainty = { doubtAbout: (id: ObjectId) => (isWhole ? doubtFromPostRenderer(id, release) : doubt) };
  const refusals = await refusalsOf(release, cluster, inputs);
  const usesLookup = [...release.templates.values()].some((text) => /\{\{[^}]*\blookup\b/.test(text));
  return {
    ...recognised,
    record: releaseRecord(release, cluster, certainty),
    problems: [...loaded.problems, ...refusals.map((message) => ({ ...first.locate([]), message, isRefusal: true }))],
    notes: usesLookup
      ? ['The chart uses lookup, which finds nothing in `helm template` without --dry-run=server.']
      : [],
  };
}

/** Few charts write their objects' namespace, so the output can be of a release in another one than the context's. */
async function releaseOfPipe(
  loaded: LoadedSet,
  chart: string | undefined,
  cluster: ConnectedCluster,
  { policy }: Services,
  inputs: Inputs,
): Promise<ReleaseName | undefined> {
  const { release: flag } = policy.helmFlags;
  const { namespace } = loaded.settings;
  const marked = await markedRelease(loaded, cluster, inputs);
  if (marked && (flag ?? marked.name) === marked.name) return marked;

  const objects = loaded.rendered.objects.map(({ object }) => object);
  const search = chart && !namespace && { chartName: chart, traits: () => Promise.resolve({ name: chart, objects }) };
  const found = search ? await cluster.releases.find(search, loaded.set.path, inputs) : undefined;
  const likely: ReleaseName[] = [];
  for (const name of !found || found instanceof Failure ? [] : found.releases) {
    const release = await cluster.releases.read(name, inputs);
    const held = byMemberKey(!release || release instanceof Failure ? [] : release.objects, name.namespace);
    const shared = objects.filter((object) => held.has(memberKey(idOf(object), name.namespace)));
    if (flag ? name.name === flag : shared.length * 2 > objects.length) likely.push(name);
  }
  if (likely.length === 1) return likely[0];
  return flag ? { name: flag, namespace: namespace ?? cluster.info.defaultNamespace } : undefined;
}

/** The one that most of the live objects name. */
async function markedRelease(
  { rendered, settings }: LoadedSet,
  cluster: ConnectedCluster,
  inputs: Inputs,
): Promise<ReleaseName | undefined> {
  const members = await cluster.members.of(
    rendered.objects,
    settings.namespace,
    new Declared(rendered.objects),
    inputs,
  );
  const live = [...(await cluster.members.observe(members, inputs)).values()];
  const existing = live.filter(
    (each): each is KubeObject => each !== null && !(each instanceof Failure) && !isHook(each),
  );
  const groups = [
    ...groupBy(
      existing.flatMap((object) => helm.setOf(object) ?? []),
      setKey,
    ).values(),
  ];
  const [commonest] = groups.sort((a, b) => b.length - a.length);
  if (!commonest || commonest.length * 2 < existing.length) return undefined;
  return { name: commonest[0].name, namespace: commonest[0].namespace ?? '' };
}

/** Whether the chart in the workspace lacks, for this release, all that the input lacks. */
async function isAsTheChartRenders(
  piped: readonly RenderedObject[],
  release: Release,
  services: Services,
  inputs: Inputs,
): Promise<boolean> {
  const { workspace } = services;
  const held = byMemberKey(piped, release.namespace);
  const isLacking = ({ object }: { object: KubeObject }): boolean =>
    !held.has(memberKey(idOf(object), release.namespace));
  const lacking = byMemberKey(release.objects.filter(isLacking), release.namespace);
  if (lacking.size === 0) return true;

  const top = await workspace.topOf(workspace.roots(inputs)[0] ?? '', inputs);
  for (const chart of await workspace.valuesFiles.chartsIn(top, inputs)) {
    if ((await chartName(chart, workspace.files.reader(inputs))) !== release.chart) continue;
    const { scopes } = await releasesOf(chart, undefined, services, inputs);
    const scope = scopes.find((each) => setKey(releaseId(releaseNameOf(each))) === setKey(releaseId(release)));
    const { objects = [] } = scope ? (await loadSet(scope, services, inputs)).rendered : {};
    const rendered = byMemberKey(objects, release.namespace);
    if (objects.length > 0 && [...lacking.keys()].every((key) => !rendered.has(key))) return true;
  }
  return false;
}
