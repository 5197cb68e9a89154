import path from 'node:path';
import { Failure } from '../../core/failure';
import { withHighest } from '../../core/maps';
import { countOf, listOf } from '../../core/text/phrases';
import { anyRelease } from '../../core/tools/helm/likeness';
import { type Release, type ReleaseName, releaseTitle } from '../../core/tools/helm/release';
import { changedValues } from '../../core/values/leaves';
import { chartName, readChart, readCode } from '../../workspace/helm/chart';
import type { ConnectedCluster } from '../connected-cluster';
import { adviceOn, affinityOf, type Question } from './question';

/** The releases of a chart in a cluster. Rejects with a Failure where there is none. */
export async function installed(
  question: Question,
  cluster: ConnectedCluster,
  namespace: string | undefined,
): Promise<{ release: string; namespace: string }[]> {
  const { chart, services, inputs } = question;
  const { workspace } = services;
  const name = await chartName(chart, workspace.files.reader(inputs, 'saved'));
  const traits = async () => ({ name, objects: await workspace.formerObjects.ofChart(chart, anyRelease) });
  const found = await cluster.releases.find({ chartName: name, traits, namespace }, chart, inputs);
  if (found instanceof Failure)
    throw new Failure(found.reason, `The chart's release could not be looked for. ${found.message}`);

  const verdicts = await Promise.all(found.releases.map((each) => isOfThisChart(each, name, cluster, question)));
  const own = found.releases.filter((_, index) => verdicts[index]);
  if (own.length > 0) return own.map((each) => ({ release: each.name, namespace: each.namespace }));

  const place = cluster.info.kind === 'snapshot' ? 'the snapshot' : `context ${cluster.info.name}`;
  const sentences = [
    `No release of the chart ${name} was found in ${found.namespace ? `namespace ${found.namespace} of ` : ''}${place}, so nothing was checked.`,
    found.releases.length > 0 &&
      `Another chart of that name may be behind ${listOf(found.releases.map(releaseTitle), 3)}.`,
    found.unopened > 0 && `${countOf(found.unopened, 'release')} whose objects do not resemble it went unread.`,
    adviceOn('release', services),
  ];
  throw new Failure('not-found', sentences.filter(Boolean).join(' '));
}

/** A name alone proves little: many charts are called nginx, and a repository can have one for each environment. */
async function isOfThisChart(
  name: ReleaseName,
  chartsName: string,
  { releases }: ConnectedCluster,
  question: Question,
): Promise<boolean> {
  const { chart, services, inputs } = question;
  const { workspace } = services;
  const files = workspace.files.reader(inputs, 'saved');
  const record = await releases.read(name, inputs);
  const release = record instanceof Failure ? undefined : record;
  if (release && !(await resembles(release, question))) return false;

  const namesakes = new Set([chart]);
  for (const other of await workspace.valuesFiles.chartsIn(await workspace.topOf(chart, inputs), inputs))
    if ((await chartName(other, files)) === chartsName) namesakes.add(other);
  if (namesakes.size === 1) return true;
  const measured = await Promise.all(
    [...namesakes].map(async (each) => ({
      chart: each,
      distance: release ? await distanceOf(release, { ...question, chart: each }) : 0,
    })),
  );
  const closest = withHighest(measured, ({ distance }) => -distance);
  const [best, rival] = withHighest(closest, (each) => affinityOf(each.chart, name));
  return best?.chart === chart && !rival;
}

/** Whether the release's chart can be an earlier or later state of this one. */
async function resembles(
  { chartVersion, templates }: Release,
  { chart, services, inputs }: Question,
): Promise<boolean> {
  const files = services.workspace.files.reader(inputs, 'saved');
  if ((await readChart(chart, files))?.get('version')?.string === chartVersion) return true;
  const own = new Map([...(await readCode(chart, files)).templates].filter(([name]) => name.startsWith('templates/')));
  const shared = [...own.keys()].filter((name) => templates.has(name));
  const hasTwin = shared.some((name) => own.get(name)?.trim() && own.get(name) === templates.get(name));
  return hasTwin || shared.length * 2 >= Math.max(own.size, templates.size);
}

/** In how many templates and defaults a chart differs from the release's. Its values count as they have been committed. */
async function distanceOf(
  { defaults, templates }: Release,
  { chart, services: { workspace }, inputs }: Question,
): Promise<number> {
  const { versions } = await workspace.valuesFiles.historyOf(path.join(chart, 'values.yaml'), inputs);
  const committed = versions.length > 1 ? versions.slice(0, -1) : versions;
  const own = (await readCode(chart, workspace.files.reader(inputs, 'saved'))).templates;
  const changedTemplates = [...templates].filter(([name, text]) => own.get(name) !== text).length;
  return changedTemplates + Math.min(...committed.map((version) => changedValues(defaults, version()).length));
}
