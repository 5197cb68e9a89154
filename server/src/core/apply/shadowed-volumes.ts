import { dig, listAt } from '../json';
import { groupKindOf, type KubeObject } from '../object';
import { withPart } from '../values/leaves';

const volumes = ['spec', 'template', 'spec', 'volumes'];

/** A StatefulSet's claim template replaces the volume of its name, so the server does not validate that one. */
export function withoutShadowedVolumes(object: KubeObject): KubeObject {
  if (groupKindOf(object) !== 'StatefulSet.apps' || dig(object, ...volumes) === undefined) return object;
  const claims = listAt(object, 'spec', 'volumeClaimTemplates').map((claim) => dig(claim, 'metadata', 'name'));
  const validated = listAt(object, ...volumes).map((volume) => {
    const name = dig(volume, 'name');
    return name !== undefined && claims.includes(name) ? { name } : volume;
  });
  return withPart(object, volumes, validated) as KubeObject;
}
