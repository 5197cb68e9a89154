import path from 'node:path';
import { Failure } from '../../../core/failure';
import { dig, equal, type JsonObject, listAt, mapAt, stringAt } from '../../../core/json';
import { decodeText } from '../../../core/manifest/decode';
import type { KubeObject } from '../../../core/object';
import type { Inputs } from '../../../core/revisions';
import { type Location, type Rendered, wholeOf } from '../../../core/sets/rendered';
import { takesPartInSync } from '../../../core/tools/argocd/hooks';
import { assignedValue, pointerOfKey } from '../../../core/values/assignment';
import { merged, withPart } from '../../../core/values/leaves';
import type { Layer } from '../../../workspace/helm/upgrade';
import { layerAt, valuesIn } from '../../../workspace/helm/values';
import { type Declaration, placeIn, stampOf } from '../declaration';
import { inlineLayers } from '../layers';
import { packedChart } from '../packed-chart';
import { within } from '../site';
import { type Source, valueFilesOf } from './sources';

/** Argo CD only runs `helm template`: always as an install, and with a `lookup` that finds nothing. Rejects with a Failure. */
export async function renderHelm(
  source: Source,
  place: Location,
  declaration: Declaration,
  inputs: Inputs,
): Promise<Rendered> {
  const { site, object, live, id } = declaration;
  const { options, folder } = source;
  const helm = mapAt(options, 'helm');
  const { files, inChart, foreign } = await valueFilesOf(source, object, site, inputs);
  if (foreign) throw new Failure('render', `It takes values from ${foreign}, which is not this repository.`);
  const access = await site.cluster.releases.access(inputs);
  if (access instanceof Failure) throw access;

  const [name = '', version = '*', url = ''] = ['chart', 'targetRevision', 'repoURL'].map((key) =>
    stringAt(options, key),
  );
  const packed = folder
    ? undefined
    : await packedChart({ name, version, url: url.includes('://') ? url : `oci://${url}` }, site);
  const { layers: set, flags: setFlags } = parametersOf(source, declaration);
  const layers = [
    ...inChart.map((file) => layerAt(wholeOf(''), valuesIn(decodeText(packed?.files.get(file) ?? new Uint8Array())))),
    ...inlineValues(source, declaration),
    ...set,
  ];
  const flags = [
    ...(helm.skipCrds === true ? [] : ['--include-crds']),
    ...(helm.skipSchemaValidation === true ? ['--skip-schema-validation'] : []),
    ...setFlags,
    ...(folder ? fileParametersOf(helm, folder, site.top) : []),
  ];
  const formerValues =
    live &&
    merged(
      ...inlineValues(source, { ...declaration, object: live, written: undefined }, true).map(({ values }) => values),
      ...parametersOf(
        { ...source, options: mapAt(live, 'spec', ...source.pointer) },
        { ...declaration, written: undefined },
      ).layers.map(({ values }) => values),
    );
  const stamp = stampOf(
    [access.stamp, packed?.stamp, flags, formerValues, layers.map(({ values }) => values)],
    [place, ...layers.map(({ root }) => root.source)],
  );
  const step = {
    type: 'helm',
    chart: folder ?? path.join(site.top, name),
    values: files,
    release: stringAt(helm, 'releaseName') || id.name,
    namespace: stringAt(helm, 'namespace') || stringAt(object, 'spec', 'destination', 'namespace'),
  } as const;
  const cluster = { ...access, find: () => Promise.resolve([]) };
  const declared = { place, layers, flags, packed, formerValues, takesPart: takesPartInSync };
  return site.services.workspace.renderer.renderChart(step, { stamp, isFirstInstall: true, cluster, declared }, inputs);
}

/** `valuesObject` replaces `values`. */
function inlineValues({ options, pointer }: Source, declaration: Declaration, isAsDeclared = false): Layer[] {
  const own = mapAt(declaration.object, 'spec', ...pointer, 'helm');
  const helm = isAsDeclared ? own : mapAt(options, 'helm');
  const key = helm.valuesObject ? 'valuesObject' : 'values';
  if (equal(helm[key], own[key])) return inlineLayers(declaration, ['spec', ...pointer, 'helm', key]);
  return [layerAt(wholeOf(''), key === 'values' ? valuesIn(stringAt(helm, key) ?? '') : mapAt(helm, key))];
}

/** A layer can be traced to its line. A number stays a flag, since Helm types it otherwise in a file. */
function parametersOf({ options, pointer }: Source, declaration: Declaration): { layers: Layer[]; flags: string[] } {
  const layers: Layer[] = [];
  const flags: string[] = [];
  for (const [index, parameter] of listAt(options, 'helm', 'parameters').entries()) {
    const name = stringAt(parameter, 'name') ?? '';
    const text = withBuildEnvironment(stringAt(parameter, 'value') ?? '', options, declaration.object);
    const isText = dig(parameter, 'forceString') === true;
    const value = isText ? text : assignedValue(text);
    if (['string', 'boolean'].includes(typeof value) && !/[[{\\]/.test(name + text)) {
      const place = placeIn(declaration, ['spec', ...pointer, 'helm', 'parameters', index, 'value'], '');
      layers.push(layerAt(place, withPart({}, pointerOfKey(name), value) as JsonObject));
    } else {
      const escaped = /^\{.*\}$/s.test(text) ? text : text.replace(/(?<!\\),/g, '\\,');
      flags.push(`--set${isText ? '-string' : ''}=${name}=${escaped}`);
    }
  }
  return { layers, flags };
}

function fileParametersOf(helm: JsonObject, folder: string, top: string): string[] {
  return listAt(helm, 'fileParameters').map((each) => {
    const file = within(top, path.relative(top, folder), stringAt(each, 'path') ?? '');
    return `--set-file=${(stringAt(each, 'name') ?? '').replace(/[=,]/g, '\\$&')}=${file.replaceAll(',', '\\,')}`;
  });
}

/** Throws a Failure for a variable that only the sync knows, such as the commit. */
function withBuildEnvironment(text: string, source: JsonObject, application: KubeObject): string {
  const known: Record<string, string | undefined> = {
    ARGOCD_APP_NAME: application.metadata.name,
    ARGOCD_APP_NAMESPACE: stringAt(application, 'spec', 'destination', 'namespace'),
    ARGOCD_APP_PROJECT_NAME: stringAt(application, 'spec', 'project'),
    ARGOCD_APP_SOURCE_PATH: stringAt(source, 'path'),
    ARGOCD_APP_SOURCE_REPO_URL: stringAt(source, 'repoURL'),
    ARGOCD_APP_SOURCE_TARGET_REVISION: stringAt(source, 'targetRevision'),
  };
  return text.replace(/\$(?:(\$)|\{(\w+)\}|(\w+))/g, (_, dollar?: string, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? '';
    if (/^(ARGOCD_APP_REVISION|KUBE_)/.test(name))
      throw new Failure('render', `A parameter uses $${name}, which only the sync knows.`);
    return dollar ?? (Object.hasOwn(known, name) ? (known[name] ?? '') : '');
  });
}
