import { ownersWithin, sameWriter } from '../../fields/managers';
import { fieldPath, type Path, pathKey } from '../../fields/path';
import { dig } from '../../json';
import { groupKindOf } from '../../object';
import type { Fix } from '../fix';
import type { ObjectFacts } from './facts';
import type { WayOut } from './way-out';

const rollingUpdate = ['spec', 'strategy', 'rollingUpdate'];

export function wayToRecreateStrategy(facts: ObjectFacts, path: Path): WayOut | undefined {
  const fixes = pathKey(path) === pathKey(fieldPath(...rollingUpdate)) ? recreateFixes(facts) : [];
  const sentences = ['Switching to Recreate takes two applies: own rollingUpdate first, then drop it.'];
  return fixes.length > 0 ? { sentences, fixes } : undefined;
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
