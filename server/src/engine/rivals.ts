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
import type { Holder, Peers } from './peers';

/** Another claim on an object, and where it is written. */
export interface Claim {
  rival: Rival;
  location?: Location;
}

/** Who else claims a member of a set. */
export function claimsOn(member: Member, set: ObservedSet, match: Match, peers: Peers, workspace: Workspace): Claim[] {
  const holders = peers.holdersOf(member.identity);
  const isHolder = holders.some((holder) => holder.member === member);
  const inFiles =
    isHolder && holders.length > 1
      ? [...claimsWithin(member, set, holders), ...claimsOfOthers(set, holders, peers, workspace)]
      : [];
  return inFiles.length > 0 ? inFiles : claimOfMark(member, set, match);
}

/** One finding says it, on the last of the copies that the user has asked about. */
function claimsWithin(member: Member, set: ObservedSet, holders: readonly Holder[]): Claim[] {
  const copies = holders.filter((holder) => holder.set === set).map((holder) => holder.member);
  if (copies.length < 2 || copies.findLast((copy) => set.inFocus.includes(copy)) !== member) return [];
  return copies.flatMap((copy, index): Claim[] => {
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

function claimsOfOthers(own: ObservedSet, holders: readonly Holder[], peers: Peers, workspace: Workspace): Claim[] {
  return holders
    .filter(({ set }) => set !== own && peers.areRivals(own, set))
    .map(({ set, member }) => {
      const name = isPlain(set.set) ? workspace.nameOf(member.rendered.file) : set.label.name;
      return { rival: { type: 'other-set', object: member.manifest, name }, location: nameOf(member) };
    });
}

/** Files of one folder can be applied as separate sets, so a set that lies wholly within these files is no rival. */
function claimOfMark(member: Member, { live, inventories }: ObservedSet, { main, shares }: Match): Claim[] {
  const object = main && inventories.size > 1 ? live.get(member) : undefined;
  const mark = object && markedSetOf(object);
  const inventory = mark && inventories.get(setKey(mark));
  if (!inventory || inventory === main || shares.get(inventory) === 1) return [];
  return [{ rival: { type: 'marked', set: inventory.id } }];
}

function nameOf({ rendered }: Member): Location {
  return rendered.locate(['metadata', 'name']);
}
