import { followPointer } from '../../fields/navigate';
import { fieldPath, type Path } from '../../fields/path';
import { child, dig, type Json, mapAt, type Pointer } from '../../json';
import { restartsPods } from '../../rollout';
import { differences, partLike } from '../../sets/differences';
import { listOf, truncate } from '../../text/phrases';
import { namesOf, valueLabel, writersLabel } from '../../text/wording';
import { isWithin } from '../../values/leaves';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';
import { fieldRemark, mayShowValues, othersWithin, placeOf } from './fields';

const template = ['spec', 'template'];

/** What Kustomize appends to the name of a generated ConfigMap or Secret. */
const contentHash = /-[2456789bcdfghkmt]{10}$/;

/** A change to the pod template that sets nothing of a Pod. */
interface Trigger {
  path: Path;
  before?: Json;
  after?: Json;
  /** "label version changes from 1 to 2". */
  clause: string;
}

export function restartsPodsRemarks(facts: ObjectFacts): Remark[] {
  const { live, plan, outcome, unknown, volatile = [] } = facts;
  if (outcome.recreates || !restartsPods(live, plan, outcome)) return [];
  // `regenerated` has said it already.
  if (volatile.some((pointer) => isWithin(pointer, template))) return [];
  const renames = renamesInSpec(facts);
  if (!renames) return [];

  const isKnown = ({ path }: Trigger): boolean =>
    !unknown?.pointers.some((pointer) => isWithin(placeOf(facts, path).pointer, pointer));
  const triggers = [...markChanges(facts, 'label'), ...markChanges(facts, 'annotation'), ...renames].filter(isKnown);
  const [first] = triggers;
  if (!first) return [];

  const clauses = listOf([...new Set(triggers.map(({ clause }) => clause))], 3);
  return [
    fieldRemark(facts, first.path, {
      message: `The apply will restart this ${facts.manifest.kind} and replace ${replacedPods(facts)}, although no image or container setting is edited: in the pod template, ${clauses}.`,
      managers: namesOf(triggers.flatMap(({ path }) => othersWithin(facts, live, path))),
      live: first.before,
      after: first.after,
    }),
  ];
}

/** A StatefulSet leaves those below its partition alone. */
function replacedPods({ live, outcome }: ObjectFacts): string {
  const count = dig(live, 'spec', 'replicas');
  if (typeof count !== 'number') return 'its Pods';
  const partition = dig(outcome.result, 'spec', 'updateStrategy', 'rollingUpdate', 'partition');
  if (typeof partition === 'number' && partition > 0 && partition < count)
    return `${count - partition} of its ${count} Pods`;
  return count === 1 ? 'its Pod' : `its ${count} Pods`;
}

function markChanges(facts: ObjectFacts, noun: 'label' | 'annotation'): Trigger[] {
  const section = [...template, 'metadata', `${noun}s`];
  const [old, next] = [mapAt(facts.live, ...section), mapAt(facts.outcome.result, ...section)];
  return Object.keys({ ...next, ...old }).flatMap((key) => {
    const [path, before, after] = [fieldPath(...section, key), child(old, key), child(next, key)];
    if (before === after) return [];
    const name = `${noun} ${truncate(key, 80)}`;
    const setters = othersWithin(facts, facts.live, path);
    const whose = setters.length > 0 ? `, which ${writersLabel(setters)} set,` : '';
    // An annotation's value, such as a checksum, tells a reader nothing.
    const values =
      noun === 'label' && mayShowValues(facts) ? ` from ${valueLabel(before)} to ${valueLabel(after)}` : '';
    const deed = before === undefined ? 'is added' : after === undefined ? 'is removed' : `changes${values}`;
    return { path, before, after, clause: `${name}${whose} ${deed}` };
  });
}

/** The references that follow a generated object to its new name. None where anything else of the Pods' spec changes. */
function renamesInSpec({ live, shape, outcome }: ObjectFacts): Trigger[] | undefined {
  const spec = [...template, 'spec'];
  const result: Json = outcome.result ?? null;
  const renames: Trigger[] = [];
  for (const pointer of differences(dig(result, ...spec), dig(live, ...spec), spec)) {
    const [before, after] = [partLike(result, pointer, live), dig(result, ...pointer)];
    const stem = stemOf(after);
    if (!isReference(pointer) || stem === undefined || stem !== stemOf(before)) return undefined;
    const clause = `${truncate(stem, 80)} gets a new name for its new contents`;
    renames.push({ path: followPointer(result, shape, pointer).path, before, after, clause });
  }
  return renames;
}

function isReference(pointer: Pointer): boolean {
  return pointer.at(-1) === 'name' || pointer.at(-1) === 'secretName';
}

function stemOf(name: Json | undefined): string | undefined {
  return typeof name === 'string' && contentHash.test(name) ? name.replace(contentHash, '') : undefined;
}
