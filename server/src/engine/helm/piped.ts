import { Failure } from '../../core/failure';
import { groupBy } from '../../core/maps';
import { idOf, type KubeObject } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { Declared } from '../../core/sets/declared';
import { setKey } from '../../core/sets/identity';
import type { RenderedObject } from '../../core/sets/rendered';
import { helm } from '../../core/tools/helm';
import { isHook, takesPartIn } from '../../core/tools/helm/hooks';
import { sourcesIn } from '../../core/tools/helm/output';
import {
  byMemberKey,
  type ChartObject,
  memberKey,
  type Release,
  releaseId,
  type ReleaseName,
} from '../../core/tools/helm/release';
import { chartName } from '../../workspace/helm/chart';
import type { ConnectedCluster } from '../connected-cluster';
import { type LoadedSet, loadSet } from '../load-set';
import type { Services } from '../services';
import { refusalsOf, releaseRecord } from './record';
import { releaseNameOf, releasesOf } from './scopes';

/** Of a release's objects, how many the input must hold to pass for all of it where nothing else can tell. */
const leastShare = 2 / 3;

/** Takes piped output of `helm template` for the upgrade of the release that its live objects belong to. */
export async function asPipedRelease(loaded: LoadedSet, services: Services, inputs: Inputs): Promise<LoadedSet> {
  const cluster = loaded.link?.cluster;
  const [first] = loaded.rendered.objects;
  if (!first || !cluster || cluster instanceof Failure) return loaded;
  const sourceAt = sourcesIn(first.locate([]).text);
  const sourceOf = (rendered: RenderedObject) => sourceAt(rendered.locate([]).anchor.start);
  const { release: flag } = services.policy.helmFlags;
  if (!flag && !loaded.rendered.objects.every(sourceOf)) return loaded;

  const name = flag
    ? { name: flag, namespace: loaded.settings.namespace ?? cluster.info.defaultNamespace }
    : await markedRelease(loaded, cluster, inputs);
  if (!name) return loaded;
  const objects = loaded.rendered.objects
    .filter(
      (rendered) => takesPartIn('upgrade', rendered.object) && !/(^|\/)crds\//.test(sourceOf(rendered)?.template ?? ''),
    )
    .map((rendered) => ({ ...rendered, isTemplated: true }));
  const set = { ...loaded.set, id: releaseId(name), tool: 'helm' as const };
  const recognised = { ...loaded, set, rendered: { ...loaded.rendered, objects }, inFocus: objects };

  const release = await cluster.releases.read(name, inputs);
  if (!release || release instanceof Failure) {
    const note = `No prune is predicted: the record of the release ${name.name} ${release ? 'could not be read' : 'was not found'}. Check the chart's folder instead.`;
    return { ...recognised, notes: [note] };
  }
  const piped = objects.map((rendered) => ({ object: rendered.object, template: sourceOf(rendered)?.template ?? '' }));
  const isSure = flag !== undefined || (await isAsTheChartRenders(piped, release, services, inputs));
  const isWhole = isSure || looksWhole(piped, release);
  const doubt = 'the input may be only a part of the release. If it is all of it, pass --release';
  const certainty = {
    doubtAbout: () => (isWhole ? undefined : doubt),
    caveat: isSure ? undefined : 'This takes the input for the whole release.',
  };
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
  piped: readonly ChartObject[],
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

/** `--show-only` and filters leave no trace. But they rarely keep most of a release and drop only what a condition guards. */
function looksWhole(piped: readonly ChartObject[], { objects, templates, namespace }: Release): boolean {
  const held = byMemberKey(piped, namespace);
  const lacking = objects.filter(({ object }) => !held.has(memberKey(idOf(object), namespace)));
  const isGuarded = ({ template }: ChartObject): boolean => {
    const text = templates.get(template);
    return text === undefined || /\{\{-?\s*(if|with|range)\b/.test(text.split(/^(?:apiVersion|kind):/m)[0] ?? '');
  };
  const spansTemplates = new Set(piped.map(({ template }) => template)).size > 1;
  return (
    spansTemplates && lacking.every(isGuarded) && 1 - lacking.length / objects.length >= leastShare - Number.EPSILON
  );
}
