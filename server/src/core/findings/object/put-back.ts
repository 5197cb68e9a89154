import { FieldSet } from '../../fields/field-set';
import { followPath, partsOf, type Reach, valueAt } from '../../fields/navigate';
import { fieldName, itemKeys, type Path, type Step } from '../../fields/path';
import { isAtomic, type Shape } from '../../fields/shape';
import { storedManagers } from '../../fields/string-data';
import { child, type Json, type JsonObject } from '../../json';
import type { Fix, ObjectEdit } from '../fix';
import type { ObjectFacts } from './facts';
import { liveTitleIn, mayShowValues } from './fields';

/** Writes a live field that the file has dropped back into it, so that the apply leaves it as it is. */
export function putBackFix(facts: ObjectFacts, path: Path): Fix[] {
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

  const step = nearest.complete ? undefined : missing.at(-1);
  const edit = editBeneath(nearest, step, value, valueAt(live, shape, nearest.path));
  return [{ title: `Put ${liveTitleIn(facts, path)} back with its live value`, edits: [edit] }];
}

/** `parent` is as far as the file goes, and `step` leads on from there. Without one, the file has a null in its place. */
function editBeneath(parent: Reach, step: Step | undefined, value: Json, liveParent: Json | undefined): ObjectEdit {
  if (step === undefined) return { set: parent.pointer, value };
  const name = fieldName(step);
  if (name !== undefined) return { set: [...parent.pointer, name], value };
  if (!Array.isArray(parent.value)) return { set: parent.pointer, value: [value] };

  // Order matters: init containers run in it, and $(NAME) expands only after NAME.
  const liveSteps = [...partsOf(liveParent, parent.shape).keys()];
  const written = partsOf(parent.value, parent.shape);
  const earlier = liveSteps.slice(0, liveSteps.indexOf(step)).map((each) => Number(written.get(each)?.key ?? -1));
  const index = Math.max(-1, ...earlier) + 1;
  return { set: [...parent.pointer, index], value, ...(index < parent.value.length && { isInsertion: true }) };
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
