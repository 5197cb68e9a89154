import { asFailure, Failure } from '../../../core/failure';
import { dig, equal, listAt, mapAt, stringAt } from '../../../core/json';
import { decodeText } from '../../../core/manifest/decode';
import type { KubeObject } from '../../../core/object';
import type { Inputs } from '../../../core/revisions';
import { differences } from '../../../core/sets/differences';
import { type Location, wholeOf } from '../../../core/sets/rendered';
import type { PackedChart, Release } from '../../../core/tools/helm/release';
import { beforeLists, merged, treeOf } from '../../../core/values/leaves';
import { readChart } from '../../../workspace/helm/chart';
import type { ChartAddress } from '../../../workspace/helm/packed';
import type { Layer } from '../../../workspace/helm/upgrade';
import { layerAt, valuesIn } from '../../../workspace/helm/values';
import type { Declaration } from '../declaration';
import { packedChart } from '../packed-chart';
import { type Site, within } from '../site';
import { referenced } from './referenced';
import { folderInSource } from './sources';

/** Where a HelmRelease's chart comes from. */
export interface ChartSource {
  /** Set where the checkout has it. */
  local?: { folder: string; valuesFiles: string[] };
  address: ChartAddress;
  /** Whether it is the chart that the release was last installed from. */
  isInstalled: boolean;
  /** The line that asks for another chart, where that is not in the HelmRelease. */
  changedAt?: Location;
}

export async function localChartOf(object: KubeObject, site: Site, inputs: Inputs): Promise<ChartSource['local']> {
  const spec = mapAt(object, 'spec', 'chart', 'spec');
  const from = { namespace: object.metadata.namespace, path: stringAt(spec, 'chart') ?? '' };
  const folder = (await folderInSource(spec.sourceRef, from, site, inputs))?.folder;
  return folder ? { folder, valuesFiles: valuesFilesOf(object).map((file) => within(site.top, file)) } : undefined;
}

export async function chartSourceOf(
  declaration: Declaration,
  release: Release | undefined,
  inputs: Inputs,
): Promise<ChartSource> {
  const { object, live, id, site } = declaration;
  const { chart = '', version = '*' } = mapAt(object, 'spec', 'chart', 'spec') as Record<string, string | undefined>;
  const local = await localChartOf(object, site, inputs);
  if (local) {
    const own = (await readChart(local.folder, site.services.workspace.files.reader(inputs)))?.get('version');
    // By default, Flux takes a chart from Git again only when its version changes.
    const followsCommits = dig(object, 'spec', 'chart', 'spec', 'reconcileStrategy') === 'Revision';
    const installed = release?.chartVersion ?? stringAt(live, 'status', 'history', 0, 'chartVersion');
    const isInstalled = !followsCommits && (!installed || installed.split('+')[0] === own?.string);
    return {
      local,
      address: { name: chart, version },
      isInstalled,
      changedAt: isInstalled ? undefined : own && { ...own.source, anchor: own.anchor },
    };
  }

  const reference = dig(object, 'spec', 'chartRef') ?? dig(object, 'spec', 'chart', 'spec', 'sourceRef');
  const [kind = '', name = '', namespace = id.namespace] = ['kind', 'name', 'namespace'].map((key) =>
    stringAt(reference, key),
  );
  const source = await referenced(
    { groupKind: `${kind}.source.toolkit.fluxcd.io`, namespace, name },
    declaration,
    inputs,
  );
  const url = stringAt(source.next, 'spec', 'url');
  const isSame = (...pointer: string[]): boolean =>
    equal(dig(object, 'spec', ...pointer), dig(live, 'spec', ...pointer));
  if (kind !== 'OCIRepository') {
    const isAsked =
      isSame('chart', 'spec', 'chart') && version === (stringAt(live, 'spec', 'chart', 'spec', 'version') ?? '*');
    const isInstalled = isAsked || (release?.chart === chart && release.chartVersion === version);
    return { address: { name: chart, version: (isInstalled && release?.chartVersion) || version, url }, isInstalled };
  }

  const changed = ['url', 'ref'].find(
    (key) => source.live && !equal(dig(source.next, 'spec', key), dig(source.live, 'spec', key)),
  );
  const [, folder, last = ''] = /^(.*)\/([^/]+)$/.exec(url ?? '') ?? [];
  const tag = stringAt(source.next, 'spec', 'ref', 'tag') ?? stringAt(source.next, 'spec', 'ref', 'semver') ?? '*';
  return {
    address: { name: last, version: tag, url: folder },
    isInstalled: !changed && isSame('chartRef', 'name'),
    changedAt: changed ? source.written?.locate(['spec', changed]) : undefined,
  };
}

/** The record's chart has the HelmRelease's values files merged in already. */
export async function packedFor(
  { address, isInstalled }: ChartSource,
  release: Release | undefined,
  { object, live, site }: Declaration,
): Promise<{ packed: PackedChart; layers: Layer[] } | Failure> {
  const hasSameFiles = equal(valuesFilesOf(object), valuesFilesOf(live ?? object));
  const recorded = isInstalled && hasSameFiles ? release?.packed() : undefined;
  if (recorded) return { packed: recorded, layers: [] };
  const packed = await packedChart(address, site).catch(asFailure);
  if (packed instanceof Failure) return packed;
  const texts = valuesFilesOf(object).map((name) =>
    decodeText(packed.files.get(name.replace(/^\.\//, '')) ?? new Uint8Array()),
  );
  const defaults = decodeText(packed.files.get('values.yaml') ?? new Uint8Array());
  return {
    packed,
    layers: [...withoutDefaults(defaults, texts), ...texts.map((text) => layerAt(wholeOf(''), valuesIn(text)))],
  };
}

/** The values files themselves are passed to Helm. */
export async function localLayers(
  { folder, valuesFiles }: Required<ChartSource>['local'],
  site: Site,
  inputs: Inputs,
): Promise<Layer[]> {
  const files = site.services.workspace.files.reader(inputs);
  const all = valuesFiles.length > 0 ? [within(folder, 'values.yaml'), ...valuesFiles] : [];
  const [defaults = '', ...texts] = await Promise.all(all.map((file) => files.text(file).catch(() => '')));
  return withoutDefaults(defaults, texts);
}

/** `valuesFiles` take the place of the chart's values.yaml. To Helm, a null takes a default out. */
function withoutDefaults(defaults: string, texts: readonly string[]): Layer[] {
  if (texts.length === 0) return [];
  const given = merged(...texts.map(valuesIn));
  const absent = differences(valuesIn(defaults), given).filter(
    (pointer) => dig(given, ...pointer) === undefined && beforeLists(pointer) === pointer,
  );
  return [layerAt(wholeOf(''), treeOf(absent.map((pointer) => ({ pointer, value: null }))))];
}

function valuesFilesOf(helmRelease: KubeObject): string[] {
  return listAt(helmRelease, 'spec', 'chart', 'spec', 'valuesFiles').filter((each) => typeof each === 'string');
}
