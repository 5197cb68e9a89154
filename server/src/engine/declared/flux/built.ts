import path from 'node:path';
import { dig, listAt, stringAt } from '../../../core/json';
import type { KubeObject } from '../../../core/object';
import type { Inputs } from '../../../core/revisions';
import { notRendered, type Rendered, wholeOf } from '../../../core/sets/rendered';
import { valueAtPlace } from '../../../workspace/composed-cursor';
import type { Cursor } from '../../../workspace/cursor';
import { isKustomizationName } from '../../../workspace/kustomize/kustomization';
import { fluxResources } from '../../../workspace/source-folders';
import { build, filesBuiltIn, missingFolder, relativeName } from '../build';
import { type Declaration, placeIn, specPart } from '../declaration';
import type { Site } from '../site';
import { folderInSource, type SourceFolder } from './sources';

// What a Kustomization builds, before decryption and substitution.

const settingNames = { targetNamespace: 'namespace', namePrefix: 'namePrefix', nameSuffix: 'nameSuffix' };

export function sourceOf(kustomization: KubeObject, site: Site, inputs: Inputs): Promise<SourceFolder | undefined> {
  const from = { namespace: kustomization.metadata.namespace, path: stringAt(kustomization, 'spec', 'path') ?? '' };
  return folderInSource(dig(kustomization, 'spec', 'sourceRef'), from, site, inputs);
}

export async function filesRead(
  kustomization: KubeObject,
  source: SourceFolder,
  site: Site,
  inputs: Inputs,
): Promise<string[]> {
  const components = listAt(kustomization, 'spec', 'components').filter((each) => typeof each === 'string');
  return filesBuiltIn(
    source.folder,
    [...(await generatedResources(source, site, inputs)), ...components],
    site,
    inputs,
  );
}

export async function built(declaration: Declaration, source: SourceFolder, inputs: Inputs): Promise<Rendered> {
  const { site, object } = declaration;
  const { folder } = source;
  const place = placeIn(declaration, ['spec', 'path'], folder);
  const missing = await missingFolder({ folder, place }, declaration, inputs);
  if (missing) return notRendered([missing]);

  const itemsOf = (key: string): Cursor[] =>
    listAt(object, 'spec', key).flatMap((_, index) => specPart(declaration, key, index) ?? []);
  const settings = Object.entries(settingNames).flatMap(([own, name]): [string, Cursor][] => {
    const part = specPart(declaration, own);
    return part ? [[name, part]] : [];
  });
  const files = site.services.workspace.files.reader(inputs);
  const components: Cursor[] = [];
  for (const component of itemsOf('components')) {
    const mayBeMissing = dig(object, 'spec', 'ignoreMissingComponents') === true;
    if (!mayBeMissing || (await files.kindOf(path.resolve(folder, component.string ?? '')))) components.push(component);
  }
  const resources = (await generatedResources(source, site, inputs)).map((name) => valueAtPlace(name, wholeOf('')));
  const items = { resources, components, patches: itemsOf('patches'), images: itemsOf('images') };
  const changes = { settings: Object.fromEntries(settings), items, loadsFrom: site.top };
  return build({ folder, place, changes }, declaration, inputs);
}

/** None for a folder that has a kustomization of its own. */
async function generatedResources(
  { folder, repository }: SourceFolder,
  { top, services }: Site,
  inputs: Inputs,
): Promise<string[]> {
  const files = services.workspace.files.reader(inputs);
  if ((await files.kindOf(folder)) !== 'folder' || (await files.filesIn(folder, isKustomizationName)).length > 0)
    return [];
  return (await fluxResources(folder, top, files, stringAt(repository, 'spec', 'ignore'))).map((each) =>
    relativeName(folder, each),
  );
}
