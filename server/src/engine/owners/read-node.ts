import type { Address, Cluster } from '../../cluster/cluster';
import { nodeOf, type OwnerNode } from '../../core/owners/node';

/** One object, by name. A snapshot is asked for metadata only, which it can give from any dump and API version. */
export async function readNode(
  cluster: Cluster,
  address: Address,
  signal?: AbortSignal,
): Promise<OwnerNode | undefined> {
  if (cluster.kind === 'live') {
    const object = await cluster.get(address, signal);
    return object && nodeOf(object, address.resource);
  }
  for await (const [object] of cluster.list({ ...address, metadataOnly: true }, signal))
    if (object) return nodeOf(object, address.resource);
  return undefined;
}
