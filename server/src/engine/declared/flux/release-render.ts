import path from 'node:path';
import { asFailure, Failure } from '../../../core/failure';
import { dig, listAt, mapAt } from '../../../core/json';
import { Memo } from '../../../core/memo';
import { idOf, type KubeObject } from '../../../core/object';
import type { Inputs } from '../../../core/revisions';
import { type Rendered, wholeOf } from '../../../core/sets/rendered';
import { rewritten } from '../../../core/sets/rewritten';
import { byMemberKey, memberKey, type Release, type ReleaseName } from '../../../core/tools/helm/release';
import type { Analysis, RenderedChart } from '../../../workspace/helm/rendered';
import { layerAt } from '../../../workspace/helm/values';
import { patched } from '../../../workspace/kustomize/post-render';
import { type Declaration, placeIn, stampOf } from '../declaration';
import { type ChartSource, localLayers, packedFor } from './chart';
import { formerValuesOf, type ReleaseValues } from './values';

export interface Upgrading {
  declaration: Declaration;
  name: ReleaseName;
  chart: ChartSource;
  values: ReleaseValues;
  /** The record of what is installed, under whichever name. */
  release: Release | undefined;
  isFirstInstall: boolean;
}

const postRendered = new Memo<Promise<Rendered>>();

/** What helm-controller will hand to the cluster. */
export async function renderRelease(
  upgrading: Upgrading,
  inputs: Inputs,
): Promise<{ rendered: Rendered; analysis: Analysis } | Failure> {
  const { declaration, name, chart, values, release, isFirstInstall } = upgrading;
  const { site, object, live } = declaration;
  const { workspace } = site.services;
  if (values.obstacle) return values.obstacle;
  const preserves = dig(object, 'spec', 'upgrade', 'preserveValues') === true && !isFirstInstall;
  if (preserves && !release)
    return new Failure('render', "It preserves the release's stored values, which could not be read.");
  const source = chart.local ? undefined : await packedFor(chart, release, declaration);
  const cluster = await site.cluster.releases.access(inputs);
  if (source instanceof Failure) return source;
  if (cluster instanceof Failure) return cluster;

  const place = placeIn(
    declaration,
    ['spec', 'chartRef' in mapAt(object, 'spec') ? 'chartRef' : 'chart'],
    chart.local?.folder ?? site.top,
  );
  const ofChart = chart.local ? await localLayers(chart.local, site, inputs) : (source?.layers ?? []);
  const preserved = preserves && release ? [layerAt(wholeOf(''), release.storedValues)] : [];
  const layers = [...ofChart, ...preserved, ...values.layers];
  const formerValues = live && !isFirstInstall ? formerValuesOf(live, values, object) : undefined;
  const declared = { place, layers, formerValues, secretValues: values.secretValues, packed: source?.packed };
  const parts = [
    cluster.stamp,
    release?.stamp,
    source?.packed.stamp,
    isFirstInstall,
    formerValues,
    layers.map((each) => each.values),
  ];
  const stamp = stampOf(parts, [place, ...layers.map(({ root }) => root.source)]);
  const step = {
    type: 'helm',
    chart: chart.local?.folder ?? path.join(site.top, chart.address.name),
    values: chart.local?.valuesFiles ?? [],
    release: name.name,
    namespace: name.namespace,
  } as const;
  const upgrade = { stamp, isFirstInstall, release: isFirstInstall ? undefined : release, cluster, declared };
  try {
    const output = await workspace.renderer.renderChart(step, upgrade, inputs);
    const steps = listAt(object, 'spec', 'postRenderers');
    const rendering = postRendered.get(output, [JSON.stringify(steps)], () =>
      afterPostRenderers(output, object, name, workspace.env),
    );
    return { rendered: await rendering, analysis: output.analysis };
  } catch (error) {
    return asFailure(error);
  }
}

async function afterPostRenderers(
  output: RenderedChart,
  helmRelease: KubeObject,
  { namespace }: ReleaseName,
  env: NodeJS.ProcessEnv,
): Promise<Rendered> {
  const steps = listAt(helmRelease, 'spec', 'postRenderers');
  if (steps.length === 0) return output;
  let objects = output.objects.map(({ object }) => object);
  for (const step of steps) objects = await patched(objects, mapAt(step, 'kustomize'), env);

  const after = byMemberKey(
    objects.map((object) => ({ object })),
    namespace,
  );
  const before = byMemberKey(output.objects, namespace);
  if ([...after.keys()].some((key) => !before.has(key)))
    throw new Failure('render', 'A post-renderer renames an object, which cannot be followed.');
  return rewritten(output, (each) => {
    const object = after.get(memberKey(idOf(each.object), namespace))?.object;
    return object && { ...each, object, allows: () => false };
  });
}
