import {
  type Alias,
  isAlias,
  isMap as isYamlMap,
  isSeq,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { isMap, type Json, put } from '../json';
import { limits, nestedTooDeep } from './limits';
import type { LineFeedText } from './line-breaks';
import { contentOf, writtenSpan } from './scalar-text';
import { keyName, plainValue, taggedValue } from './scalars';
import { causes } from './syntax-errors';
import { type Entry, type ListNode, type MapNode, mergedMaps, type Node } from './tree';
import { YamlError } from './yaml-error';

/** Gives syntax the meaning that it has for kubectl: scalar types, keys, merges and aliases, within the limits. */
export function compose(root: ParsedNode | null, lines: LineFeedText): Node {
  return new Composer(lines).node(root, lines.originalOffset(0));
}

/** Nodes have the offsets of the original text. The library's nodes and our errors have those of `lines.text`. */
class Composer {
  /** `node` is missing while the anchor's own value is being read. */
  private readonly anchors = new Map<string, { node?: Node; syntax: ParsedNode }>();
  /** For each map with a merge key, the length of the longest chain of merges behind it. */
  private readonly mergeDepths = new Map<Node, number>();
  private depth = 0;
  private aliasBudget: number;

  constructor(private readonly lines: LineFeedText) {
    this.aliasBudget = Math.min(lines.text.length * limits.aliasGrowth, limits.aliasMegabytes * 1024 * 1024);
  }

  /** A value that is left out altogether lies at `after`. */
  node(syntax: ParsedNode | null, after: number): Node {
    if (!syntax) return { kind: 'scalar', start: after, end: after, value: null };
    if (isAlias(syntax)) return this.alias(syntax);
    if (syntax.anchor === undefined) return this.content(syntax);
    const anchor: { node?: Node; syntax: ParsedNode } = { syntax };
    this.anchors.set(syntax.anchor, anchor);
    anchor.node = this.content(syntax);
    return anchor.node;
  }

  private content(syntax: Exclude<ParsedNode, Alias>): Node {
    if (!isYamlMap(syntax) && !isSeq(syntax)) return this.scalar(syntax);
    checkDepth(++this.depth, syntax.range[0]);
    const collection = isSeq(syntax) ? this.list(syntax) : this.map(syntax);
    this.depth--;
    // The library's range of a block collection takes in the comments after it.
    if (syntax.srcToken?.type === 'flow-collection') collection.end = this.lines.originalOffset(syntax.range[1]);
    return collection;
  }

  private scalar(syntax: Scalar.Parsed): Node {
    const { tag, type } = syntax;
    const content = contentOf(syntax, this.lines);
    const untagged = type === 'PLAIN' ? plainValue(content) : content;
    const value = tag === undefined ? untagged : taggedValue(tag, content);
    if (value === undefined) throw new YamlError('a value does not fit its tag', syntax.range[0]);
    const { start, end } = writtenSpan(syntax, this.lines.text);
    return { kind: 'scalar', start: this.lines.originalOffset(start), end: this.lines.originalOffset(end), value };
  }

  private alias({ source, range }: Alias.Parsed): Node {
    const target = this.anchors.get(source)?.node;
    if (!target) throw new YamlError('an alias has no anchor before it in the document', range[0]);
    this.charge(target.value, this.depth, range[0]);
    const start = this.lines.originalOffset(range[0]);
    return { kind: 'alias', start, end: start + range[1] - range[0], value: target.value, target };
  }

  private list({ items: written, flow = false, range, srcToken }: YAMLSeq.Parsed): ListNode {
    const start = this.lines.originalOffset(range[0]);
    const items = written.map((item) => this.node(item, start));
    const value = items.map((item, index) => finite(item, written[index]));
    const dashes =
      srcToken?.type === 'block-seq'
        ? srcToken.items.flatMap((item) => item.start.filter(({ type }) => type === 'seq-item-ind'))
        : undefined;
    const starts = dashes?.map(({ offset }) => this.lines.originalOffset(offset)) ?? items.map((item) => item.start);
    return { kind: 'list', start, end: items.at(-1)?.end ?? start, value, flow, items, starts };
  }

  private map({ items, flow = false, range }: YAMLMap.Parsed): MapNode {
    const start = this.lines.originalOffset(range[0]);
    const map: MapNode = { kind: 'map', start, end: start, value: {}, flow, entries: [] };
    for (const pair of items) {
      // After a `? key` with no colon, the library drops whatever is indented below.
      if (!pair.value && pair.srcToken?.value) throw new YamlError(causes.noColon, pair.key.range[0]);
      const key = this.node(pair.key, start);
      const name = this.nameOf(key, pair.key);
      const entry: Entry = { start: key.start, end: key.end, name, node: this.node(pair.value, key.end) };
      if (name === undefined) this.merge(map, entry.node, pair.key.range[0]);
      else put(map.value, name, finite(entry.node, pair.value));
      map.entries.push(entry);
      map.end = entry.node.end;
    }
    return map;
  }

  /** A merge overrides the keys before it, as in kubectl, although the YAML specification says otherwise. */
  private merge(into: MapNode, node: Node, offset: number): void {
    for (const source of mergedMaps(node)) {
      if (source.kind !== 'map') throw new YamlError('<< takes a map or a list of maps', offset);
      const depth = Math.max(this.mergeDepths.get(into) ?? 0, (this.mergeDepths.get(source) ?? 0) + 1);
      checkDepth(depth, offset);
      this.mergeDepths.set(into, depth);
      for (const [name, item] of Object.entries(source.value)) put(into.value, name, item);
    }
  }

  private nameOf({ value }: Node, syntax: ParsedNode): string | undefined {
    const [offset] = syntax.range;
    if (typeof value === 'object') throw new YamlError('a key is empty, null, a map or a list', offset);
    if (typeof value === 'string') return value === '<<' && this.lines.text[offset] === '<' ? undefined : value;
    const [start, end] = ((isAlias(syntax) && this.anchors.get(syntax.source)?.syntax) || syntax).range;
    return keyName(this.lines.text.slice(start, end), value);
  }

  /** Aliases share their values here, but every later step pays for each copy. */
  private charge(value: Json, depth: number, offset: number): void {
    this.aliasBudget -= typeof value === 'string' ? value.length + 4 : 4;
    if (this.aliasBudget < 0) {
      const limit = `${limits.aliasGrowth} times the document's length, or ${limits.aliasMegabytes} MB`;
      throw new YamlError(`its aliases expand past the limit of ${limit}`, offset, 'limit');
    }
    if (typeof value !== 'object' || value === null) return;
    checkDepth(depth + 1, offset);
    if (isMap(value)) for (const key of Object.keys(value)) this.aliasBudget -= key.length;
    for (const item of Object.values(value)) this.charge(item, depth + 1, offset);
  }
}

function checkDepth(depth: number, offset: number): void {
  if (depth > limits.nesting) throw nestedTooDeep(offset);
}

function finite({ value }: Node, syntax: ParsedNode | null | undefined): Json {
  if (typeof value === 'number' && !Number.isFinite(value))
    throw new YamlError('.inf and .nan are numbers that JSON cannot hold', syntax?.range[0] ?? 0);
  return value;
}
