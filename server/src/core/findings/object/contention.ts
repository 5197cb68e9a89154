import { canonicalQuantity } from '../../apply/quantity';
import { sameWriter, type Writer } from '../../fields/managers';
import { followPath, valueAt } from '../../fields/navigate';
import type { Path } from '../../fields/path';
import { agreeing, valueLabel, writersLabel } from '../../text/wording';
import type { Fix } from '../fix';
import type { ObjectFacts } from './facts';
import { mayShowValues, placeOf, titleIn } from './fields';

// What `conflict`, `overwrite` and `field-contested` share: the file and another manager want the same field.

/** What those who lose a field will do about it. */
export function aftermath(losers: readonly Writer[]): string {
  const appliers = losers.filter(({ operation }) => operation === 'Apply');
  const updaters = losers.filter(({ operation }) => operation === 'Update');
  const clauses = [
    appliers.length > 0 && `The next apply by ${writersLabel(appliers)} will be refused, or take it back by force.`,
    updaters.length > 0 &&
      `The next write by ${writersLabel(updaters)} ${agreeing(updaters, 'takes', 'can take')} it back without asking.`,
  ];
  return clauses.filter(Boolean).join(' ');
}

/** The ways to stop wanting the field, safest first. */
export function peaceFixes(facts: ObjectFacts, path: Path, owners: readonly Writer[]): Fix[] {
  const place = placeOf(facts, path);
  if (!place.complete) return [];
  const label = titleIn(facts, path);
  const fixes: Fix[] = [];
  if (staysWhenDropped(facts, owners)) {
    fixes.push({ title: `Leave ${label} to ${writersLabel(owners)}`, edits: [{ remove: place.pointer }] });
  }
  const live = valueAt(facts.live, facts.shape, path);
  if (live !== undefined && mayShowValues(facts)) {
    const title = isRespelling(facts, path) ? 'Use the canonical spelling' : 'Use the live value';
    fixes.push({ title: `${title}, ${valueLabel(live, 40)}`, edits: [{ set: place.pointer, value: live }] });
  }
  return fixes;
}

/** Whether the file has the live quantity in another spelling. */
export function isRespelling({ manifest, live, shape }: ObjectFacts, path: Path): boolean {
  const written = followPath(manifest, shape, path);
  if (!written.complete || written.shape.kind !== 'scalar' || written.shape.type !== 'quantity') return false;
  return canonicalQuantity(written.value) === valueAt(live, shape, path);
}

/** A client-side apply deletes what it drops whoever owns it, and so does a tool that adopts the owner. */
function staysWhenDropped({ plan }: ObjectFacts, owners: readonly Writer[]): boolean {
  const survives = (owner: Writer): boolean => !plan.adopted.some((adopted) => sameWriter(adopted, owner));
  return plan.mechanism === 'server-side' && owners.some(survives);
}
