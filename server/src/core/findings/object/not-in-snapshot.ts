import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';

export function notInSnapshotRemarks({ manifest, absence }: ObjectFacts): Remark[] {
  const { name, namespace } = manifest.metadata;
  if (absence !== 'not-in-snapshot' || !name) return [];
  const place = namespace ? `namespace ${namespace} of the snapshot` : 'the snapshot';
  const message = `${manifest.kind} ${name} is not in ${place}, so it is checked as a new object. It may exist in the cluster.`;
  return [{ message, pointer: ['metadata', 'name'] }];
}
