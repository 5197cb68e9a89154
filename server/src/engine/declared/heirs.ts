import { idOf, type ObjectId } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { declares, identityOf } from '../../core/sets/identity';
import type { SetId } from '../../core/tools/plan';
import { loadSet } from '../load-set';
import type { ObservedSet } from '../observe-set';
import { declarationsNear } from '../removals/declarations';
import type { Services } from '../services';
import { claimsOn, declarationKey, oneForEach } from './index';

const mostFiles = 20;

/** For each object that has left a set, by its identity: another set whose files have taken it in. */
export async function heirsOf(
  departed: readonly ObjectId[],
  former: ObservedSet,
  services: Services,
  inputs: Inputs,
): Promise<Map<string, SetId>> {
  const heirs = new Map<string, SetId>();
  if (departed.length === 0) return heirs;
  const { objects } = await declarationsNear(departed, former.set.path, services, inputs);
  const namesakes = objects.filter(({ object }) => departed.some((id) => declares(idOf(object), id)));
  const files = [...new Set(namesakes.map(({ file }) => file))].slice(0, mostFiles);
  const claims = await Promise.all(files.map((path) => claimsOn({ path, isFolder: false }, services, inputs)));
  for (const scope of oneForEach(claims.flatMap(({ scopes }) => scopes))) {
    if (declarationKey(scope) === declarationKey(former) || scope.context !== former.context) continue;
    const { set, rendered, settings } = await loadSet(scope, services, inputs);
    const held = rendered.objects.map(({ object }) => ({ namespace: settings.namespace, ...idOf(object) }));
    for (const id of departed) if (set.id && held.some((each) => declares(each, id))) heirs.set(identityOf(id), set.id);
  }
  return heirs;
}
