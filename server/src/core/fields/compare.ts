import { equal, type Json } from '../json';
import { FieldSet } from './field-set';
import { type Part, partsOf, repeatedItems } from './navigate';
import type { Step } from './path';
import { isAtomic, type Shape } from './shape';

/** What differs between two values. The order of a keyed list or a set is no difference. */
export interface Comparison {
  /** With everything beneath, as is `removed`. */
  added: FieldSet;
  modified: FieldSet;
  removed: FieldSet;
}

const same: Comparison = { added: FieldSet.empty, modified: FieldSet.empty, removed: FieldSet.empty };

export function compare(before: Json | undefined, after: Json | undefined, shape: Shape): Comparison {
  if (equal(before, after)) return same;
  const [oldParts, newParts] = [partsOf(before, shape), partsOf(after, shape)];
  const [oldRepeats, newRepeats] = [repeatedItems(before, shape), repeatedItems(after, shape)];

  const beneath: [Step, Comparison][] = [];
  const visit = (step: Step, { shape: partShape }: Part): void => {
    const [was, is] = [oldParts.get(step)?.value, newParts.get(step)?.value];
    const found =
      oldRepeats.has(step) || newRepeats.has(step)
        ? compareRepeated(oldRepeats.get(step), newRepeats.get(step), was, is, partShape)
        : compare(was, is, partShape);
    if (found !== same) beneath.push([step, found]);
  };
  for (const [step, part] of oldParts) visit(step, part);
  for (const [step, part] of newParts) if (!oldParts.has(step)) visit(step, part);

  // Null stands for a map or list with nothing in it, unless there is nothing on the other side either.
  const isWhole = (value: Json): boolean => value !== null && isAtomic(shape, value);
  const isModified =
    before !== undefined &&
    after !== undefined &&
    (isWhole(before) || isWhole(after) || oldParts.size + newParts.size === 0) &&
    !equal(before, after);
  if (beneath.length === 0 && !isModified && before !== undefined && after !== undefined) return same;

  const gather = (isMember: boolean, kind: keyof Comparison): FieldSet =>
    FieldSet.node(
      isMember,
      beneath.map(([step, found]) => [step, found[kind]]),
    );
  return {
    added: gather(before === undefined, 'added'),
    modified: gather(isModified, 'modified'),
    removed: gather(after === undefined, 'removed'),
  };
}

/** Items that share a key, which only an Update can write, count as one atomic value unlike any single item. */
function compareRepeated(
  oldGroup: Json[] | undefined,
  newGroup: Json[] | undefined,
  was: Json | undefined,
  is: Json | undefined,
  shape: Shape,
): Comparison {
  if (!newGroup) return { ...compare(undefined, is, shape), removed: FieldSet.leaf };
  if (!oldGroup) return { ...compare(was, undefined, shape), added: FieldSet.leaf };
  return equal(oldGroup, newGroup) ? same : { ...same, modified: FieldSet.leaf };
}
