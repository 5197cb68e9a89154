import type { Json, JsonObject, Pointer } from '../json';
import type { Place, Span } from './manifest';
import { lastAtOrBefore } from './positions';
import type { Primitive } from './scalars';

interface ScalarNode extends Span {
  kind: 'scalar';
  value: Primitive;
}

export interface MapNode extends Span {
  kind: 'map';
  value: JsonObject;
  flow: boolean;
  /** As written: with repeated keys, and with merge keys not yet expanded. */
  entries: Entry[];
}

export interface ListNode extends Span {
  kind: 'list';
  value: Json[];
  flow: boolean;
  items: Node[];
  /** Where each item begins: at its dash, in block style. */
  starts: number[];
}

interface AliasNode extends Span {
  kind: 'alias';
  value: Json;
  target: Node;
}

/** A value and where it is written, counted from the start of its document. Anchors and tags lie before it. */
export type Node = ScalarNode | MapNode | ListNode | AliasNode;

/** Its span is that of the key. */
export interface Entry extends Span {
  /** Undefined for the merge key, `<<`. */
  name: string | undefined;
  node: Node;
}

export function resolved(node: Node): Node {
  return node.kind === 'alias' ? node.target : node;
}

/** The maps that a merge key brings in, each overriding those before it. */
export function mergedMaps(node: Node): Node[] {
  return (node.kind === 'list' ? node.items.toReversed() : [node]).map(resolved);
}

const entryIndexes = new WeakMap<MapNode, Map<string, Entry>>();

/** The entries that give a map its value. */
export function entriesOf(map: MapNode): ReadonlyMap<string, Entry> {
  let index = entryIndexes.get(map);
  if (index) return index;
  entryIndexes.set(map, (index = new Map<string, Entry>()));
  for (const entry of map.entries) {
    if (entry.name !== undefined) index.set(entry.name, entry);
    else
      for (const source of mergedMaps(entry.node))
        if (source.kind === 'map') for (const [name, merged] of entriesOf(source)) index.set(name, merged);
  }
  return index;
}

/** One step down, with the key or first line that stands for the child. Aliases lead to their anchors. */
export function childOf(node: Node, step: string | number): { node: Node; head: Span } | undefined {
  const parent = resolved(node);
  if (typeof step === 'number') {
    const item = parent.kind === 'list' ? parent.items[step] : undefined;
    return item && { node: item, head: headOf(item) };
  }
  const entry = parent.kind === 'map' ? entriesOf(parent).get(step) : undefined;
  return entry && { node: entry.node, head: entry };
}

/** The anchor can still span several lines. */
export function locate(root: Node, pointer: Pointer): Place {
  let found = { node: root, head: childOf(root, 'kind')?.head ?? headOf(root) };
  let depth = 0;
  for (const step of pointer) {
    const next = childOf(found.node, step);
    if (!next) break;
    found = next;
    depth++;
  }
  return { pointer: pointer.slice(0, depth), anchor: found.head, value: found.node };
}

export function pointerAt(node: Node, offset: number): { pointer: Pointer; span: Span } | undefined {
  if (!covers(node, offset)) return undefined;
  if (node.kind === 'list') {
    const index = lastAtOrBefore(node.items, offset, startOf);
    const item = node.items[index];
    return item && below(index, pointerAt(item, offset));
  }
  if (node.kind !== 'map') return node.start < node.end ? here(node) : undefined;
  const entry = node.entries[lastAtOrBefore(node.entries, offset, startOf)];
  if (!entry) return undefined;
  if (entry.name === undefined) return entry.node.kind === 'map' ? pointerAt(entry.node, offset) : undefined;
  return below(entry.name, pointerAt(entry.node, offset) ?? (covers(entry, offset) ? here(entry) : undefined));
}

const startOf = (span: Span) => span.start;
const covers = (span: Span, offset: number) => span.start <= offset && offset <= span.end;
const here = ({ start, end }: Span) => ({ pointer: [], span: { start, end } });

function below(step: string | number, found: { pointer: Pointer; span: Span } | undefined) {
  return found && { pointer: [step, ...found.pointer], span: found.span };
}

function headOf(node: Node): Span {
  return (node.kind === 'map' ? node.entries[0] : undefined) ?? node;
}
