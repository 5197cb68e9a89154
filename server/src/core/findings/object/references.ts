import { fieldPath, keyStep } from '../../fields/path';
import { titleOf } from '../../owners/node';
import type { CheckedReference } from '../../owners/standing';
import type { Fix } from '../fix';
import type { Remark } from '../remark';
import type { ObjectFacts, ReferenceFacts } from './facts';

// What the findings on ownerReferences share.

/** A reference without a uid is refused, so nothing else is said about its owner. */
export function identifiedReferences({ references }: ObjectFacts): ReferenceFacts['written'] {
  return references?.written.filter(({ reference }) => reference.uid) ?? [];
}

export function placeInReference(
  { reference: { uid }, pointer }: CheckedReference,
  key: string,
): Pick<Remark, 'pointer' | 'path'> {
  const path = [...fieldPath('metadata', 'ownerReferences'), keyStep({ uid }), ...fieldPath(key)];
  return { pointer: [...pointer, key], ...(uid && { path }) };
}

export function removeReference({ reference, pointer }: CheckedReference): Fix {
  return { title: `Remove the reference to ${titleOf(reference)}`, edits: [{ remove: pointer }] };
}

export function useLiveUid({ reference, pointer }: CheckedReference, uid: string): Fix {
  return { title: `Use the uid of the live ${titleOf(reference)}`, edits: [{ set: [...pointer, 'uid'], value: uid }] };
}
