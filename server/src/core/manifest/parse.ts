import { isAlias, isMap, isScalar, parseDocument, type ParsedNode } from 'yaml';
import { type JsonObject, put } from '../json';
import { keyName, plainValue } from './scalars';
import { type Entry, mergedMaps, type Node } from './tree';

/** Why a document cannot be read. The message never quotes the document. */
export class YamlError extends Error {
  constructor(
    message: string,
    readonly offset: number,
    readonly reason: 'syntax' | 'limit' = 'syntax',
  ) {
    super(message);
  }
}

export function parseYaml(text: string): Node | YamlError {
  const document = parseDocument(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
  const [error] = document.errors;
  if (error) return new YamlError('the syntax is wrong', error.pos[0]);
  const anchors = new Map<string, Node>();
  const convert = (source: ParsedNode | null, at: number): Node => {
    const node = build(source, at);
    if (source?.anchor) anchors.set(source.anchor, node);
    return node;
  };
  const build = (source: ParsedNode | null, at: number): Node => {
    if (!source) return { kind: 'scalar', start: at, end: at, value: null };
    const [start, end] = source.range;
    if (isAlias(source)) {
      const target = anchors.get(source.source);
      if (!target) throw new YamlError('this alias has no anchor', start);
      return { kind: 'alias', start, end, target, value: target.value };
    }
    if (isScalar(source))
      return { kind: 'scalar', start, end, value: source.type === 'PLAIN' ? plainValue(source.source) : source.source };
    const flow = source.flow ?? false;
    if (!isMap(source)) {
      const items = source.items.map((item) => convert(item, start));
      return { kind: 'list', start, end, flow, items, value: items.map((item) => item.value) };
    }
    const value: JsonObject = {};
    const entries = source.items.map((pair): Entry => {
      const key = convert(pair.key, start);
      const node = convert(pair.value, key.end);
      if (typeof key.value === 'object') throw new YamlError('a key must be text', key.start);
      const name = key.value === '<<' ? undefined : keyName(text.slice(key.start, key.end), key.value);
      if (name !== undefined) put(value, name, node.value);
      else for (const map of mergedMaps(node)) Object.assign(value, map.value);
      return { start: key.start, end: key.end, name, node };
    });
    return { kind: 'map', start, end, flow, entries, value };
  };
  try {
    return convert(document.contents, 0);
  } catch (error) {
    if (error instanceof YamlError) return error;
    throw error;
  }
}
