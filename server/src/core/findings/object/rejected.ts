import { namesItsField, type Rejection } from '../../apply/outcome';
import { followPointer } from '../../fields/navigate';
import { formatPath, type Path } from '../../fields/path';
import type { Pointer } from '../../json';
import { groupBy } from '../../maps';
import { titleOf } from '../../owners/node';
import type { CheckedReference } from '../../owners/standing';
import { truncate } from '../../text/phrases';
import { sentence } from '../../text/wording';
import { toolOf } from '../../tools/registry';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';
import { fieldRemark } from './fields';
import { wayOutOfImmutable } from './immutable';
import { missingNamespace } from './missing-namespace';
import { wayOutOfOneOf } from './one-of';
import { ownerMultipleControllersRemarks } from './owner-multiple-controllers';
import { wayToRecreateStrategy } from './recreate-strategy';
import { placeInReference, useLiveUid } from './references';
import type { WayOut } from './way-out';

export function rejectedRemarks(facts: ObjectFacts): Remark[] {
  const withoutUid = (facts.references?.written ?? []).filter(({ reference }) => !reference.uid).map(uidRemark);
  // Our remarks on owners say the same as the server's rejection, in better words.
  const areOwnersExplained = withoutUid.length > 0 || ownerMultipleControllersRemarks(facts).length > 0;
  const refused = refusalRemarks(facts).filter(
    ({ path }) => !(areOwnersExplained && path?.[1] === 'f:ownerReferences'),
  );
  const canCreateNamespace = toolOf(facts.plan.applier).namespaceOption !== undefined;
  return [...refused, ...(canCreateNamespace ? [] : missingNamespace(facts)), ...withoutUid];
}

function uidRemark(checked: CheckedReference): Remark {
  const { reference, standing } = checked;
  const uid = standing.state === 'other-uid' ? standing.owner.uid : undefined;
  const advice = uid ? `That of ${titleOf(reference)} is ${uid}.` : 'An owner gets its uid when it is created.';
  return {
    message: `The apply will be refused: an owner reference needs a uid. ${advice}`,
    ...placeInReference(checked, 'uid'),
    fixes: uid ? [useLiveUid(checked, uid)] : [],
  };
}

function refusalRemarks(facts: ObjectFacts): Remark[] {
  const byField = groupBy(facts.outcome.rejections, ({ path, pointer }) =>
    JSON.stringify([path, pointer && pointer.length > (path?.length ?? 0) ? pointer : []]),
  );
  return [...byField.values()].map((rejections) => refusalRemark(facts, rejections));
}

function refusalRemark(facts: ObjectFacts, rejections: [Rejection, ...Rejection[]]): Remark {
  const { manifest, shape, outcome } = facts;
  const [first] = rejections;
  const { pointer, path = pointer?.length ? followPointer(manifest, shape, pointer).path : undefined } = first;
  const reasons = [...new Set(rejections.map(({ message }) => sentence(truncate(message, 600))))];
  if (!path?.length)
    return { message: `The apply will be refused: ${reasons.join(' ')}`, pointer: [], basis: outcome.basis };

  const { sentences = [], fixes = [], managers } = wayOutOf(facts, first, path) ?? {};
  const where = namesItsField(first) ? '' : ` at ${truncate(placeName(path, pointer), 200)}`;
  return fieldRemark(facts, path, {
    message: [`The apply will be refused${where}:`, ...reasons, ...sentences].join(' '),
    fixes,
    managers,
    ...(pointer ? { pointer } : {}),
  });
}

/** A path ends at an atomic value, and the pointer goes on into it. */
function placeName(path: Path, pointer: Pointer = []): string {
  const inside = pointer.slice(path.length).map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  return formatPath(path) + inside.join('');
}

function wayOutOf(facts: ObjectFacts, { cause, culprits = [] }: Rejection, path: Path): WayOut | undefined {
  if (cause?.type === 'immutable') return wayOutOfImmutable(facts, culprits);
  return cause?.type === 'one-of' ? wayOutOfOneOf(facts, culprits) : wayToRecreateStrategy(facts, path);
}
