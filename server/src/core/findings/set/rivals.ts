import { canonicalQuantity } from '../../apply/quantity';
import type { Writer } from '../../fields/managers';
import { followPath, valueAt } from '../../fields/navigate';
import type { Path } from '../../fields/path';
import { storedForm } from '../../fields/string-data';
import { equal } from '../../json';
import type { KubeObject } from '../../object';
import { mainEntries } from '../../tools/entries';
import { markFields } from '../../tools/marks';
import type { SetId } from '../../tools/plan';
import { toolNamed } from '../../tools/registry';
import type { ObjectFacts } from '../object/facts';

/** Whether a live value, held by `owners`, comes from a rival. Then `claimed-twice` speaks for it. */
export function isRivalsValue(facts: ObjectFacts, path: Path, owners: readonly Writer[]): boolean {
  return (facts.rivals ?? []).some((rival) => {
    if (rival.type !== 'marked') return declaresLiveValue(facts, rival.object, path);
    const markers = writersOfMarks(facts.live, rival.set);
    return owners.every(({ name, subresource }) => !subresource && markers.includes(name));
  });
}

function declaresLiveValue({ live, shape }: ObjectFacts, object: KubeObject, path: Path): boolean {
  const declared = followPath(storedForm(object), shape, path);
  if (!declared.complete) return false;
  const isQuantity = declared.shape.kind === 'scalar' && declared.shape.type === 'quantity';
  return equal(isQuantity ? canonicalQuantity(declared.value) : declared.value, valueAt(live, shape, path));
}

function writersOfMarks(live: KubeObject | undefined, set: SetId): string[] {
  const marks = markFields(toolNamed(set.tool).setMarks);
  return mainEntries(live)
    .filter(({ fields }) => !fields.intersection(marks).isEmpty)
    .map(({ name }) => name);
}
