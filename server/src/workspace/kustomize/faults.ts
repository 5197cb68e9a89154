import { isUtf8 } from 'node:buffer';
import { parseYaml } from '../../core/manifest/parse';
import { lineIndex } from '../../core/manifest/positions';
import { splitDocuments } from '../../core/manifest/split';
import type { Entry, Node } from '../../core/manifest/tree';
import type { Cursor, Source } from '../cursor';
import { readBytes } from '../disk';
import type { Kustomization, Reference } from './kustomization';
import { itemsOf } from './names';

// Kustomize's errors give no line, or count from the start of a document. So the lines are looked for here.

export interface Place {
  file: string;
  /** From 1. */
  line?: number;
}

export function placeOf({ source, anchor }: Cursor): Place {
  return placeAt(source, anchor.start);
}

export async function firstNotUtf8(references: Reference[]): Promise<Place | undefined> {
  for (const { path: file } of references.filter(({ kind }) => kind === 'file')) {
    const lines = Buffer.from(await readBytes(file))
      .toString('latin1')
      .split('\n');
    const index = lines.findIndex((line) => !isUtf8(Buffer.from(line, 'latin1')));
    if (index >= 0) return { file, line: index + 1 };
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
  return { file, line: lineIndex(text).positionAt(offset).line + 1 };
}
