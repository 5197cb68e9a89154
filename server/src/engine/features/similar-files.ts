import path from 'node:path';
import { groupKindOf, idOf, type ObjectId } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import type { RenderedObject } from '../../core/sets/rendered';
import { isKustomizationName } from '../../workspace/kustomize/kustomization';
import type { Workspace } from '../../workspace/workspace';

// The files that may be behind a live object, found by their text. An overlay can add to a name, at either end.

const generators = new Map([
  ['ConfigMap', 'configMapGenerator'],
  ['Secret', 'secretGenerator'],
]);

export async function writtenLike(live: ObjectId, workspace: Workspace, inputs: Inputs): Promise<RenderedObject[]> {
  const search = { name: `any ${live.kind}`, mayMatch: (text: string) => text.includes(live.kind) };
  const open = workspace.files.openFilesMatching(search, inputs).filter((file) => path.isAbsolute(file));
  const { objects } = await workspace.manifests.search(search, workspace.roots(), inputs, open);
  return objects.filter(({ object }) => {
    const { name } = idOf(object);
    return groupKindOf(object) === groupKindOf(live) && name !== '' && live.name.includes(name);
  });
}

/** The kustomizations that may generate it. */
export async function generatorsOf(live: ObjectId, workspace: Workspace, inputs: Inputs): Promise<string[]> {
  const generator = generators.get(groupKindOf(live));
  if (!generator) return [];
  const reader = workspace.files.reader(inputs);
  const listings = workspace.roots().map((root) => reader.find(root, isKustomizationName).catch(() => []));
  const found: string[] = [];
  for (const file of (await Promise.all(listings)).flat()) {
    const text = await reader.text(file).catch(() => '');
    const names = text.includes(generator) ? [...text.matchAll(/\bname: *["']?([\w.-]+)/g)] : [];
    if (names.some(([, name = '']) => live.name.includes(name))) found.push(file);
  }
  return found;
}
