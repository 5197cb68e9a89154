import type { ObjectId } from '../../core/object';
import type { Location } from '../../core/sets/rendered';
import type { Cursor } from '../cursor';
import { isBelow } from '../disk';
import type { Kustomization } from './kustomization';
import { wouldBe } from './pairing';
import type { Resource } from './resource';
import type { Tree } from './tree';

/** The line that leaves an object out: the patch that deletes it, or else the list that would have to include it. */
export function omissionOf(
  id: ObjectId,
  formerFile: string | undefined,
  resources: readonly Resource[],
  { top, byFolder }: Tree,
): Location | undefined {
  const deletion = resources.find((resource) => resource.deletedBy && wouldBe(resource, id))?.deletedBy;
  // Its file is still listed, so the edit is in that file.
  if (!deletion && resources.some(({ declaration }) => declaration.source.file === formerFile)) return undefined;
  const nearestFirst = [...byFolder.values()]
    .filter(({ folder }) => formerFile !== undefined && isBelow(formerFile, folder))
    .sort((a, b) => b.folder.length - a.folder.length);
  const line = deletion ?? [...nearestFirst, top].map(resourcesOf).find(Boolean) ?? top.root;
  return line && { ...line.source, anchor: line.anchor };
}

function resourcesOf({ root }: Kustomization): Cursor | undefined {
  return root?.get('resources') ?? root?.get('bases');
}
