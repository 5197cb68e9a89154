import { changesBetween } from '../fields/changes';
import { FieldSet } from '../fields/field-set';
import { sameWriter } from '../fields/managers';
import { followPath, partsOf } from '../fields/navigate';
import { fieldName, itemKeys, type Path } from '../fields/path';
import { isAtomic, type Shape } from '../fields/shape';
import { storedManagers } from '../fields/string-data';
import { child, type Json, type JsonObject } from '../json';
import { isSecret } from '../secrets';
import { listOf } from '../text/phrases';
import { agreeing, fieldLabel, namesOf, valueLabel, writersLabel } from '../text/wording';
import { handOverFixes, isReplicas } from './autoscaled-replicas';
import type { Effect } from './effects';
import type { Finding } from './finding';
import type { Fix } from './fix';
import { fieldFinding, mayShowValues, othersWithin, type Situation } from './situation';

/** `field-deleted` and `reverts-to-default`: the two ends of a field that the applier drops. */
export function droppedFindings(situation: Situation, effects: readonly Effect[]): Finding[] {
  return effects.flatMap((effect) => {
    const { type, path, before, after } = effect;
    if (type !== 'deleted' && type !== 'defaulted') return [];
    // What the server filled in and now takes away, such as a node port with the Service's type, was never anybody's.
    const { plan, live } = situation;
    if (
      plan.mechanism !== 'replace' &&
      !plan.previous.touches(path) &&
      !isSecret(plan.sent) &&
      othersWithin(situation, live, path).length === 0
    )
      return [];
    const consequence = type === 'deleted' ? 'is removed' : 'takes the API default';
    return fieldFinding(situation, type === 'deleted' ? 'field-deleted' : 'reverts-to-default', path, {
      message: `${whatHappens(situation, effect)} ${why(situation, path, consequence)}`,
      managers: namesOf(othersWithin(situation, situation.live, path)),
      live: before,
      after,
      fixes: [...putBackFix(situation, path), ...(isReplicas(path) ? handOverFixes(situation) : [])],
    });
  });
}

function whatHappens(situation: Situation, { type, path, before, after }: Effect): string {
  const label = fieldLabel(path);
  if (!mayShowValues(situation)) return `${label} will ${type === 'deleted' ? 'be deleted' : 'be reset'}.`;
  if (type === 'deleted') {
    return `${label}${typeof before === 'object' ? '' : `, now ${valueLabel(before)},`} will be deleted.`;
  }
  const { shape } = followPath(situation.live ?? null, situation.shape, path);
  if (isAtomic(shape, before)) {
    const verb = typeof before === 'number' && typeof after === 'number' && after < before ? 'drop' : 'change';
    return `${label} will ${verb} from ${valueLabel(before)} to ${valueLabel(after)}.`;
  }
  const parts = changesBetween(before, after, shape)
    .filter((change) => change.before !== undefined)
    .map((change) => `${fieldLabel(change.path)} from ${valueLabel(change.before)} to ${valueLabel(change.after)}`);
  return `${label} will go back to its defaults: ${listOf(parts, 3)}.`;
}

function why(situation: Situation, path: Path, consequence: string): string {
  const { plan, live } = situation;
  const others = othersWithin(situation, live, path);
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

function putBackFix(situation: Situation, path: Path): Fix[] {
  const { manifest, live, shape } = situation;
  if (!live || !mayShowValues(situation)) return [];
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
