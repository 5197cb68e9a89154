import { asFailure, Failure } from '../../core/failure';
import { groupKindOf, idOf } from '../../core/object';
import type { Holdings } from '../../core/sets/holdings';
import { markedHoldings, releaseHoldings, type Stored, uninstalledHoldings } from '../../core/tools/helm/holdings';
import type { Release, ReleaseName } from '../../core/tools/helm/release';
import type { HeadReader, HeadReads } from '../head-reader';

export const releaseReader: HeadReader = {
  holdingsOf(head, reads) {
    const { namespace = '', name } = idOf(head);
    return holdingsOfRelease({ namespace, name }, { namespace, name }, reads);
  },
};

/** `records` has the namespace in which the release's records are kept. */
export async function holdingsOfRelease(
  name: ReleaseName,
  records: ReleaseName,
  reads: HeadReads | undefined,
): Promise<Holdings> {
  if (!reads) return markedHoldings(name, undefined);
  const release = await reads.release(records).catch(asFailure);
  if (release instanceof Failure) return markedHoldings(name, 'could not be read');
  if (release) return releaseHoldings(name, release, await storedIn(release, reads));
  return reads.cluster.kind === 'live' ? uninstalledHoldings(name) : markedHoldings(name, 'is not in the snapshot');
}

async function storedIn(release: Release, { cluster }: HeadReads): Promise<Stored[]> {
  const { resources } = await cluster.catalog();
  const clusterScoped = new Set(resources.filter(({ namespaced }) => !namespaced).map(groupKindOf));
  return release.lastObjects().map((object) => {
    const { namespace = release.namespace, ...id } = idOf(object);
    return { object, id: clusterScoped.has(groupKindOf(id)) ? id : { ...id, namespace } };
  });
}
