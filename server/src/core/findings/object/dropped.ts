import { FieldSet } from '../../fields/field-set';
import { sameWriter } from '../../fields/managers';
import { followPath, partsOf } from '../../fields/navigate';
import { fieldName, itemKeys, type Path } from '../../fields/path';
import { isAtomic, type Shape } from '../../fields/shape';
import { storedManagers } from '../../fields/string-data';
import { child, type Json, type JsonObject } from '../../json';
import { isSecret } from '../../secrets';
import { agreeing, fieldLabel, namesOf, writersLabel } from '../../text/wording';
import type { Fix } from '../fix';
import type { Remark } from '../remark';
import { type Effect, effectsOf } from './effects';
import type { ObjectFacts } from './facts';
import { fieldRemark, mayShowValues, othersWithin } from './fields';
import { handOverFixes, isReplicas } from './replicas';

// What `field-deleted` and `reverts-to-default` share: they are the two ends of a field that the applier drops.

/** What the server filled in and now takes away, such as a node port with the Service's type, was never anybody's. */
export function droppedFields(facts: ObjectFacts, end: 'deleted' | 'defaulted'): Effect[] {
  const { plan, live } = facts;
  const wasSomebodys = (path: Path): boolean =>
    plan.mechanism === 'replace' ||
    plan.previous.touches(path) ||
    isSecret(plan.sent) ||
    othersWithin(facts, live, path).length > 0;
  return effectsOf(facts).filter(({ type, path }) => type === end && wasSomebodys(path));
}

/** `what` is a sentence on what happens, and `consequence` ends one on why: "is removed". */
export function droppedRemark(
  facts: ObjectFacts,
  { path, before, after }: Effect,
  what: string,
  consequence: string,
): Remark {
  return fieldRemark(facts, path, {
    message: `${what} ${why(facts, path, consequence)}`,
    managers: namesOf(othersWithin(facts, facts.live, path)),
    live: before,
    after,
    fixes: [...putBackFix(facts, path), ...(isReplicas(path) ? handOverFixes(facts) : [])],
  });
}

function why(facts: ObjectFacts, path: Path, consequence: string): string {
  const { plan, live } = facts;
  const others = othersWithin(facts, live, path);
  const adopted = plan.adopted.filter(({ fields }) => fields.touches(path));
  const manual = others.filter((other) => adopted.some((entry) => sameWriter(entry, other)));
  const despite = others.length > 0 ? `, although ${writersLabel(others)} ${agreeing(others, 'owns', 'own')} it` : '';

  if (plan.mechanism === 'replace')
    return `${plan.tool} replaces the whole object, so what the file leaves out ${consequence}${despite}.`;
  if (plan.mechanism === 'client-side') {
    return `${plan.tool} sent it last time and the file no longer has it, so it ${consequence}${despite}.`;
  }
  if (manual.length > 0) {
    const when = plan.reconciles ? ' at its next reconcile' : '';
    return `${writersLabel(manual)} set it, and ${plan.tool} undoes that${when}: it takes over the field, which the file does not have.`;
  }
  if (adopted.length > 0) {
    return `${plan.tool} first takes over what ${writersLabel(adopted)} wrote, and whatever of that the file lacks ${consequence}.`;
  }
  if (others.length > 0)
    return `${plan.manager} added it and no longer sends it; what ${writersLabel(others)} set inside goes with it.`;
  if (!plan.previous.touches(path)) return 'The server drops it as a result of this apply.';
  return `${plan.manager} is its only owner, and a field that nobody owns ${consequence}.`;
}

function putBackFix(facts: ObjectFacts, path: Path): Fix[] {
  const { manifest, live, shape } = facts;
  if (!live || !mayShowValues(facts)) return [];
  const nearest = followPath(manifest, shape, path);
  const missing = path.slice(0, nearest.path.length + 1);
  const owned = storedManagers(live).reduce((all, { fields }) => all.union(fields.at(path)), FieldSet.empty);
  const wanted = owned.isEmpty ? [path] : owned.leaves(path);
  const source = followPath(live, shape, missing);
  const value = pick(source.value, source.shape, FieldSet.of(wanted).at(missing));

  const name = child(value, 'name');
  const siblings = Array.isArray(nearest.value) ? nearest.value : undefined;
  // An item that has only changed its key, as a port its number, would be there twice.
  if (name !== undefined && siblings?.some((sibling) => child(sibling, 'name') === name)) return [];

  const key = nearest.complete ? undefined : (fieldName(missing.at(-1)) ?? siblings?.length);
  const whole = nearest.complete ? value : [value];
  const edit = key === undefined ? { set: nearest.pointer, value: whole } : { set: [...nearest.pointer, key], value };
  return [{ title: `Put ${fieldLabel(path)} back with its live value`, edits: [edit] }];
}

/** The parts of a value that a set names. Defaults that nobody owns come back by themselves. */
function pick(value: Json, shape: Shape, wanted: FieldSet): Json {
  if (wanted.children.size === 0 || isAtomic(shape, value)) return value;
  const parts = [...partsOf(value, shape)]
    .filter(([step]) => wanted.children.has(step))
    .map(([step, part]) => ({ step, key: part.key, value: pick(part.value, part.shape, wanted.child(step)) }));
  if (!Array.isArray(value)) return Object.fromEntries(parts.map((part) => [part.key, part.value]));
  return parts.map(({ step, value: item }) => (itemKeys(step) ? { ...itemKeys(step), ...(item as JsonObject) } : item));
}
