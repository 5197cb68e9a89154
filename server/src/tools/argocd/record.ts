import type { KubeObject } from '../../core/object';
import { applicationOf, argoEntries } from '../../core/tools/argocd/marks';
import { syncOptionsOf } from '../../core/tools/argocd/sync-options';
import type { ToolRecords } from '../../core/tools/records';
import type { Unread } from '../../core/tools/unread';
import type { Access } from '../reader';
import { applicationListing, findApplication, listApplications } from './applications';

type Found = { application: KubeObject } | Unread;

/** The Application of a live object as the cluster has it, and the sync options in force for the object. */
export function readArgoRecord(
  access: Access,
  manifest: KubeObject,
  live: KubeObject,
): Promise<ToolRecords | undefined> {
  return access.records.once(live, ['argocd', ...syncOptionsOf(undefined, manifest)].join(), async () => {
    const named = await namedApplication(access, live);
    // Argo CD does not mark a CRD, so an instance label on one may be a chart's.
    const isUnmarked = !named || ('unread' in named && live.kind === 'CustomResourceDefinition');
    const found = isUnmarked && argoEntries(live).length > 0 ? await listingApplication(access, live) : named;
    if (!found) return undefined;
    if ('unread' in found) return { argocd: found };
    return { argocd: { ...found, syncOptions: syncOptionsOf(found.application, manifest, live) } };
  });
}

async function namedApplication({ cluster, records }: Access, live: KubeObject): Promise<Found | undefined> {
  const owner = applicationOf(live);
  if (!owner) return undefined;
  const what = `the Application ${owner.namespace ? `${owner.namespace}/` : ''}${owner.name}`;
  return records.shared(live, what, async () => {
    const application = await findApplication(cluster, owner);
    return application && { application };
  });
}

async function listingApplication({ cluster, records }: Access, live: KubeObject): Promise<Found> {
  const all = await records.shared(live, 'the list of Applications', () => listApplications(cluster));
  return 'unread' in all ? all : applicationListing(live, all);
}
