import type { KubeObject } from '../core/object';
import { isDeployedItself, sidesTaken } from '../core/sets/deployed-base';
import type { ObservedSet } from './observe-set';

/** A Namespace proves nothing, unless the set has nothing else: many sets declare one that exists. */
export function isDeployed({ live, members }: ObservedSet): boolean {
  const isTelling = ({ manifest }: ObservedSet['members'][number]): boolean => manifest.kind !== 'Namespace';
  return members.some(isTelling) ? [...live.keys()].some(isTelling) : live.size > 0;
}

/** Whether a kustomization that others build on is deployed for itself. `isAsked` is set where the user points at it. */
export function isDeployedBase(base: ObservedSet, overlays: readonly ObservedSet[], isAsked: boolean): boolean {
  if (!isDeployed(base)) return false;
  const versions = overlays.filter(({ cluster }) => cluster === base.cluster).map(manifestsByIdentity);
  const objects = base.inFocus.map((member) => ({
    manifest: member.manifest,
    live: base.live.get(member),
    inOverlays: versions.flatMap((each) => each.get(member.identity) ?? []),
  }));
  // Where an overlay has taken all that is in focus out, the rest of the base shows that the overlay is the one in use.
  const held = base.members.filter(({ identity }) => versions.some((each) => each.has(identity))).length;
  return isDeployedItself(objects, { isMostlyHeld: held * 2 >= base.members.length, isAsked });
}

/** Whether one overlay accounts for all that is live of another, and fits the cluster better. */
export function outdoes(one: ObservedSet, other: ObservedSet): boolean {
  if (one === other || one.cluster !== other.cluster || !one.label.overlay || !other.label.overlay) return false;
  const versions = manifestsByIdentity(one);
  if (![...other.live.keys()].every(({ identity }) => versions.has(identity))) return false;
  if (one.live.size !== other.live.size) return one.live.size > other.live.size;
  const sides = [...other.live].flatMap(([{ identity, manifest }, live]) =>
    sidesTaken(live, versions.get(identity), manifest),
  );
  return !sides.includes('second') && (sides.includes('first') || one.members.length < other.members.length);
}

/** Whether all that is live of an overlay is a small part of another. No edit is likely to have made it so. */
export function isFragment(overlay: ObservedSet, others: readonly ObservedSet[]): boolean {
  const isFarLarger = ({ live }: ObservedSet): boolean => live.size >= Math.max(10, 3 * overlay.live.size);
  return others.some((other) => isFarLarger(other) && outdoes(other, overlay));
}

function manifestsByIdentity({ members }: ObservedSet): Map<string, KubeObject> {
  return new Map(members.map(({ identity, manifest }) => [identity, manifest]));
}
