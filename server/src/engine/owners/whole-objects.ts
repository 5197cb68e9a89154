import type { Cluster } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import { groupBy } from '../../core/maps';
import { groupKindOf, type KubeObject } from '../../core/object';
import type { OwnerNode } from '../../core/owners/node';
import { boundedBy } from './bounded';

type Wanted = Pick<OwnerNode, 'apiVersion' | 'kind' | 'resource' | 'namespace' | 'name'>;

const mostSingleReads = 20;

/** Reads objects in full: one by one if they are few, and else by lists. Gives the failure of each that has one. */
export async function readWhole<T extends Wanted>(
  cluster: Cluster,
  wanted: readonly T[],
  use: (item: T, object: KubeObject) => void,
  signal?: AbortSignal,
): Promise<Map<T, Failure>> {
  const batches = [...groupBy(wanted, groupKindOf).values()].flatMap((kind) =>
    kind.length <= mostSingleReads && cluster.kind === 'live'
      ? kind.map((item): [T, ...T[]] => [item])
      : [...groupBy(kind, ({ namespace }) => namespace).values()],
  );

  async function read(batch: [T, ...T[]]): Promise<void> {
    const { resource, namespace, name } = batch[0];
    const byName = new Map(batch.map((item) => [item.name, item]));
    // A snapshot lists what it would refuse to get: objects that were dumped without managedFields.
    const pages =
      batch.length > 1 || cluster.kind === 'snapshot'
        ? cluster.list({ resource, namespace }, signal)
        : [[await cluster.get({ resource, namespace, name }, signal)]];
    for await (const page of pages)
      for (const object of page) {
        const item = byName.get(object?.metadata.name ?? '');
        if (item && object) use(item, object);
      }
  }

  const failures = new Map<T, Failure>();
  await boundedBy(signal)(batches, async (batch) => {
    const failure = await read(batch).catch(asFailure);
    if (failure instanceof Failure) for (const item of batch) failures.set(item, failure);
  });
  return failures;
}
