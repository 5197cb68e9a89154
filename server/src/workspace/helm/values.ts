import path from 'node:path';
import { dig, equal, isEmpty, isMap, type JsonObject, mapAt, type Pointer } from '../../core/json';
import { decodeText } from '../../core/manifest/decode';
import type { Span } from '../../core/manifest/manifest';
import { type Location, wholeOf } from '../../core/sets/rendered';
import { beforeLists, isWithin, merged, withPart } from '../../core/values/leaves';
import { keptValues, type ValuesSource } from '../../core/values/sources';
import type { HelmStep } from '../apply-set';
import { valueAtPlace } from '../composed-cursor';
import { type Cursor, documentsOf } from '../cursor';
import type { FileReader } from '../files';
import type { ChartFolder } from './chart';
import type { Layer, Upgrade } from './upgrade';

/** All the values that a render gets, and where each is written. */
export class Values {
  readonly all: JsonObject;

  /** Later layers override earlier ones, and `kept`, the stored values that no file gives, overrides them all. */
  constructor(
    private readonly layers: readonly Layer[],
    readonly kept: JsonObject,
    private readonly sources: readonly ValuesSource[] = [],
  ) {
    this.all = merged(...layers.map(({ values }) => values), kept);
  }

  /** What the subcharts' own files give. */
  get ofSubcharts(): JsonObject {
    return merged(...this.layers.filter(({ prefix }) => prefix.length > 0).map(({ values }) => values));
  }

  /** The line that gives a value. For one that was taken out of a file, the key that it was under. */
  locate(pointer: Pointer): Location | undefined {
    const top = beforeLists(pointer);
    if (dig(this.kept, ...top) !== undefined) return undefined;
    const hadIt = ({ root }: Layer): boolean =>
      this.sources.some(({ file, values }) => file === root.source.file && dig(values, ...top) !== undefined);
    const layer = this.layers.findLast((each) => dig(each.values, ...top) !== undefined || hadIt(each));
    if (!layer?.root.source.file || !isWithin(pointer, layer.prefix)) return undefined;
    const own = pointer.slice(layer.prefix.length);
    const { anchor } = own.reduce<Cursor>((at, _, depth) => layer.root.at(own.slice(0, depth + 1)) ?? at, layer.root);
    // What a patch or a variable has changed is not this line's to edit.
    const isAsWritten = [undefined, dig(layer.values, ...pointer)].some((value) =>
      equal(layer.root.at(own)?.value, value),
    );
    return { ...layer.root.source, anchor, pointer: layer.home && isAsWritten ? [...layer.home, ...own] : undefined };
  }

  /** The values whose key or scalar is at an offset. A subchart with two aliases has two. */
  at(file: string, offset: number): { pointer: Pointer; span: Span }[] {
    return this.layers.flatMap(({ root, prefix }) => {
      const found = root.source.file === file ? root.pointerAt(offset) : undefined;
      return found ? { pointer: [...prefix, ...found.pointer], span: found.span } : [];
    });
  }
}

export async function readValues(
  step: HelmStep,
  folders: readonly ChartFolder[],
  { release, sources, declared }: Upgrade,
  files: FileReader,
): Promise<Values> {
  const ofCharts = folders.map(({ folder, prefix }) => layersIn(path.join(folder, 'values.yaml'), prefix, files));
  const given = (await Promise.all(step.values.map((file) => layersIn(file, [], files)))).flat();
  if (declared) {
    const defaults =
      declared.packed && valuesIn(decodeText(declared.packed.files.get('values.yaml') ?? new Uint8Array()));
    const packed = defaults ? [layerAt(wholeOf(''), defaults)] : (await Promise.all(ofCharts)).flat();
    return new Values([...packed, ...given, ...declared.layers], {});
  }
  const givenNow = merged(...given.map(({ values }) => values));
  const unexplained = release && sources ? keptValues(release.storedValues, sources, givenNow) : {};
  // Helm reuses the stored values whenever it is given none, even if that is because a file has been emptied.
  const isGivenNone = isEmpty(givenNow) && isEmpty(unexplained) && !step.assignments?.length;
  const kept = release && isGivenNone ? release.storedValues : unexplained;
  return new Values([...(await Promise.all(ofCharts)).flat(), ...given], kept, sources);
}

/** Values that have only one line, or none. */
export function layerAt(place: Location, values: JsonObject): Layer {
  return { root: valueAtPlace(values, place), prefix: [], values };
}

/** What a text holds as a values file. */
export function valuesIn(text: string): JsonObject {
  return merged(...documentsOf({ file: '', text }).map(({ value }) => mapAt(value)));
}

/** Helm says what is wrong with a file that cannot be read. */
async function layersIn(file: string, prefix: Pointer, files: FileReader): Promise<Layer[]> {
  const text = await files.text(file).catch(() => '');
  return documentsOf({ file, text })
    .filter(({ value }) => isMap(value))
    .map((root) => ({ root, prefix, home: [], values: withPart({}, prefix, root.value) as JsonObject }));
}
