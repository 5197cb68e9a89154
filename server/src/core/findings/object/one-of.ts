import type { Culprit } from '../../apply/outcome';
import { dig } from '../../json';
import { jsonPointerTo } from '../../json-pointer';
import { hidden } from '../../secrets';
import { agreeing, fieldLabel, namesOf, writersLabel } from '../../text/wording';
import type { Fix } from '../fix';
import { kubectlFor, kubectlName } from './commands';
import type { ObjectFacts } from './facts';
import { mayShowValues, othersWithin } from './fields';
import type { WayOut } from './way-out';

/** For fields that exclude each other, where the file has one of them and the merge keeps another. */
export function wayOutOfOneOf(facts: ObjectFacts, culprits: readonly Culprit[]): WayOut | undefined {
  const leftover = culprits.find(({ role }) => role === 'leftover');
  if (!leftover) return undefined;
  const owners = othersWithin(facts, facts.live, leftover.path);
  const name = fieldLabel(leftover.path);
  const origin =
    owners.length > 0
      ? `${writersLabel(owners)} ${agreeing(owners, 'has', 'have')} set ${name} on the live object`
      : `The live object has ${name}`;
  const written = culprits.find(({ role }) => role !== 'leftover');
  return {
    sentences: [`${origin}, and this apply leaves it there.`, 'Replace it in the live object first.'],
    fixes: written ? replacingFix(facts, leftover, written) : [],
    managers: namesOf(owners),
  };
}

/** Both steps are one patch, since the object is invalid with neither field, or runs without its value. */
function replacingFix(facts: ObjectFacts, leftover: Culprit, { path, pointer, inLive }: Culprit): Fix[] {
  const value = pointer && dig(facts.manifest, ...pointer);
  if (value === undefined || !inLive || !leftover.inLive || !mayShowValues(facts)) return [];
  const patch = JSON.stringify([
    { op: 'remove', path: jsonPointerTo(leftover.inLive) },
    { op: 'add', path: jsonPointerTo(inLive), value },
  ]);
  if (patch.includes(hidden)) return [];
  const title = `Copy the command that replaces the live ${fieldLabel(leftover.path)} with ${fieldLabel(path)}`;
  const manager = `--field-manager=${facts.plan.manager}`;
  return [
    { title, command: kubectlFor(facts, 'patch', kubectlName(facts), manager, '--type=json', `--patch=${patch}`) },
  ];
}
