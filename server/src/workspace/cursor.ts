import type { Json, Pointer } from '../core/json';
import type { Manifest, Span } from '../core/manifest/manifest';
import { parseYaml } from '../core/manifest/parse';
import { YamlError } from '../core/manifest/yaml-error';
import { firstLine, lineEnd, shifted } from '../core/manifest/positions';
import { ParsedManifest } from '../core/manifest/read';
import { detached, splitDocuments } from '../core/manifest/split';
import { childOf, entriesOf, locate, type Node, pointerAt, resolved } from '../core/manifest/tree';
import { isKubeObject } from '../core/object';

export interface Source {
  file: string;
  text: string;
}

/** A value in a YAML file of any kind, which knows where it is written. */
export class Cursor {
  constructor(
    readonly source: Source,
    private readonly node: Node,
    /** The offsets of `node` and `head` count from its start. */
    private readonly document: Span = { start: 0, end: source.text.length },
    private readonly head: Span = locate(node, []).anchor,
    private readonly ignoresCase = false,
  ) {}

  /** The same value as Go decodes it into a struct: at any depth, `get` finds a key in any letter case. */
  asStruct(): Cursor {
    return new Cursor(this.source, this.node, this.document, this.head, true);
  }

  get value(): Json {
    return this.node.value;
  }

  get string(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  /** Its key or, without one, its first line. */
  get anchor(): Span {
    return firstLine(this.source.text, shifted(this.head, this.document.start));
  }

  get span(): Span {
    return shifted(this.node, this.document.start);
  }

  get(step: string | number): Cursor | undefined {
    if (this.ignoresCase && typeof step === 'string') return this.inAnyCase(step).at(-1);
    const found = childOf(this.node, step);
    return found && new Cursor(this.source, found.node, this.document, found.head, this.ignoresCase);
  }

  at(pointer: Pointer): Cursor | undefined {
    return pointer.reduce<Cursor | undefined>((cursor, step) => cursor?.get(step), this);
  }

  /** The values under each spelling of a key, in the order in which Go decodes them, each over those before it. */
  inAnyCase(key: string): Cursor[] {
    return this.entries()
      .filter(([name]) => foldCase(name) === foldCase(key))
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([, value]) => value);
  }

  /** The items of the list under a key, or of this list. */
  items(key?: string): Cursor[] {
    if (key !== undefined) return this.get(key)?.items() ?? [];
    return Array.isArray(this.value) ? this.value.flatMap((_, index) => this.get(index) ?? []) : [];
  }

  entries(): [string, Cursor][] {
    const map = resolved(this.node);
    if (map.kind !== 'map') return [];
    return Array.from(entriesOf(map), ([name, entry]) => [
      name,
      new Cursor(this.source, entry.node, this.document, entry, this.ignoresCase),
    ]);
  }

  pointerAt(offset: number): { pointer: Pointer; span: Span } | undefined {
    const found = pointerAt(this.node, offset - this.document.start);
    return found && { pointer: found.pointer, span: shifted(found.span, this.document.start) };
  }

  asManifest(): Manifest | undefined {
    if (!isKubeObject(this.value)) return undefined;
    return new ParsedManifest(this.value, this.node, this.document, this.source.text);
  }

  /** The YAML documents inside this string. Only in a literal block do their parts have places of their own. */
  embedded(): Cursor[] {
    const { start, end } = this.span;
    const { text } = this.source;
    if (text[start] !== '|') {
      const documents = documentsOf({ file: this.source.file, text: this.string ?? '' });
      return documents.map(({ value }) => new Cursor(this.source, standIn(value, this.node), this.document));
    }
    let from = lineEnd(text, start);
    const indent = /^ *(?=\S)/m.exec(text.slice(from, end))?.[0] ?? '';
    return text
      .slice(from, end)
      .split(new RegExp(`(?<=^${indent}---.*\\r?\\n)|(?=^${indent}---)`, 'm'))
      .flatMap((part) => parsePart(this.source, { start: from, end: (from += part.length) }));
  }
}

/** The syntax of documents, by their text. Undefined for one that is empty or does not parse. */
export type ParsedDocuments = Map<string, Node | undefined>;

/** The documents of a file that parse and are not empty. */
export function documentsOf(source: Source): Cursor[] {
  return splitDocuments(source.text).flatMap((piece) => parsePart(source, piece, piece.json));
}

/** The same, without parsing those that an earlier version of the file had too. */
export function documentsAfter(
  earlier: ParsedDocuments | undefined,
  source: Source,
): { documents: Cursor[]; parsed: ParsedDocuments } {
  const parsed: ParsedDocuments = new Map();
  const documents: Cursor[] = [];
  for (const piece of splitDocuments(source.text)) {
    const text = detached(source.text.slice(piece.start, piece.end));
    const root = earlier?.has(text) ? earlier.get(text) : parseDocument(text, piece.json);
    parsed.set(text, root);
    if (root) documents.push(new Cursor(source, root, piece));
  }
  return { documents, parsed };
}

/** For text that is not YAML. */
export function wordAt(source: Source, start: number, word: string): Cursor {
  return new Cursor(source, { kind: 'scalar', start, end: start + word.length, value: word });
}

/** Go also takes the long s for an s, and the Kelvin sign for a k. */
function foldCase(key: string): string {
  return key.toLowerCase().replaceAll('\u017f', 's');
}

function parsePart(source: Source, part: Span, isJson = false): Cursor[] {
  const root = parseDocument(source.text.slice(part.start, part.end), isJson);
  return root ? [new Cursor(source, root, part)] : [];
}

function parseDocument(text: string, isJson: boolean): Node | undefined {
  const root = parseYaml(text, isJson);
  return root instanceof YamlError || root.kind === 'scalar' ? undefined : root;
}

/** Syntax for a value whose every part lies at one span. */
export function standIn(value: Json, { start, end }: Span): Node {
  const span = { start, end };
  if (typeof value !== 'object' || value === null) return { kind: 'scalar', ...span, value };
  if (Array.isArray(value))
    return { kind: 'list', ...span, flow: true, value, starts: [], items: value.map((item) => standIn(item, span)) };
  const entries = Object.entries(value).map(([name, item]) => ({ ...span, name, node: standIn(item, span) }));
  return { kind: 'map', ...span, flow: true, value, entries };
}
