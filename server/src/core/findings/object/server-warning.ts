import { followPointer } from '../../fields/navigate';
import { dig, type Pointer } from '../../json';
import { truncate } from '../../text/phrases';
import { sentence } from '../../text/wording';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';
import { fieldRemark } from './fields';

export function serverWarningRemarks(facts: ObjectFacts): Remark[] {
  const { manifest, shape, outcome } = facts;
  return [...new Set(outcome.warnings)].map((warning) => {
    const message = `The server warns: ${sentence(truncate(warning, 600))}`;
    const pointer = leadingPointer(warning);
    if (pointer.length === 0 || dig(manifest, ...pointer) === undefined)
      return { message, pointer: [], basis: outcome.basis };
    return fieldRemark(facts, followPointer(manifest, shape, pointer).path, { message, pointer });
  });
}

/** Many warnings begin with the field that they are about: `spec.containers[0].env[1]: ...`. */
function leadingPointer(warning: string): Pointer {
  const field = /^([a-z][^\s:]*):/.exec(warning)?.[1] ?? '';
  return [...field.matchAll(/\[(\d+)\]|\[([^\]]*)\]|([^.[]+)/g)].map(([, index, key, name]) =>
    index ? Number(index) : (key ?? name ?? ''),
  );
}
