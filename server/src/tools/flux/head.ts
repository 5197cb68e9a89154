import { asFailure } from '../../core/failure';
import { stringAt } from '../../core/json';
import { groupKindOf, type KubeObject } from '../../core/object';
import { helmReleaseHead, kustomizationHead } from '../../core/tools/flux/head';
import {
  type Circumstances,
  helmReleaseHoldings,
  isRemote,
  kustomizationHoldings,
} from '../../core/tools/flux/holdings';
import type { HeadKind } from '../../core/tools/heads';
import type { HeadReader, HeadReads } from '../head-reader';
import { holdingsOfRelease } from '../helm/head';
import { recordNameOf, releaseNameOf } from './release-name';

export const kustomizationReader: HeadReader = {
  find: finderOf(kustomizationHead),
  holdingsOf: async (head, reads) => kustomizationHoldings(head, await circumstancesOf(head, reads)),
};

export const helmReleaseReader: HeadReader = {
  find: finderOf(helmReleaseHead),
  async holdingsOf(head, reads) {
    const [name, records] = [releaseNameOf(head), recordNameOf(head)];
    const release = await holdingsOfRelease(name, records, isRemote(head) ? undefined : reads);
    const names = [name, records].map((each) => ({ kind: 'Release' as const, ...each }));
    return helmReleaseHoldings(head, release, names, await circumstancesOf(head, reads));
  },
};

/** In whichever version the cluster serves. */
function finderOf({ apiVersion, name: kind }: HeadKind): HeadReader['find'] {
  return async (cluster, { namespace, name }) => {
    const { resources } = await cluster.catalog();
    const resource = resources.find((each) => groupKindOf(each) === groupKindOf({ apiVersion, kind }));
    return resource && cluster.get({ resource, namespace, name });
  };
}

/** An account that cannot be read, or that a snapshot lacks, is taken to be there. */
async function circumstancesOf(head: KubeObject, reads: HeadReads | undefined): Promise<Circumstances> {
  const name = stringAt(head, 'spec', 'serviceAccountName');
  if (!name || reads?.cluster.kind !== 'live' || isRemote(head)) return { isAccountGone: false };
  const id = { apiVersion: 'v1', kind: 'ServiceAccount', namespace: head.metadata.namespace, name };
  return { isAccountGone: (await reads.get(id).catch(asFailure)) === undefined };
}
