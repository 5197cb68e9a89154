import { titleOf } from '../../owners/node';
import type { CheckedReference, Standing } from '../../owners/standing';
import type { Fix } from '../fix';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';
import { placeInReference, removeReference } from './references';

interface Fault {
  /** The key of the reference that is wrong. */
  key: 'name' | 'uid';
  what: string;
  advice: string;
  fixes?: Fix[];
}

/** For `owner-missing`, `owner-uid-mismatch` and `owner-cross-namespace`: to the garbage collector, all the same. */
export function absentOwnerRemark({ references }: ObjectFacts, checked: CheckedReference, fault: Fault): Remark {
  const { written = [], inherited = [] } = references ?? {};
  const survival = survivalThrough([...written, ...inherited].map(({ standing }) => standing));
  const consequence =
    survival ?? 'The apply and its dry run will succeed, and then the garbage collector will delete this object.';
  return {
    message: `${fault.what} ${consequence} ${fault.advice}`,
    ...placeInReference(checked, fault.key),
    severity: survival ? 'warning' : undefined,
    fixes: [...(fault.fixes ?? []), removeReference(checked)],
  };
}

function survivalThrough(others: Standing[]): string | undefined {
  if (others.some(({ state }) => state === 'unserved' || state === 'wrong-scope'))
    return 'The object survives only because another of its references stops the garbage collector.';
  const valid = others.find((other) => other.state === 'valid');
  if (valid)
    return `The garbage collector will strip this reference; the object survives through ${titleOf(valid.owner)}.`;
  if (others.some(({ state }) => state === 'unread'))
    return 'The garbage collector will delete this object unless its other owner, which could not be read, exists.';
  return undefined;
}
