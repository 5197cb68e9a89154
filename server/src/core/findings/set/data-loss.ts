import { isClaim, type StoredData } from '../../owners/fallout';
import { listOf, truncate } from '../../text/phrases';
import type { ObjectFacts } from '../object/facts';
import type { Remark } from '../remark';
import { deletionRemark } from './deletion';
import type { RemovalFacts } from './facts';
import { liveLabel, objectLabel } from './labels';

type Claim = Extract<StoredData, { type: 'claim' }>;

const volumeFates = {
  deleted: 'is deleted too, with its data',
  retained: 'is retained, but a new claim will not bind to it',
  unbound: 'is not bound yet',
  unknown: 'is deleted too, with its data, unless the reclaim policy is Retain',
};

export function dataLossRemark(facts: RemovalFacts): Remark | undefined {
  const { live, pruning, fallout } = facts;
  const data = fallout?.data ?? [];
  if (pruning.action !== 'delete' || (!isClaim(live) && data.length === 0)) return undefined;

  const claims = data.filter((each) => each.type === 'claim');
  if (isClaim(live))
    return deletionRemark(facts, pruning, [`Its volume ${volumeFates[claims[0]?.volume ?? 'unknown']}.`]);
  return deletionRemark(facts, pruning, claimSentences(claims));
}

/** The contents of a Namespace and the instances of a CRD are named among what goes with it. Claims need more words. */
function claimSentences(claims: Claim[]): string[] {
  const sentences = claims
    .slice(0, 3)
    .map(
      ({ holder, size, volume }) => `The volume of ${objectLabel(holder, size)} ${volumeFates[volume ?? 'unknown']}.`,
    );
  const rest = claims.slice(3).map(({ holder }) => holder.name);
  return rest.length > 0 ? [...sentences, `The other claims: ${listOf(rest, 5)}.`] : sentences;
}

export function recreatesClaim({ manifest, outcome }: ObjectFacts): boolean {
  return outcome.recreates === true && isClaim(manifest);
}

export function recreationLossRemarks(facts: ObjectFacts): Remark[] {
  if (!recreatesClaim(facts)) return [];
  const { manifest, live = manifest, outcome } = facts;
  const sentences = [
    `${liveLabel(live)} will lose its volume, and its data too unless the reclaim policy is Retain.`,
    truncate(outcome.caution ?? '', 800),
    'To keep the data, undo the change, or make a claim under a new name and copy the data over.',
  ];
  return [{ message: sentences.filter(Boolean).join(' '), pointer: [], basis: outcome.basis }];
}
