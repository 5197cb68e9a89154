import type { Rejection } from '../../apply/outcome';
import { ownersWithin, sameWriter } from '../../fields/managers';
import { followPointer } from '../../fields/navigate';
import { fieldPath, formatPath, pathKey } from '../../fields/path';
import { dig } from '../../json';
import { groupBy } from '../../maps';
import { groupKindOf } from '../../object';
import { titleOf } from '../../owners/node';
import type { CheckedReference } from '../../owners/standing';
import { truncate } from '../../text/phrases';
import { sentence } from '../../text/wording';
import { toolOf } from '../../tools/registry';
import type { Fix } from '../fix';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';
import { fieldRemark } from './fields';
import { missingNamespace } from './missing-namespace';
import { ownerMultipleControllersRemarks } from './owner-multiple-controllers';
import { placeInReference, useLiveUid } from './references';

const rollingUpdate = ['spec', 'strategy', 'rollingUpdate'];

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
    path ? pathKey(path) : JSON.stringify(pointer ?? []),
  );
  return [...byField.values()].map((rejections) => refusalRemark(facts, rejections));
}

function refusalRemark(facts: ObjectFacts, rejections: Rejection[]): Remark {
  const { manifest, shape, outcome } = facts;
  const { pointer, path = pointer?.length ? followPointer(manifest, shape, pointer).path : undefined } =
    rejections[0] ?? {};
  const reasons = [...new Set(rejections.map(({ message }) => sentence(truncate(message, 600))))].join(' ');
  if (!path?.length) return { message: `The apply will be refused: ${reasons}`, pointer: [], basis: outcome.basis };

  const fixes = pathKey(path) === pathKey(fieldPath(...rollingUpdate)) ? recreateFixes(facts) : [];
  const advice =
    fixes.length > 0 ? ' Switching to Recreate takes two applies: own rollingUpdate first, then drop it.' : '';
  return fieldRemark(facts, path, {
    message: `The apply will be refused at ${truncate(formatPath(path), 200)}: ${reasons}${advice}`,
    fixes,
    ...(pointer ? { pointer } : {}),
  });
}

/** The defaulted rollingUpdate block has no owner, so no apply removes it until one has owned it. */
function recreateFixes({ manifest, live, plan }: ObjectFacts): Fix[] {
  const liveValues = dig(live, ...rollingUpdate);
  const isRecreate =
    groupKindOf(manifest) === 'Deployment.apps' && dig(manifest, 'spec', 'strategy', 'type') === 'Recreate';
  if (!isRecreate || liveValues === undefined || plan.mechanism !== 'server-side') return [];

  const owners = ownersWithin(live, fieldPath(...rollingUpdate));
  if (owners.some((owner) => plan.own.some((own) => sameWriter(own, owner) && owner.operation === 'Apply'))) {
    const isWritten = dig(manifest, ...rollingUpdate) !== undefined;
    return isWritten
      ? [{ title: 'Switch to Recreate, step 2 of 2: drop rollingUpdate', edits: [{ remove: rollingUpdate }] }]
      : [];
  }
  const edits = [
    { set: ['spec', 'strategy', 'type'], value: 'RollingUpdate' },
    { set: rollingUpdate, value: liveValues },
  ];
  const note =
    'Apply this, which changes nothing but the owner. Then set type to Recreate, drop rollingUpdate and apply again.';
  return [{ title: 'Switch to Recreate, step 1 of 2: own the live rollingUpdate values', edits, note }];
}
