import { isMap, type Json, put } from '../json';
import { limits } from './limits';
import type { Span } from './manifest';
import type { ScalarText } from './scalar-syntax';
import { keyName, plainValue, taggedValue } from './scalars';
import { YamlError } from './scanner';
import { type Entry, type ListNode, type MapNode, mergedMaps, type Node, resolved } from './tree';

/** Gives syntax its meaning: scalar types, keys, merges and aliases, within the limits. */
export class Composer {
  private readonly anchors = new Map<string, Node>();
  /** For each map with a merge key, the length of the longest chain of merges behind it. */
  private readonly mergeDepths = new Map<Node, number>();
  private depth = 0;
  private aliasBudget: number;

  constructor(private readonly text: string) {
    this.aliasBudget = Math.min(text.length * limits.aliasGrowth, limits.aliasMegabytes * 1024 * 1024);
  }

  scalar({ start, end, content, isPlain }: ScalarText, tag?: string): Node {
    const untagged = isPlain ? plainValue(content) : content;
    const value = tag === undefined ? untagged : taggedValue(tag, content);
    if (value === undefined) throw new YamlError('a value does not fit its tag', start);
    return { kind: 'scalar', start, end, value };
  }

  anchor(name: string | undefined, node: Node): Node {
    if (name !== undefined) this.anchors.set(name, resolved(node));
    return node;
  }

  alias(name: string, { start, end }: Span): Node {
    const target = this.anchors.get(name);
    if (!target) throw new YamlError('an alias has no anchor before it in the document', start);
    this.charge(target.value, this.depth, start);
    return { kind: 'alias', start, end, value: target.value, target };
  }

  openMap(start: number, flow: boolean): MapNode {
    checkDepth(++this.depth, start);
    return { kind: 'map', start, end: start, value: {}, flow, entries: [] };
  }

  openList(start: number, flow: boolean): ListNode {
    checkDepth(++this.depth, start);
    return { kind: 'list', start, end: start, value: [], flow, items: [], starts: [] };
  }

  close<T extends Node>(collection: T, end = collection.end): T {
    this.depth--;
    collection.end = end;
    return collection;
  }

  addItem(list: ListNode, start: number, item: Node): void {
    list.starts.push(start);
    list.items.push(item);
    list.value.push(finite(item));
    list.end = item.end;
  }

  addEntry(map: MapNode, key: Node, node: Node): void {
    const entry: Entry = { start: key.start, end: key.end, name: this.nameOf(key), node };
    if (entry.name === undefined) this.merge(map, node);
    else put(map.value, entry.name, finite(node));
    map.entries.push(entry);
    map.end = node.end;
  }

  /** A merge overrides the keys before it, as in kubectl, although the YAML specification says otherwise. */
  private merge(into: MapNode, node: Node): void {
    for (const source of mergedMaps(node)) {
      if (source.kind !== 'map') throw new YamlError('<< takes a map or a list of maps', node.start);
      const depth = Math.max(this.mergeDepths.get(into) ?? 0, (this.mergeDepths.get(source) ?? 0) + 1);
      checkDepth(depth, node.start);
      this.mergeDepths.set(into, depth);
      for (const [name, item] of Object.entries(source.value)) put(into.value, name, item);
    }
  }

  private nameOf(key: Node): string | undefined {
    const { value } = key;
    if (typeof value === 'object') throw new YamlError('a key is empty, null, a map or a list', key.start);
    if (typeof value === 'string') return value === '<<' && this.text[key.start] === '<' ? undefined : value;
    const { start, end } = resolved(key);
    return keyName(this.text.slice(start, end), value);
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
  if (depth > limits.nesting)
    throw new YamlError(`its nesting is past the limit of ${limits.nesting} levels`, offset, 'limit');
}

function finite({ value, start }: Node): Json {
  if (typeof value === 'number' && !Number.isFinite(value))
    throw new YamlError('.inf and .nan are numbers that JSON cannot hold', start);
  return value;
}
