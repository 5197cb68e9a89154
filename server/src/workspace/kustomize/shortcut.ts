import { child, dig, equal, isMap, type Json, mapValues, type Pointer } from '../../core/json';
import { idOf, isKubeObject, type KubeObject } from '../../core/object';
import { type EditedField, hasDirective, interferes, isReadByKustomize } from './interference';
import type { Kustomization } from './kustomization';
import { itemsOf } from './names';
import type { Output } from './output';
import type { Pair } from './pairing';
import type { Step } from './resource';
import { type ScalarEdit, scalarEditBetween } from './scalar-edit';
import type { Sources } from './sources';
import type { Trace } from './trace';

/** These let kustomize read or write fields that the resources' steps do not tell of. */
const untracedLists = ['transformers', 'generators', 'validators', 'configurations', 'crds', 'vars'];

/**
 * What kustomize will print for `sources`, where they differ from the last render's in one scalar that is known to
 * reach the output unchanged. Undefined in any other case, and in any doubt.
 */
export function shortcut(last: Trace, sources: Sources): Output[] | undefined {
  const edit = soleEdit(last.sources, sources);
  if (!edit || last.doubts.targets || sources.remote || sources.tree.all.some(hasUntracedSteps)) return undefined;

  const touched = last.resources.filter(({ steps }) => steps.some((step) => holds(step, edit)));
  const edited = new Map<KubeObject, KubeObject>();
  for (const pair of last.pairs.filter(({ resource }) => resource.steps.some((step) => holds(step, edit)))) {
    const object = withEdit(pair, edit, last.doubts.marks);
    // Variables are substituted in the text that kustomize prints.
    if (!object || (sources.tree.top.amendment && JSON.stringify(object).includes('$'))) return undefined;
    edited.set(pair.object, object);
  }
  // A resource that is not printed can still feed a replacement, or make kustomize fail.
  if (edited.size === 0 || edited.size !== touched.length) return undefined;
  return last.outputs.map((output) => {
    const object = edited.get(output.object);
    return object ? { object, text: undefined } : output;
  });
}

function soleEdit(before: Sources, after: Sources): ScalarEdit | undefined {
  const [file, ...others] = after.changedSince(before);
  if (file === undefined || others.length > 0 || before.tree.shape !== after.tree.shape) return undefined;
  const uses = after.tree.references.filter(({ path }) => path === file);
  if (uses.length === 0 || !uses.every(({ holdsManifests }) => holdsManifests)) return undefined;
  return scalarEditBetween(before.at(file), after.at(file));
}

function hasUntracedSteps({ root }: Kustomization): boolean {
  return !root || itemsOf(root, ...untracedLists).length > 0 || root.get('openapi') !== undefined;
}

function holds({ effect }: Step, { file, offset }: ScalarEdit): boolean {
  if (effect.type !== 'document' || effect.document.source.file !== file) return false;
  const { start, end } = effect.document.span;
  return start <= offset && offset < end;
}

function withEdit({ object, resource }: Pair, edit: ScalarEdit, marksMatter: boolean): KubeObject | undefined {
  const { steps, names } = resource;
  const index = steps.findIndex((step) => holds(step, edit));
  const effect = steps[index]?.effect;
  // A name that was not retraced ends in a hash of the content.
  if (effect?.type !== 'document' || !effect.isCertain || idOf(object).name !== names.at(-1)) return undefined;
  const pointer = effect.document.pointerAt(edit.offset)?.pointer;
  if (!pointer) return undefined;

  const field: EditedField = { document: effect.document.value, pointer, values: [edit.before, edit.after] };
  // A patch overrules the documents before it.
  const others = steps.filter((step, at) => at > index || step.effect.type !== 'document');
  if (isReadByKustomize(field, marksMatter) || hasDirective(field.document, pointer)) return undefined;
  if (others.some((step) => interferes(step.effect, field, resource))) return undefined;

  const target = renderedPointer(pointer, field.document, object);
  if (!target || dig(object, ...target) !== edit.before) return undefined;
  const changed = withValue(object, target, edit.after);
  return isKubeObject(changed) ? changed : undefined;
}

/** Where a field of a document is in the rendered object, if there can be no mistake about it. */
function renderedPointer(pointer: Pointer, own: Json | undefined, rendered: Json | undefined): Pointer | undefined {
  const [step, ...rest] = pointer;
  if (step === undefined) return [];
  const found = typeof step === 'number' ? renderedIndex(step, own, rendered) : step;
  if (found === undefined) return undefined;
  const below = renderedPointer(rest, child(own, step), child(rendered, found));
  return below && [found, ...below];
}

function renderedIndex(index: number, own: Json | undefined, rendered: Json | undefined): number | undefined {
  if (!Array.isArray(own) || !Array.isArray(rendered)) return undefined;
  const name = child(own[index], 'name');
  if (name === undefined) return equal(own, rendered) ? index : undefined;
  const namesakesIn = (list: Json[]) => [...list.keys()].filter((at) => child(list[at], 'name') === name);
  const [found, ...others] = namesakesIn(rendered);
  return others.length === 0 && namesakesIn(own).length === 1 ? found : undefined;
}

function withValue(parent: Json, [step, ...rest]: Pointer, value: Json): Json {
  if (step === undefined) return value;
  const changed = (item: Json, key: string | number) => (key === step ? withValue(item, rest, value) : item);
  if (Array.isArray(parent)) return parent.map(changed);
  return isMap(parent) ? mapValues(parent, changed) : parent;
}
