import { asFailure, Failure } from '../../../core/failure';
import {
  dig,
  equal,
  isMap,
  type Json,
  type JsonObject,
  listAt,
  mapAt,
  type Pointer,
  stringAt,
} from '../../../core/json';
import type { KubeObject } from '../../../core/object';
import type { Inputs } from '../../../core/revisions';
import { mentions } from '../../../core/sets/concealed';
import type { Location } from '../../../core/sets/rendered';
import { assignedValue, pointerOfKey } from '../../../core/values/assignment';
import { leavesOf, merged, treeOf, withPart } from '../../../core/values/leaves';
import { writtenPart } from '../../../workspace/composed-cursor';
import { documentsOf } from '../../../workspace/cursor';
import type { Layer } from '../../../workspace/helm/upgrade';
import { layerAt, valuesIn } from '../../../workspace/helm/values';
import { type Declaration, placeIn } from '../declaration';
import { checkedValuesIn, inlineLayers } from '../layers';
import { dataOf, type Referenced, referenced } from './referenced';

/** What a HelmRelease passes to Helm. */
export interface ReleaseValues {
  layers: Layer[];
  secretValues: JsonObject;
  /** The lines of the sources whose values have changed. */
  changed: Location[];
  /** Why they cannot be known. */
  obstacle?: Failure;
}

export async function valuesOf(declaration: Declaration, inputs: Inputs): Promise<ReleaseValues> {
  const { object, id, site, secrets } = declaration;
  const inline = mapAt(object, 'spec', 'values');
  const inherited = leavesOf(inline, 'whole').filter(({ value }) => secrets.some((each) => mentions(value, each)));
  const values: ReleaseValues = { layers: [], secretValues: treeOf(inherited), changed: [] };
  const overInline: Layer[] = [];

  for (const [index, reference] of listAt(object, 'spec', 'valuesFrom').entries()) {
    const [kind = '', name = ''] = [stringAt(reference, 'kind'), stringAt(reference, 'name')];
    const key = stringAt(reference, 'valuesKey') ?? 'values.yaml';
    const source = await referenced({ groupKind: kind, namespace: id.namespace, name }, declaration, inputs);
    const text = dataOf(source.next).get(key);
    const place = placeIn(declaration, ['spec', 'valuesFrom', index], site.top);
    if (text === undefined) {
      if (source.isUnread || dig(reference, 'optional') !== true)
        values.obstacle ??= new Failure(
          'render',
          `It takes values from ${key} in the ${kind} ${name}, which could not be read.`,
        );
      continue;
    }
    if (source.written && source.live && dataOf(source.live).get(key) !== text)
      values.changed.push(source.written.locate(['data', key]));

    const target = pointerOfKey(stringAt(reference, 'targetPath') ?? '');
    try {
      if (target.length === 0) checkedValuesIn(text, `${key} in the ${kind} ${name}`);
    } catch (error) {
      values.obstacle ??= asFailure(error);
    }
    const earlier = merged(...values.layers.map((layer) => layer.values));
    const layers =
      target.length > 0
        ? [layerAt(place, assigned(merged(earlier, inline), target, valueAtTarget(text, reference)))]
        : kind === 'Secret'
          ? [layerAt(place, valuesIn(text))]
          : await layersIn(source, key, place, declaration, inputs);
    // helm-controller lays the inline values on top once more, but by then has written into the maps that only they had.
    const beatsInline = target.length > 1 && !isMap(dig(earlier, ...target.slice(0, -1)));
    (beatsInline ? overInline : values.layers).push(...layers);
    if (kind === 'Secret') values.secretValues = merged(values.secretValues, ...layers.map((layer) => layer.values));
  }
  return { ...values, layers: [...values.layers, ...inlineLayers(declaration, ['spec', 'values']), ...overInline] };
}

/** What the live HelmRelease gives, as far as that is inline. */
export function formerValuesOf(live: KubeObject, { layers }: ReleaseValues, next: KubeObject): JsonObject {
  const fromSources = layers.filter((layer) => !equal(layer.values, mapAt(next, 'spec', 'values')));
  return merged(...fromSources.map((layer) => layer.values), mapAt(live, 'spec', 'values'));
}

function valueAtTarget(text: string, reference: Json): Json {
  if (dig(reference, 'literal') === true) return text;
  return /^(['"])(.*)\1$/s.exec(text)?.[2] ?? assignedValue(text);
}

/** A list is replaced whole, so setting one of its items takes the others along. */
function assigned(values: JsonObject, target: Pointer, value: Json): JsonObject {
  const firstIndex = target.findIndex((step) => typeof step === 'number');
  const top = firstIndex < 0 ? target : target.slice(0, firstIndex);
  return withPart({}, top, dig(withPart(values, target, value), ...top) ?? null) as JsonObject;
}

/** On the lines of the file that a generator reads, or of the ConfigMap's own block. */
async function layersIn(
  { next, written }: Referenced,
  key: string,
  place: Location,
  { site }: Declaration,
  inputs: Inputs,
): Promise<Layer[]> {
  const text = dataOf(next).get(key) ?? '';
  const values = valuesIn(text);
  if (!written) return [layerAt(place, values)];
  const origin = written.locate(['data', key]);
  const block = writtenPart(written, ['data', key])?.cursor;
  const whole = block
    ? ''
    : await site.services.workspace.files
        .reader(inputs)
        .text(origin.file)
        .catch(() => '');
  const [root] = block ? block.embedded() : documentsOf({ file: origin.file, text: whole });
  const isValuesFile = !block && whole === text;
  if (!root || !(block || isValuesFile)) return [layerAt(origin, values)];
  return [{ root, prefix: [], home: isValuesFile ? [] : undefined, values }];
}
