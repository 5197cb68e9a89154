import { fieldPath } from '../../fields/path';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';

/** An `applier-warning` where the tool has an option that creates the namespace, and otherwise `rejected`. */
export function missingNamespace({ manifest, absence }: ObjectFacts, option?: string): Remark[] {
  if (absence !== 'namespace-missing') return [];
  const unless = option ? `, unless ${option}` : '';
  const message = `The apply will be refused${unless}: namespace ${manifest.metadata.namespace ?? ''} does not exist, and none of these files creates it.`;
  return [{ message, pointer: ['metadata', 'namespace'], path: fieldPath('metadata', 'namespace') }];
}
