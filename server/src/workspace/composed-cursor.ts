import { equal, type Json, type Pointer } from '../core/json';
import type { Span } from '../core/manifest/manifest';
import { entryOf } from '../core/maps';
import type { Location, RenderedObject } from '../core/sets/rendered';
import { Cursor, documentsOf, standIn } from './cursor';

type Parts = readonly Cursor[] | Readonly<Record<string, Cursor>>;

/** A map or a list whose parts are written in different places, as when a controller merges two files. */
export class ComposedCursor extends Cursor {
  private readonly parts: ReadonlyMap<string | number, Cursor>;

  /** `place` stands for the whole. */
  constructor(place: Pick<Location, 'file' | 'text' | 'anchor'>, parts: Parts) {
    const entries = Object.entries<Cursor>(parts);
    const isList = Array.isArray(parts);
    const values = entries.map(([key, { value }]) => [key, value] as const);
    const value = isList ? values.map(([, item]) => item) : Object.fromEntries(values);
    super({ file: place.file, text: place.text }, standIn(value, place.anchor));
    this.parts = new Map(entries.map(([key, part]) => [isList ? Number(key) : key, part]));
  }

  override asStruct(): Cursor {
    return this;
  }

  override get(step: string | number): Cursor | undefined {
    return this.parts.get(step) ?? (typeof step === 'string' ? this.inAnyCase(step).at(-1) : undefined);
  }

  override entries(): [string, Cursor][] {
    return [...this.parts].flatMap(([key, part]): [string, Cursor][] => (typeof key === 'string' ? [[key, part]] : []));
  }

  override pointerAt(): { pointer: Pointer; span: Span } | undefined {
    return undefined;
  }
}

export function placeOfCursor({ source, anchor }: Cursor): Location {
  return { ...source, anchor };
}

/** A value that no file spells out, all of whose parts lie at one place. */
export function valueAtPlace(value: Json, { file, text, anchor }: Location): Cursor {
  return new Cursor({ file, text }, standIn(value, anchor));
}

const parsed = new WeakMap<RenderedObject, Map<string, Cursor[]>>();

/** The text behind a part of a rendered object, and its pointer in that document. It can differ from the part. */
export function writtenPart(
  rendered: RenderedObject,
  pointer: Pointer,
): { cursor: Cursor; document: Cursor; pointer: Pointer } | undefined {
  const { file, text, anchor, pointer: own } = rendered.locate(pointer);
  const documents = entryOf(
    entryOf(parsed, rendered, () => new Map<string, Cursor[]>()),
    file,
    () => documentsOf({ file, text }),
  );
  const document = documents.findLast(({ span }) => span.start <= anchor.start);
  const cursor = own && document?.at(own);
  return cursor && document && { cursor, document, pointer: own };
}

/** A part of a rendered object: as it is written, or where something has changed it since, as one value on its line. */
export function cursorOf(rendered: RenderedObject, pointer: Pointer, value: Json): Cursor {
  const { cursor } = writtenPart(rendered, pointer) ?? {};
  return cursor && equal(cursor.value, value) ? cursor : valueAtPlace(value, rendered.locate(pointer));
}
