import { type Shortfall, shortfallsOf } from '../../apply/shortfalls';
import { serverBookkeeping } from '../../fields/bookkeeping';
import { FieldSet } from '../../fields/field-set';
import { followPointer, valueAt } from '../../fields/navigate';
import { fieldPath, type Path } from '../../fields/path';
import { storedForm } from '../../fields/string-data';
import { dig, equal, mapAt, type Pointer } from '../../json';
import { hidden, isValidKey } from '../../secrets';
import { mentions } from '../../sets/concealed';
import { truncate } from '../../text/phrases';
import { namesOf, valueLabel } from '../../text/wording';
import { isWithin } from '../../values/leaves';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';
import { fieldRemark, mayShowValues, othersWithin, placeOf, titleIn } from './fields';
import { whyNotApplied } from './why-not-applied';

/** Not a manifest's to set. A cluster-scoped object ignores a namespace, which overlays and charts often give it. */
const serversOwn = serverBookkeeping.union(
  FieldSet.of(
    ['namespace', 'deletionTimestamp', 'deletionGracePeriodSeconds'].map((key) => fieldPath('metadata', key)),
  ),
);

/** One comparison of the file with the outcome, whatever the cause of a difference. */
export function notAppliedRemarks(facts: ObjectFacts): Remark[] {
  const { manifest, live, shape, plan, outcome } = facts;
  const { result, conflicts, rejections, recreates } = outcome;
  // The outcome of a recreation is the live object, standing in for the new one.
  if (!result || conflicts.length + rejections.length > 0 || recreates) return [];
  if (plan.mechanism === 'skip' || plan.isHook || (live && plan.procedure.type === 'create')) return [];
  return shortfallsOf(storedForm(manifest), result, shape, exemptions(facts)).map((each) => remarkOn(facts, each));
}

function exemptions({ manifest, plan, unknown, volatile = [] }: ObjectFacts): (position: Shortfall) => boolean {
  const bookkeeping = serversOwn.union(plan.bookkeeping);
  const concealed = Object.entries(mapAt(manifest, 'stringData')).filter(([, value]) => mentions(value, hidden));
  const pointers = [
    ...(plan.spared ?? []),
    ...(unknown?.pointers ?? []),
    ...volatile,
    ...concealed.map(([key]) => ['stringData', key]),
  ].map((pointer) => (pointer[0] === 'stringData' ? ['data', ...pointer.slice(1)] : pointer));

  return ({ pointer, written, found }) => {
    if (pointers.some((outer) => isWithin(pointer, outer))) return true;
    if (bookkeeping.has(fieldPath(...pointer.map(String)))) return true;
    if (typeof written === 'object') return false;
    const isToolsMark = pointer[0] === 'metadata' && (dig(plan.sent, ...pointer) ?? written) !== written;
    // A placeholder cannot be compared with the value that it stands for.
    return isToolsMark || [written, found].some((value) => typeof value === 'string' && value.includes(hidden));
  };
}

function remarkOn(facts: ObjectFacts, shortfall: Shortfall): Remark {
  const { manifest, shape } = facts;
  const { pointer, found } = shortfall;
  // In a Secret, what is no valid key is likely to be a value out of place.
  if (!mayShowValues(facts) && !pointer.every((key) => isValidKey(String(key))))
    return { message: 'A field of this object will not be applied.', pointer: [], basis: facts.outcome.basis };

  const { path } = followPointer(storedForm(manifest), shape, pointer);
  const inner = pointer.slice(path.length);
  const live = inner.length === 0 ? valueAt(facts.live, shape, path) : undefined;
  const isKept =
    found !== undefined && equal(valueAt(facts.live, shape, path), valueAt(facts.outcome.result, shape, path));
  const keepers = isKept ? othersWithin(facts, facts.live, path) : [];
  const what = `${titleOf(facts, path, inner)} ${fate(facts, shortfall, isKept)}.`;
  return fieldRemark(facts, path, {
    message: `${what} ${whyNotApplied(facts, shortfall, { path, isKept, keepers })}`,
    // Of two list items with one key, only the pointer tells which is meant.
    pointer: pointer[0] === 'data' && inner.length === 0 ? placeOf(facts, path).pointer : pointer,
    managers: namesOf(keepers),
    live,
    after: inner.length === 0 ? found : undefined,
  });
}

/** `inner` leads on into an atomic value, which a path cannot. */
function titleOf(facts: ObjectFacts, path: Path, inner: Pointer): string {
  const rest = inner.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('');
  const title = titleIn(facts, path);
  return truncate(rest && title.includes(' ') ? `${rest.replace(/^\./, '')} in ${title}` : title + rest, 160);
}

function fate(facts: ObjectFacts, { written, found }: Shortfall, isKept: boolean): string {
  if (found === undefined) return 'will not be in the object, although the file sets it';
  if (!mayShowValues(facts)) return isKept ? 'will keep its live value' : 'will not get the value in the file';
  return `will ${isKept ? 'stay' : 'be'} ${valueLabel(found)}, although the file says ${valueLabel(written)}`;
}
