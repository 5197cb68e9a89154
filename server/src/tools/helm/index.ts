import { helmEntries, releaseOf } from '../../core/tools/helm/marks';
import type { Access, ToolReader } from '../reader';
import { objectIn, readRelease } from './release';

export function helmReader({ cluster, records }: Access): ToolReader {
  return {
    async recordOf(_manifest, live, { applier }) {
      // A server-side upgrade depends on the live object alone, so no Secret is opened for one.
      const isClientSide =
        applier === 'auto'
          ? helmEntries(live).some(({ operation }) => operation === 'Update')
          : applier === 'helm-client-side';
      const owner = isClientSide && releaseOf(live);
      if (!owner) return undefined;
      return records.once(live, 'helm', async () => {
        const what = `the Secret of the release ${owner.namespaces.at(-1) ?? ''}/${owner.name}`;
        const release = await records.shared(live, what, () => readRelease(cluster, owner));
        if ('unread' in release) return { helm: release };
        return { helm: { serverSide: release.serverSide, previous: objectIn(release, live) } };
      });
    },
  };
}
