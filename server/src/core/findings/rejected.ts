import type { Rejection } from '../apply/outcome';
import { ownersWithin, sameWriter } from '../fields/managers';
import { followPointer } from '../fields/navigate';
import { fieldPath, formatPath, pathKey } from '../fields/path';
import { dig } from '../json';
import { groupBy } from '../maps';
import { groupKindOf } from '../object';
import { truncate } from '../text/phrases';
import { sentence } from '../text/wording';
import { type Finding, finding } from './finding';
import type { Fix } from './fix';
import { fieldFinding, type Situation } from './situation';

const rollingUpdate = ['spec', 'strategy', 'rollingUpdate'];

export function rejectedFindings(situation: Situation): Finding[] {
  const byField = groupBy(situation.outcome.rejections, ({ path, pointer }) =>
    path ? pathKey(path) : JSON.stringify(pointer ?? []),
  );
  return [...byField.values()].map((rejections) => rejectedFinding(situation, rejections));
}

function rejectedFinding(situation: Situation, rejections: Rejection[]): Finding {
  const { manifest, shape, outcome } = situation;
  const { pointer, path = pointer?.length ? followPointer(manifest, shape, pointer).path : undefined } =
    rejections[0] ?? {};
  const reasons = [...new Set(rejections.map(({ message }) => sentence(truncate(message, 600))))].join(' ');
  if (!path?.length)
    return finding('rejected', { message: `The apply will be refused: ${reasons}`, pointer: [], basis: outcome.basis });

  const fixes = pathKey(path) === pathKey(fieldPath(...rollingUpdate)) ? recreateFixes(situation) : [];
  const advice =
    fixes.length > 0 ? ' Switching to Recreate takes two applies: own rollingUpdate first, then drop it.' : '';
  return fieldFinding(situation, 'rejected', path, {
    message: `The apply will be refused at ${truncate(formatPath(path), 200)}: ${reasons}${advice}`,
    fixes,
    ...(pointer ? { pointer } : {}),
  });
}

/** The defaulted rollingUpdate block has no owner, so no apply removes it until one has owned it. */
function recreateFixes({ manifest, live, plan }: Situation): Fix[] {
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
