import { entriesNamed } from '../../core/tools/entries';
import { fluxManager, kustomizationOf } from '../../core/tools/flux/marks';
import type { Access, ToolReader } from '../reader';

export function fluxReader({ cluster, records }: Access): ToolReader {
  return {
    async recordOf(_manifest, live, { applier }) {
      const isConcerned = applier === 'auto' ? entriesNamed(live, fluxManager).length > 0 : applier === 'flux';
      const owner = isConcerned && kustomizationOf(live);
      if (!owner) return undefined;
      const read = async () => {
        const resource = await cluster.resource('kustomize.toolkit.fluxcd.io/v1', 'Kustomization');
        const kustomization = await cluster.get({ resource, ...owner });
        return kustomization && { kustomization };
      };
      return records.once(live, 'flux', async () => ({
        flux: await records.shared(live, `the Kustomization ${owner.namespace}/${owner.name}`, read),
      }));
    },
  };
}
