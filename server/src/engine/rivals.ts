import path from 'node:path';
import { equal } from '../core/json';
import { lineIndex } from '../core/manifest/positions';
import { setKey } from '../core/sets/identity';
import type { Location } from '../core/sets/rendered';
import type { Rival } from '../core/sets/rival';
import { markedSetOf } from '../core/tools/registry';
import { isPlain } from '../workspace/apply-set';
import type { Workspace } from '../workspace/workspace';
import type { Match } from './match';
import type { Member } from './members';
import type { ObservedSet } from './observe-set';
import type { Membership, Peers } from './peers';

/** Another claim on an object, and where it is written. */
export interface Rivalry {
  rival: Rival;
  location?: Location;
}

/** Who else claims a member of a set. */
export function rivalriesOver(
  member: Member,
  set: ObservedSet,
  match: Match,
  peers: Peers,
  workspace: Workspace,
): Rivalry[] {
  const memberships = peers.membershipsOf(member.identity);
  const isCounted = memberships.some((each) => each.member === member);
  const inFiles =
    isCounted && memberships.length > 1
      ? [...withinSet(member, set, memberships), ...withOtherSets(set, memberships, peers, workspace)]
      : [];
  return inFiles.length > 0 ? inFiles : withMarkedSet(member, set, match);
}

/** One finding says it, on the last of the copies that the user has asked about. */
function withinSet(member: Member, set: ObservedSet, memberships: readonly Membership[]): Rivalry[] {
  const copies = memberships.filter((each) => each.set === set).map((each) => each.member);
  if (copies.length < 2 || copies.findLast((copy) => set.inFocus.includes(copy)) !== member) return [];
  return copies.flatMap((copy, index): Rivalry[] => {
    if (equal(copy.manifest, member.manifest)) return [];
    const location = nameOf(copy);
    const place =
      location.file === nameOf(member).file
        ? `line ${lineIndex(location.text).positionAt(location.anchor.start).line + 1}`
        : path.basename(location.file);
    const isAppliedLater = index > copies.indexOf(member);
    return [{ rival: { type: 'same-set', object: copy.manifest, place, isAppliedLater }, location }];
  });
}

function withOtherSets(
  own: ObservedSet,
  memberships: readonly Membership[],
  peers: Peers,
  workspace: Workspace,
): Rivalry[] {
  return memberships
    .filter(({ set }) => set !== own && peers.isRival(set, own))
    .map(({ set, member }) => {
      const name = isPlain(set.set) ? workspace.nameOf(member.rendered.file) : set.label.name;
      return { rival: { type: 'other-set', object: member.manifest, name }, location: nameOf(member) };
    });
}

/** Files of one folder can be applied as separate sets, so a set that lies wholly within these files is no rival. */
function withMarkedSet(member: Member, { live, inventories }: ObservedSet, { main, shares }: Match): Rivalry[] {
  const object = main && inventories.size > 1 ? live.get(member) : undefined;
  const mark = object && markedSetOf(object);
  const inventory = mark && inventories.get(setKey(mark));
  if (!inventory || inventory === main || shares.get(inventory) === 1) return [];
  return [{ rival: { type: 'marked', set: inventory.id } }];
}

function nameOf({ rendered }: Member): Location {
  return rendered.locate(['metadata', 'name']);
}
