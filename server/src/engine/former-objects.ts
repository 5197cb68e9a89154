import type { Inputs } from '../core/revisions';
import type { RenderedObject } from '../core/sets/rendered';
import { isPlain, overlayOf } from '../workspace/apply-set';
import type { LoadedSet } from './load-set';
import type { Services } from './services';

/** What a whole set held before the user's changes. Finding out runs programs. */
export async function formerObjectsOf(
  { set, rendered }: Pick<LoadedSet, 'set' | 'rendered'>,
  { workspace, policy }: Services,
  inputs: Inputs,
): Promise<readonly RenderedObject[]> {
  if (!policy.isTrusted) return [];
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
