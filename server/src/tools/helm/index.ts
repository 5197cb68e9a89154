import { helmEntries, releaseOf } from '../../core/tools/helm/marks';
import { recordIn } from '../../core/tools/helm/record';
import type { Release } from '../../core/tools/helm/release';
import type { Access, ToolReader } from '../reader';
import { ReleaseRecords } from './records';

/** For a member of a release that is checked apart from its chart. */
export function helmReader({ cluster, records }: Access): ToolReader {
  const releases = new ReleaseRecords(cluster);
  async function read({ name, namespaces }: { name: string; namespaces: string[] }): Promise<Release | undefined> {
    for (const namespace of namespaces) {
      const release = await releases.read({ name, namespace });
      if (release) return release;
    }
    return undefined;
  }

  return {
    async recordOf(_manifest, live, { applier }) {
      // A server-side upgrade of what Helm has only ever applied depends on the live object alone, so no Secret is opened.
      const hasUpdated = helmEntries(live).some(({ operation }) => operation === 'Update');
      const isNeeded = applier === 'helm-client-side' || (hasUpdated && ['auto', 'helm-server-side'].includes(applier));
      const owner = isNeeded && releaseOf(live);
      if (!owner) return undefined;
      return records.once(live, 'helm', async () => {
        const what = `the Secret of the release ${owner.namespaces.at(-1) ?? ''}/${owner.name}`;
        const release = await records.shared(live, what, () => read(owner));
        return { helm: 'unread' in release ? release : recordIn(release, live) };
      });
    },
  };
}
