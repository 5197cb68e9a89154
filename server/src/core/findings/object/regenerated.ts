import { followPointer } from '../../fields/navigate';
import type { Pointer } from '../../json';
import { isSecret } from '../../secrets';
import { listOf } from '../../text/phrases';
import { isWithin } from '../../values/leaves';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';
import { fieldRemark } from './fields';

const podTemplates = [
  ['spec', 'template'],
  ['spec', 'jobTemplate', 'spec', 'template'],
];

export function regeneratedRemarks(facts: ObjectFacts): Remark[] {
  const { manifest, shape, plan, volatile = [] } = facts;
  const places = isSecret(manifest) ? [['data'], ['stringData']] : podTemplates;
  const pointers = volatile.filter((pointer) => places.some((place) => isWithin(pointer, place)));
  const [first] = pointers;
  if (!first || plan.isHook) return [];

  const names = listOf([...new Set(pointers.map(nameOf))], 4);
  const [differs, them] = pointers.length > 1 ? ['differ', 'them'] : ['differs', 'it'];
  const consequence = isSecret(manifest)
    ? `replaces ${them}, while running Pods may keep the old value. Set ${them} in the values, or have the template reuse the live Secret with lookup.`
    : `changes the pod template and replaces the Pods. Unless that is meant, give ${them} a fixed value.`;
  const message = `${names} ${differs} at every render, so each upgrade ${consequence}`;
  return [fieldRemark(facts, followPointer(manifest, shape, first).path, { message, basis: 'local' })];
}

function nameOf(pointer: Pointer): string {
  return pointer.findLast((step) => typeof step === 'string') ?? '';
}
