import { dumpedValue } from './dumped';
import { isMap, type Json, type JsonObject, listAt } from '../json';
import { outlineAt } from './json-outline';
import { limits } from './limits';
import type { Span } from './manifest';
import { parseWhole } from './parse-whole';
import { childOf, type Entry, type MapNode, type Node } from './tree';
import { YamlError } from './yaml-error';

/** Longer than any list that people write. */
const shortestDump = 512 * 1024;

/** The text of a list's items. In YAML, each runs from the start of its dash's line to the next one's. */
interface Items extends Span {
  each: Span[];
}

/**
 * A `List` as long as only a dump is. Its syntax tree would take a second and 50 MB for each megabyte of text, so the
 * places in an item are found when they are first asked for. Undefined unless each item is an object on its own.
 */
export function parseLongList(text: string, isJson: boolean): Node | undefined {
  if (text.length < shortestDump) return undefined;
  const items = isJson ? jsonItems(text) : yamlItems(text);
  if (!items) return undefined;
  const emptied = ' []'.padEnd(items.end - items.start - 1);
  const root = parseWhole(`${text.slice(0, items.start)}${emptied}\n${text.slice(items.end)}`, isJson);
  if (root instanceof YamlError) return undefined;
  const list = childOf(root, 'items')?.node;
  if (list?.kind !== 'list' || list.start !== items.start + 1) return undefined;
  for (const { start, end } of items.each) {
    const source = text.slice(start, end);
    const item = isJson ? jsonItem(source, start) : yamlItem(source, start);
    if (!item) return undefined;
    list.items.push(item);
    list.value.push(item.value);
    list.starts.push(start + source.search(/\S/));
  }
  list.flow = isJson;
  list.start = isJson ? items.start : (list.starts[0] ?? items.start);
  list.end = isJson ? items.end : (list.items.at(-1)?.end ?? items.end);
  root.end = Math.max(root.end, list.end);
  return root;
}

function jsonItems(text: string): Items | undefined {
  const document = outlineAt(text, text.indexOf('{'));
  if (!document || document.depth > limits.nesting) return undefined;
  const isItems = ({ start }: Span) => /"items"\s*:\s*\[$/.test(text.slice(Math.max(0, start - 64), start + 1));
  const found = document.children.findLast(isItems);
  const list = found && outlineAt(text, found.start);
  if (!list?.children.length) return undefined;
  const gaps = [...list.children, { start: list.end - 1 }].map(({ start }, index) =>
    text.slice(list.children[index - 1]?.end ?? list.start + 1, start),
  );
  return gaps.every((gap) => /^[\s,]*$/.test(gap)) ? { ...list, each: list.children } : undefined;
}

function yamlItems(text: string): Items | undefined {
  const head = /^items:\r?\n(?=( *)- )/m.exec(text);
  if (!head) return undefined;
  const [start, indent] = [head.index + head[0].length, head[1] ?? ''];
  const boundary = new RegExp(`\\n(?:(${indent}- )|[^\\s#])`, 'g');
  boundary.lastIndex = start;
  const each: Span[] = [];
  for (let from = start; ;) {
    const next = boundary.exec(text);
    const end = next ? next.index + 1 : text.length;
    each.push({ start: from, end });
    if (!next?.[1]) return { start, end, each };
    from = end;
  }
}

function jsonItem(source: string, start: number): MapNode | undefined {
  const value = JSON.parse(source) as Json;
  if (!isMap(value)) return undefined;
  return lazyMap(value, { start, end: start + source.length }, true, () => parseWhole(source, true, start));
}

function yamlItem(source: string, start: number): MapNode | undefined {
  const dash = /^ *- +(?=["\w])/.exec(source)?.[0];
  const dumped = dumpedValue(source);
  const [value, ...more] = dumped instanceof YamlError ? [] : listAt(dumped);
  if (!dash || !isMap(value) || more.length > 0) return undefined;
  return lazyMap(value, { start: start + dash.length, end: start + source.trimEnd().length }, false, () => {
    const list = parseWhole(source, false, start);
    return list instanceof YamlError ? list : childOf(list, 0)?.node;
  });
}

function lazyMap(value: JsonObject, span: Span, flow: boolean, parse: () => Node | YamlError | undefined): MapNode {
  let entries: Entry[] | undefined;
  return {
    kind: 'map',
    ...span,
    value,
    flow,
    get entries() {
      return (entries ??= entriesIn(parse()));
    },
  };
}

/** Without entries, every place in an item is its first line. */
function entriesIn(node: Node | YamlError | undefined): Entry[] {
  return node instanceof YamlError || node?.kind !== 'map' ? [] : node.entries;
}
