import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import { Failure } from '../../core/failure';
import { decodeText } from '../../core/manifest/decode';
import { parseYaml } from '../../core/manifest/parse';
import { lineIndex, lineSpan } from '../../core/manifest/positions';
import { splitDocuments } from '../../core/manifest/split';
import type { Entry, Node } from '../../core/manifest/tree';
import type { Location } from '../../core/sets/rendered';
import type { Cursor, Source } from '../cursor';
import { readBytes } from '../disk';
import type { Kustomization, Reference } from './kustomization';
import { itemsOf } from './names';

// Kustomize's errors give no line, or count from the start of a document. So the lines are looked for here.

export interface Place extends Location {
  /** From 1. Undefined where only the file is known. */
  line?: number;
}

/** A failure that lies in the files: it comes again for as long as they stay as they are. */
export class Fault extends Failure {
  constructor(
    message: string,
    readonly place: Place | undefined,
  ) {
    super('render', message);
  }
}

export function placeOf({ source, anchor }: Cursor): Place {
  return { ...placeAt(source, anchor.start), anchor };
}

/** Such as `../base/web.yaml:3`. */
export function nameOfPlace({ file, line }: Place, top: Kustomization): string {
  return `${path.relative(top.folder, file)}${line ? `:${line}` : ''}`;
}

export async function firstNotUtf8(references: Reference[]): Promise<Place | undefined> {
  for (const { path: file } of references.filter(({ kind }) => kind === 'file')) {
    const bytes = Buffer.from(await readBytes(file));
    const lines = bytes.toString('latin1').split('\n');
    const index = lines.findIndex((line) => !isUtf8(Buffer.from(line, 'latin1')));
    if (index < 0) continue;
    const text = decodeText(bytes);
    const linesBefore = text.split('\n').slice(0, index);
    return placeAt({ file, text }, linesBefore.map((line) => `${line}\n`).join('').length);
  }
  return undefined;
}

export function syntaxErrorIn(source: Source): Place | undefined {
  return findInDocuments(source, (parsed) => ('offset' in parsed ? parsed.offset : undefined));
}

export function repeatedKeyIn(source: Source): Place | undefined {
  return findInDocuments(source, (parsed) => ('offset' in parsed ? undefined : repeatedEntryIn(parsed)?.start));
}

/** An unknown field, or a literal that is no `KEY=value`. */
export function faultyEntryIn({ root }: Kustomization, complaint: string): Place | undefined {
  if (!root) return undefined;
  const [, field] = /unknown field "([A-Za-z]+)"/.exec(complaint) ?? [];
  const key = field && new RegExp(`\\b${field}["']?:`).exec(root.source.text);
  if (key) return placeAt(root.source, key.index);
  if (!/invalid literal source|Go struct field \S*literals/.test(complaint)) return undefined;
  const literals = itemsOf(root, 'configMapGenerator', 'secretGenerator').flatMap((one) => one.items('literals'));
  const faulty = literals.find(({ string = '' }) => !/^[^=]+=/.test(string));
  return faulty && placeOf(faulty);
}

function findInDocuments(
  source: Source,
  offsetIn: (parsed: ReturnType<typeof parseYaml>) => number | undefined,
): Place | undefined {
  for (const { start, end, json } of splitDocuments(source.text)) {
    const text = source.text.slice(start, end);
    const offset = offsetIn(parseYaml(text, json));
    if (offset !== undefined) return placeAt(source, start + Math.min(offset, text.trimEnd().length));
  }
  return undefined;
}

function repeatedEntryIn(node: Node): Entry | undefined {
  if (node.kind === 'list') return node.items.map(repeatedEntryIn).find(Boolean);
  if (node.kind !== 'map') return undefined;
  const seen = new Set<string | undefined>();
  for (const entry of node.entries) {
    const repeated = seen.has(entry.name) ? entry : repeatedEntryIn(entry.node);
    if (repeated) return repeated;
    seen.add(entry.name);
  }
  return undefined;
}

function placeAt({ file, text }: Source, offset: number): Place {
  // Only the line's key is underlined, since its value may be a Secret's.
  const { start, end } = lineSpan(text, offset);
  const key = /^(- )?[\w./-]+(?=[:=])/.exec(text.slice(start, end))?.[0] ?? '';
  const line = lineIndex(text).positionAt(offset).line + 1;
  return { file, text, anchor: { start, end: start + key.length }, line };
}
