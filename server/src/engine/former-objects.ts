import path from 'node:path';
import type { Inputs } from '../core/revisions';
import type { RenderedObject } from '../core/sets/rendered';
import { isPlain, overlayOf } from '../workspace/apply-set';
import type { LoadedSet } from './load-set';
import type { Services } from './services';

/** What a whole set held before the user's changes. Finding out runs programs. */
export async function formerObjectsOf(
  { set, rendered, folders }: Pick<LoadedSet, 'set' | 'rendered' | 'folders'>,
  { workspace, policy }: Services,
  inputs: Inputs,
): Promise<readonly RenderedObject[]> {
  if (!policy.isTrusted) return [];
  if (folders) {
    const near = new Set([...folders, ...rendered.objects.map(({ file }) => path.dirname(file))]);
    const inEach = [...near].map((folder) => workspace.formerObjects.inFolder(folder, inputs).catch(() => []));
    return (await Promise.all(inEach)).flat();
  }
  if (isPlain(set)) return workspace.formerObjects.inFolder(set.path, inputs);
  const overlay = overlayOf(set);
  if (!overlay) return [];
  const used = await workspace.layoutAround(overlay, inputs).filesUsedBy(overlay);
  return workspace.formerObjects.ofRender(
    { set, objects: rendered.objects, used },
    { allowRemote: policy.allowsRemoteBases },
    inputs,
  );
}
