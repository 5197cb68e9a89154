import type { Shortfall } from '../../apply/shortfalls';
import type { Manager } from '../../fields/managers';
import { followPath, followPointer, repeatedItems, valueAt } from '../../fields/navigate';
import { fieldName, type Path } from '../../fields/path';
import { childShape } from '../../fields/shape';
import { child, dig, equal, listAt } from '../../json';
import { nearestWord } from '../../text/nearest-word';
import { writersLabel } from '../../text/wording';
import type { ObjectFacts } from './facts';

interface Field {
  path: Path;
  /** Whether the live value stays. */
  isKept: boolean;
  /** The other managers of a value that stays. */
  keepers: readonly Manager[];
}

/** The likeliest cause of a shortfall, and what to do. It words the finding, and never decides whether there is one. */
export function whyNotApplied(facts: ObjectFacts, shortfall: Shortfall, field: Field): string {
  return (
    unknownField(facts, shortfall) ??
    copiedList(facts, shortfall) ??
    confusedItems(facts, field.path) ??
    unsentValue(facts, field) ??
    (facts.outcome.basis === 'dry-run'
      ? 'The dry run shows that the API server or an admission webhook decides otherwise.'
      : `That is what the API server makes of what ${facts.plan.tool} sends.`)
  );
}

function unknownField({ manifest, shape, plan }: ObjectFacts, { pointer, isUnknown }: Shortfall): string | undefined {
  if (!isUnknown) return undefined;
  const parent = pointer.slice(0, -1).reduce(childShape, shape);
  const meant = parent.kind === 'map' ? nearestWord(String(pointer.at(-1)), [...parent.fields.keys()]) : undefined;
  const advice = meant ? `Did you mean ${meant}?` : 'Check its spelling and indentation.';
  return `A ${manifest.kind} has no such field here, and under ${plan.tool} it is dropped without an error. ${advice}`;
}

function copiedList({ manifest, shape, plan }: ObjectFacts, { pointer }: Shortfall): string | undefined {
  const list = pointer.slice(
    0,
    pointer.findIndex((key) => typeof key === 'number'),
  );
  const isSentAsWritten = equal(dig(plan.sent, ...list), dig(manifest, ...list));
  if (!plan.spared || !Array.isArray(dig(manifest, ...list)) || isSentAsWritten) return undefined;
  const name = fieldName(followPointer(manifest, shape, list).path.at(-1)) ?? 'the list';
  return `An ignore rule covers a part of ${name}, so ${plan.tool} sends the whole live list in place of the file's. Make the change in the cluster too, or lift the rule for one apply.`;
}

/** A client-side patch finds a list item by one field, which several items can share. */
function confusedItems({ manifest, live, shape, plan }: ObjectFacts, path: Path): string | undefined {
  if (plan.mechanism !== 'client-side') return undefined;
  for (let depth = path.length - 1; depth > 0; depth--) {
    const list = followPath(manifest, shape, path.slice(0, depth));
    const key = list.shape.kind === 'list' ? list.shape.patchMergeKey : undefined;
    if (!key) continue;
    const wanted = child(valueAt(manifest, shape, path.slice(0, depth + 1)), key);
    const isShared = (items = listAt(list.value)): boolean =>
      items.filter((item) => child(item, key) === wanted).length > 1;
    const cause = `A client-side patch tells list items apart by ${key} alone`;
    if (repeatedItems(list.value, list.shape).size > 0 && isShared())
      return `${cause}, and the file repeats this one. Keep one of them.`;
    if (isShared()) return `${cause}, and two in the file share it. Apply server-side, which can tell them apart.`;
    if (isShared(listAt(valueAt(live, shape, list.path))))
      return `${cause}, and two live ones share it, so it hits both. Apply a second time to set it right.`;
  }
  return undefined;
}

function unsentValue({ plan }: ObjectFacts, { path, isKept, keepers }: Field): string | undefined {
  const wayOut = plan.wayToServerSide ? `${plan.wayToServerSide}, or change` : 'Change';
  const { procedure } = plan;
  const isLeftOut = procedure.type === 'merge-patch' && dig(procedure.body, ...namesIn(path)) === undefined;
  if (isLeftOut) {
    const edit = keepers.length > 0 ? `what ${writersLabel(keepers)} wrote stays` : 'an edit in the cluster stays';
    return `${plan.tool} sends only what has changed since its last apply, so ${edit}. ${wayOut} it in the cluster.`;
  }
  if (isKept && keepers.length > 0 && dig(plan.sent, ...namesIn(path)) === undefined)
    return `${plan.tool} does not send this value, so what ${writersLabel(keepers)} wrote stays. Change it in the cluster.`;
  return undefined;
}

/** The field names down to the first list, which a merge patch holds whole. */
function namesIn(path: Path): string[] {
  const names = path.map(fieldName);
  const end = names.indexOf(undefined);
  return names.slice(0, end < 0 ? undefined : end).filter((name) => name !== undefined);
}
