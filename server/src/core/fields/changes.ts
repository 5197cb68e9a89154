import { equal, type Json } from '../json';
import { FieldSet } from './field-set';
import { partsOf } from './navigate';
import type { Path } from './path';
import { isAtomic, type Shape } from './shape';

export interface Change {
  path: Path;
  before?: Json;
  after?: Json;
}

/** The smallest separately ownable values that differ. A subtree that comes or goes is one change. */
export function changesBetween(
  before: Json | undefined,
  after: Json | undefined,
  shape: Shape,
  ignored = FieldSet.empty,
): Change[] {
  const changes: Change[] = [];
  const visit = (path: Path, a: Json | undefined, b: Json | undefined, here: Shape, skip: FieldSet): void => {
    if (skip.isMember || a === b) return;
    if (skip.isEmpty && (isAtomic(here, a) || isAtomic(here, b))) {
      if (!equal(a, b)) changes.push({ path, before: a, after: b });
      return;
    }
    const [partsA, partsB] = [partsOf(a, here), partsOf(b, here)];
    for (const [step, part] of new Map([...partsA, ...partsB])) {
      visit([...path, step], partsA.get(step)?.value, partsB.get(step)?.value, part.shape, skip.child(step));
    }
  };
  visit([], before, after, shape, ignored);
  return changes;
}
