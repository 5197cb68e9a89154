import { serverBookkeeping } from '../../fields/bookkeeping';
import { FieldSet } from '../../fields/field-set';
import { partsOf } from '../../fields/navigate';
import { fieldName, type Path } from '../../fields/path';
import { childShape, isAtomic, type Shape } from '../../fields/shape';
import { storedFields, storedForm } from '../../fields/string-data';
import { child, equal, isEmpty, type Json } from '../../json';
import { entryOf } from '../../maps';
import type { ObjectFacts } from './facts';
import { othersWithin } from './fields';

/** What the apply does to one live field or subtree. */
export interface Effect {
  /** `set`: the file gives it a new value. Otherwise the file leaves it out, and it goes, takes a default, or stays. */
  type: 'set' | 'deleted' | 'defaulted' | 'kept';
  path: Path;
  before: Json;
  after?: Json;
}

/** One position, in the live object, the result and what is sent. */
interface Position {
  path: Path;
  shape: Shape;
  before: Json;
  after?: Json;
  sent?: Json;
  previous: FieldSet;
  ignored: FieldSet;
}

const known = new WeakMap<ObjectFacts, Effect[]>();

/** Several codes read the effects, so they are worked out once. */
export function effectsOf(facts: ObjectFacts): readonly Effect[] {
  return entryOf(known, facts, () => compareWithResult(facts));
}

/** Compares the live object with the result. A dropped subtree is one effect, at its top, unless its parts fare differently. */
function compareWithResult(facts: ObjectFacts): Effect[] {
  const { live, shape, plan, outcome } = facts;
  if (!live || !outcome.result) return [];

  const visit = (here: Position): Effect[] => {
    const { path, before, after, sent } = here;
    if (before === null) return [];
    const effect = (type: Effect['type']): Effect[] => [{ type, path, before, after }];
    const descend = (): Effect[] => partsAt(here).flatMap(visit);
    const atomic = isAtomic(here.shape, before);

    if (sent !== undefined && sent !== null) {
      if (atomic) return equal(before, after) ? [] : effect('set');
      return equal(before, after) && isStillSent(here.previous, sent, here.shape) ? [] : descend();
    }
    if (!here.ignored.isEmpty) return descend();
    if (after === undefined || (!atomic && isEmpty(after) && !isEmpty(before)))
      return [{ type: 'deleted', path, before }];
    if (here.previous.isEmpty) return descend();
    if (equal(before, after)) return effect('kept');
    if (atomic) return effect('defaulted');

    const beneath = descend();
    const takesDefaults = beneath.some(({ type }) => type === 'defaulted');
    return takesDefaults && othersWithin(facts, outcome.result, path).length === 0 ? effect('defaulted') : beneath;
  };

  return visit({
    path: [],
    shape,
    before: live,
    after: outcome.result,
    sent: storedForm(plan.sent),
    previous: storedFields(live, plan.previous),
    ignored: serverBookkeeping.union(plan.bookkeeping),
  });
}

/** The parts of the live value, less those that are ignored, or that neither change nor were ever the applier's. */
function partsAt({ path, shape, before, after, sent, previous, ignored }: Position): Position[] {
  const [afterParts, sentParts] = [partsOf(after, shape), partsOf(sent, shape)];
  const positions: Position[] = [];
  partsOf(before, shape).forEach((part, step) => {
    if (ignored.child(step).isMember) return;
    const next = afterParts.get(step)?.value;
    if (!previous.children.has(step) && equal(part.value, next)) return;
    positions.push({
      path: [...path, step],
      shape: part.shape,
      before: part.value,
      after: next,
      sent: sentParts.get(step)?.value,
      previous: previous.child(step),
      ignored: ignored.child(step),
    });
  });
  return positions;
}

function isStillSent(previous: FieldSet, sent: Json | undefined, shape: Shape): boolean {
  if (sent === undefined || sent === null) return previous.isEmpty;
  if (previous.children.size === 0) return true;
  for (const [step, beneath] of previous.children) {
    const key = fieldName(step) ?? partsOf(sent, shape).get(step)?.key;
    if (key === undefined || !isStillSent(beneath, child(sent, key), childShape(shape, key))) return false;
  }
  return true;
}
