import type { Pointer } from '../json';
import { titleOf } from '../owners/node';
import type { CheckedReference, Standing } from '../owners/standing';
import { type Code, type Finding, finding } from './finding';
import type { Fix } from './fix';

export type FixableFinding = Finding & { fixes?: Fix[] };

interface Setting {
  namespace?: string;
  /** All the references that the object will have. */
  others: Standing[];
  fromSnapshot: boolean;
}

/** `owner-missing`, `owner-uid-mismatch` and `owner-cross-namespace`: to the garbage collector, all the same. */
export function ownerAbsent(checked: CheckedReference, setting: Setting): FixableFinding[] {
  const fault = faultOf(checked, setting);
  if (!fault) return [];
  const survival = survivalThrough(setting.others);
  const consequence =
    survival ?? 'The apply and its dry run will succeed, and then the garbage collector will delete this object.';
  const details = { message: `${fault.what} ${consequence} ${fault.advice}`, pointer: fault.pointer };
  return [
    {
      ...finding(fault.code, survival ? { ...details, severity: 'warning' } : details),
      fixes: [...(fault.fix ? [fault.fix] : []), removeReference(checked)],
    },
  ];
}

export function removeReference({ reference, pointer }: CheckedReference): Fix {
  return { title: `Remove the reference to ${titleOf(reference)}`, edits: [{ remove: pointer }] };
}

export function useLiveUid({ reference, pointer }: CheckedReference, uid: string): Fix {
  return { title: `Use the uid of the live ${titleOf(reference)}`, edits: [{ set: [...pointer, 'uid'], value: uid }] };
}

interface Fault {
  code: Code;
  pointer: Pointer;
  what: string;
  advice: string;
  fix?: Fix;
}

function faultOf(checked: CheckedReference, { namespace, fromSnapshot }: Setting): Fault | undefined {
  const { reference, pointer, standing } = checked;
  const title = titleOf(reference);
  const name = [...pointer, 'name'];
  switch (standing.state) {
    case 'other-uid':
      return {
        code: 'owner-uid-mismatch',
        pointer: [...pointer, 'uid'],
        what: `This uid is stale: ${title} now has uid ${standing.owner.uid}.`,
        advice: 'Use the live uid, or remove the reference.',
        fix: useLiveUid(checked, standing.owner.uid),
      };
    case 'other-name':
      return {
        code: 'owner-missing',
        pointer: name,
        what: `There is no ${title}: this uid belongs to ${titleOf(standing.owner)}, and the name must match too.`,
        advice: 'Correct the name, or remove the reference.',
        fix: { title: `Refer to ${titleOf(standing.owner)}`, edits: [{ set: name, value: standing.owner.name }] },
      };
    case 'other-namespace':
      return {
        code: 'owner-cross-namespace',
        pointer: name,
        what: `${title} is in namespace ${standing.owner.namespace ?? ''}, and an owner in another namespace counts as missing.`,
        advice: 'Put both in one namespace, or remove the reference.',
      };
    case 'missing': {
      const place = namespace ? ` in namespace ${namespace}` : '';
      return {
        code: 'owner-missing',
        pointer: name,
        what: fromSnapshot ? `The snapshot has no ${title}${place}.` : `There is no ${title}${place}.`,
        advice: fromSnapshot
          ? `If the snapshot left that kind out, take one that includes it; otherwise remove the reference.`
          : 'Create the owner first and use its uid, or remove the reference.',
      };
    }
    default:
      return undefined;
  }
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
