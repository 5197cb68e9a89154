import { asFailure, Failure } from '../../core/failure';
import { stringAt } from '../../core/json';
import { entryOf } from '../../core/maps';
import type { KubeObject } from '../../core/object';
import { remoteDestinationOf } from '../../core/tools/argocd/destination';
import { applicationHoldings } from '../../core/tools/argocd/holdings';
import { isMemberOf } from '../../core/tools/argocd/marks';
import { isDefinition, resourcesOf } from '../../core/tools/argocd/pruning';
import type { HeadReader, HeadReads } from '../head-reader';
import { findApplication } from './applications';

const probes = new WeakMap<HeadReads, Map<string, Promise<boolean>>>();

export const applicationReader: HeadReader = {
  find: (cluster, { namespace, name }) => findApplication(cluster, { name, ...(namespace && { namespace }) }),

  async holdingsOf(application, reads) {
    const remote = remoteDestinationOf(application);
    const isHere = !remote || (reads !== undefined && (await isThisCluster(remote, application, reads)));
    return applicationHoldings(application, isHere ? undefined : remote);
  },
};

/** Argo CD can know its own cluster by any name. A member that is found here tells, once for each destination. */
function isThisCluster(destination: string, application: KubeObject, reads: HeadReads): Promise<boolean> {
  const synced = resourcesOf(application, (entry) => stringAt(entry, 'status') === 'Synced');
  const sample = [...synced, ...resourcesOf(application)].find((id) => id.kind !== 'Secret' && !isDefinition(id));
  if (!sample) return Promise.resolve(false);
  const known = entryOf(probes, reads, () => new Map<string, Promise<boolean>>());
  return entryOf(known, destination, async () => {
    const live = await reads.get(sample).catch(asFailure);
    return live !== undefined && !(live instanceof Failure) && isMemberOf(application, live);
  });
}
