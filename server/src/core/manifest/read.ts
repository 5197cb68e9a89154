import type { Pointer } from '../json';
import type { KubeObject } from '../object';
import { type Pausable, withoutPause } from '../pausable';
import { type Document, readingDocument, refusalOf } from './document';
import { limits, maxFileSize } from './limits';
import type { Manifest, ManifestFile, Place, Span, Unreadable } from './manifest';
import { firstLine, shifted } from './positions';
import { beginsLikeManifest, longText, looksLikeManifest, mayBeManifest } from './recognize';
import { detached, type Piece, piecesOf, splitDocuments } from './split';
import { locate, type Node, pointerAt } from './tree';

/** A manifest with the syntax behind it, whose offsets count from the start of `document`. */
export class ParsedManifest implements Manifest {
  readonly span: Span;

  constructor(
    readonly object: KubeObject,
    private readonly node: Node,
    readonly document: Span,
    private readonly text: string,
  ) {
    this.span = shifted(node, document.start);
  }

  locate(pointer: Pointer): Place {
    const place = locate(this.node, pointer);
    const anchor = firstLine(this.text, shifted(place.anchor, this.document.start));
    return { pointer: place.pointer, anchor, value: shifted(place.value, this.document.start) };
  }

  pointerAt(offset: number): { pointer: Pointer; span: Span } | undefined {
    const found = pointerAt(this.node, offset - this.document.start);
    return found && { pointer: found.pointer, span: shifted(found.span, this.document.start) };
  }
}

const documentsByText = new WeakMap<ManifestFile, Map<string, Document[]>>();

/** Reads a file as kubectl would, and never throws. Documents whose text is in `previous` are not parsed again. */
export function readManifests(text: string, previous?: ManifestFile): ManifestFile {
  return withoutPause(readingManifests(text, previous));
}

export function* readingManifests(text: string, previous?: ManifestFile): Pausable<ManifestFile> {
  if (previous?.text === text) return previous;
  if (text.length > maxFileSize) return { text, manifests: [], unreadable: tooLarge(text) };
  if (text.length >= longText && !mayHoldManifests(text)) return { text, manifests: [], unreadable: [] };
  const known = previous && documentsByText.get(previous);
  const documents = new Map<string, Document[]>();
  const manifests: Manifest[] = [];
  const unreadable: Unreadable[] = [];
  const others: Piece[] = [];
  for (const piece of splitDocuments(text)) {
    const { start, end, json } = piece;
    const source = detached(text.slice(start, end));
    // Twin documents must not share an object: its identity stands for one place in the file.
    const twins = documents.get(source) ?? [];
    const document = known?.get(source)?.[twins.length] ?? (yield* readingDocument(source, json));
    twins.push(document);
    documents.set(source, twins);
    for (const { object, node } of document.objects) manifests.push(new ParsedManifest(object, node, piece, text));
    if (document.isOther) others.push(piece);
    const problem = document.unreadable;
    if (problem) unreadable.push({ ...problem, span: shifted(problem.span, start) });
  }
  if (manifests.length > 0) for (const refusal of refusalsAmong(others, text)) unreadable.push(refusal);
  const file = { text, manifests, unreadable: unreadable.sort((a, b) => a.span.start - b.span.start) };
  documentsByText.set(file, documents);
  return file;
}

/** Why kubectl refuses documents that are no manifests. */
export function* refusalsAmong(others: Iterable<Piece>, text: string): Generator<Unreadable> {
  for (const { start, end, json } of others) {
    const refusal = refusalOf(text.slice(start, end), json);
    if (refusal) yield { ...refusal, span: shifted(refusal.span, start) };
  }
}

/** Rules out a long file of data without parsing any of it. */
function mayHoldManifests(text: string): boolean {
  for (const { start, end } of piecesOf(text, () => true)) {
    const source = text.slice(start, end);
    if (mayBeManifest(source) && (source.length >= longText || looksLikeManifest(source))) return true;
  }
  return false;
}

function tooLarge(text: string): Unreadable[] {
  if (!beginsLikeManifest(text.slice(0, longText))) return [];
  const message = `This file is over the size limit of ${limits.fileMegabytes} MB. Split it.`;
  return [{ reason: 'limit', message, span: { start: 0, end: 0 } }];
}
