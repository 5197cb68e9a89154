import path from 'node:path';
import picomatch from 'picomatch';
import { dig, isMap, type JsonObject, listAt, mapAt, type Pointer, stringAt } from '../../../core/json';
import type { KubeObject } from '../../../core/object';
import type { Inputs } from '../../../core/revisions';
import { merged } from '../../../core/values/leaves';
import type { FileReader } from '../../../workspace/files';
import { valuesIn } from '../../../workspace/helm/values';
import { isKustomizationName } from '../../../workspace/kustomize/kustomization';
import { filesBuiltIn, relativeName } from '../build';
import { isRemoteOf, type Site, within } from '../site';

/** One source of an Application. */
export interface Source {
  type: 'directory' | 'kustomize' | 'helm' | 'plugin';
  /** Where it is below the Application's `spec`. */
  pointer: Pointer;
  /** Its own, under those of the folder's `.argocd-source` files. */
  options: JsonObject;
  /** None for a chart from a repository of charts, and for another Git repository. */
  folder?: string;
  /** The files that override its options. */
  overrides: string[];
}

/** Those that give objects. One that is only a `ref` gives none. */
export async function sourcesOf(application: KubeObject, site: Site, inputs: Inputs): Promise<Source[]> {
  const files = site.services.workspace.files.reader(inputs);
  const sources = pointersToSources(application).map(async (pointer): Promise<Source[]> => {
    const own = mapAt(application, 'spec', ...pointer);
    if (own.ref && !own.path && !own.chart) return [];
    if (own.chart || !isRemoteOf(site, stringAt(own, 'repoURL')))
      return [{ type: own.chart ? 'helm' : 'directory', pointer, options: own, overrides: [] }];

    const folder = within(site.top, stringAt(own, 'path') ?? '');
    const overrides: string[] = [];
    for (const name of ['.argocd-source.yaml', `.argocd-source-${application.metadata.name ?? ''}.yaml`])
      if (await files.isFile(path.join(folder, name))) overrides.push(path.join(folder, name));
    const options = merged(
      own,
      ...(await Promise.all(overrides.map(async (file) => valuesIn(await files.text(file))))),
    );
    return [{ type: await typeOf(options, folder, files), pointer, options, folder, overrides }];
  });
  return (await Promise.all(sources)).flat();
}

export function pointersToSources(application: KubeObject): Pointer[] {
  const several = listAt(application, 'spec', 'sources');
  if (several.length > 0) return several.map((_, index) => ['sources', index]);
  return isMap(dig(application, 'spec', 'source')) ? [['source']] : [];
}

export async function filesReadBy(
  source: Source,
  application: KubeObject,
  site: Site,
  inputs: Inputs,
): Promise<string[]> {
  const { type, folder, options, overrides } = source;
  const files = site.services.workspace.files.reader(inputs);
  const given = type === 'helm' ? (await valueFilesOf(source, application, site, inputs)).files : [];
  if (!folder || (await files.kindOf(folder)) !== 'folder') return given;
  const components = listAt(options, 'kustomize', 'components').filter((each) => typeof each === 'string');
  const own =
    type === 'directory'
      ? await directoryFiles(source, folder, files)
      : type === 'kustomize'
        ? await filesBuiltIn(folder, components, site, inputs)
        : await files.find(folder, () => true);
  return [...own, ...given, ...overrides];
}

export async function directoryFiles({ options }: Source, folder: string, files: FileReader): Promise<string[]> {
  const isWanted = (name: string): boolean =>
    /\.(ya?ml|json|jsonnet)$/.test(name) && !name.startsWith('.argocd-source');
  const recurses = dig(options, 'directory', 'recurse') === true;
  const listing = await (recurses ? files.find(folder, isWanted) : files.filesIn(folder, isWanted));
  // To Argo CD, a star matches a slash too.
  const matches = (key: string, file: string): boolean | undefined => {
    const pattern = stringAt(options, 'directory', key);
    return pattern ? picomatch.isMatch(relativeName(folder, file), pattern, { bash: true, dot: true }) : undefined;
  };
  return listing.filter((file) => !matches('exclude', file) && matches('include', file) !== false);
}

/** The entries of `valueFiles` that are in the checkout, and the first that is somewhere else. */
export async function valueFilesOf(
  { options, folder }: Source,
  application: KubeObject,
  site: Site,
  inputs: Inputs,
): Promise<{ files: string[]; inChart: string[]; foreign?: string }> {
  const reader = site.services.workspace.files.reader(inputs);
  const result: Awaited<ReturnType<typeof valueFilesOf>> = { files: [], inChart: [] };
  for (const name of listAt(options, 'helm', 'valueFiles').filter((each) => typeof each === 'string')) {
    const [, ref, rest = name] = /^\$([\w-]+)\/(.*)/.exec(name) ?? [];
    const named = listAt(application, 'spec', 'sources').find((each) => stringAt(each, 'ref') === ref);
    if (name.includes('://') || (ref && !isRemoteOf(site, stringAt(named, 'repoURL')))) {
      result.foreign ??= ref ? `$${ref}` : 'a URL';
      continue;
    }
    const base = ref || name.startsWith('/') ? site.top : folder;
    if (!base) {
      result.inChart.push(name);
      continue;
    }
    const file = within(site.top, path.relative(site.top, base), rest);
    const { isGlob, base: fixed } = picomatch.scan(file);
    const mayBeMissing = dig(options, 'helm', 'ignoreMissingValueFiles') === true;
    if (isGlob)
      result.files.push(
        ...(await reader.find(fixed, () => true).catch(() => [])).filter((each) => picomatch.isMatch(each, file)),
      );
    else if (!mayBeMissing || (await reader.isFile(file))) result.files.push(file);
  }
  return result;
}

async function typeOf(options: JsonObject, folder: string, files: FileReader): Promise<Source['type']> {
  const named = (['plugin', 'helm', 'kustomize', 'directory'] as const).find((type) => isMap(options[type]));
  if (named) return named;
  if (await files.isFile(path.join(folder, 'Chart.yaml'))) return 'helm';
  const kustomizations = await files.filesIn(folder, isKustomizationName).catch(() => []);
  return kustomizations.length > 0 ? 'kustomize' : 'directory';
}
