import type { Cluster } from '../../cluster/cluster';
import { Failure } from '../../core/failure';
import type { OwnerNode } from '../../core/owners/node';
import { readHolds } from './readings';
import type { Survey } from './survey';

/** What is to be said of a namespace itself, above the objects in it. */
export interface Place {
  /** Set where it is Terminating. */
  terminating?: OwnerNode;
  /** Set where nothing is in it: why, to follow its name. */
  emptiness?: string;
  isMissing: boolean;
}

export async function placeOf(cluster: Cluster, survey: Survey, name: string): Promise<Place> {
  const resource = await cluster.resource('v1', 'Namespace');
  const failure = await survey.tryCovering({ resource, name });
  const nodes = survey.graph.nodes();
  const node = nodes.find((each) => each.apiVersion === 'v1' && each.kind === 'Namespace' && each.name === name);
  if (node?.terminatingSince) {
    await readHolds(survey, [node]);
    return { terminating: node, isMissing: false };
  }
  if (nodes.some(({ namespace, isStandIn }) => namespace === name && !isStandIn)) return { isMissing: false };
  if (node) return { emptiness: 'nothing was found in it', isMissing: false };
  if (failure instanceof Failure) return { emptiness: 'nothing was found, and it may not exist', isMissing: false };
  return { emptiness: cluster.kind === 'live' ? 'does not exist' : 'not in the snapshot', isMissing: true };
}
