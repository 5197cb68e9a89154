import { groupBy } from '../../maps';
import { idOf, type ObjectId } from '../../object';
import type { Fallout } from '../../owners/fallout';
import { describeCoverage } from '../../owners/unsearched';
import { identityOf, setTitle } from '../../sets/identity';
import type { Deletion } from '../../sets/inventory';
import { countOf, listOf } from '../../text/phrases';
import type { Remark } from '../remark';
import type { RemovalFacts } from './facts';
import { liveLabel, objectLabel, objectsLabel, stillNamedClause } from './labels';

const mostKindsNamed = 5;

/** What `object-deleted` and `data-loss` share. `losses` are sentences on the stored data. */
export function deletionRemark(facts: RemovalFacts, deletion: Deletion, losses: string[] = []): Remark {
  const { live, set, heir, fallout } = facts;
  const stillNamed = stillNamedClause(facts);
  const sentences = [
    `${deletion.deleter} will delete ${liveLabel(live)}${stillNamed ? `, which ${stillNamed}` : ''}.`,
    heir
      ? `It moves from ${setTitle(set)} to ${setTitle(heir)}, which creates it anew unless it happens to be applied first.`
      : (deletion.cause ?? `It has left ${setTitle(set)}.`),
    dependentsSentence(fallout?.dependents ?? []),
    ...losses,
    usersSentence(facts),
    ...gapSentences(fallout),
    deletion.caveat,
    `To keep it, put it back, or ${deletion.keep.advice}.`,
  ];
  return { message: sentences.filter(Boolean).join(' '), pointer: [], fixes: deletion.keep.fix && [deletion.keep.fix] };
}

export function dependentsSentence(dependents: readonly ObjectId[]): string | undefined {
  if (dependents.length === 0) return undefined;
  const kinds = [...groupBy(dependents, ({ kind }) => kind)].map(([kind, ids]) =>
    ids.length === 1 ? objectLabel(ids[0]) : countOf(ids.length, kind, pluralOf(kind)),
  );
  if (kinds.length > 4) return `${dependents.length} objects go with it, such as ${listOf(kinds.slice(0, 3))}.`;
  return `${listOf(kinds)} ${dependents.length === 1 ? 'goes' : 'go'} with it.`;
}

function pluralOf(kind: string): string {
  if (/(ss|us|x|ch|sh)$/.test(kind)) return `${kind}es`;
  if (/[^aeiou]y$/.test(kind)) return `${kind.slice(0, -1)}ies`;
  return kind.endsWith('s') ? kind : `${kind}s`;
}

function usersSentence({ fallout, namedBy }: RemovalFacts): string | undefined {
  const alreadyNamed = new Set(namedBy.map((object) => identityOf(idOf(object))));
  const users = (fallout?.users ?? []).filter((user) => !alreadyNamed.has(identityOf(user)));
  if (users.length === 0) return undefined;
  return `${objectsLabel(users)} ${users.length === 1 ? 'uses' : 'use'} it now.`;
}

function gapSentences(fallout: Fallout | undefined): string[] {
  if (!fallout) return ['What goes with it was not searched.'];
  if (fallout.failure) return [`What goes with it could not be searched: ${fallout.failure}`];
  const kinds = fallout.unsearched.length;
  if (kinds <= mostKindsNamed) return describeCoverage(fallout);
  return [`${kinds} kinds could not be searched, so more may go with it.`];
}
