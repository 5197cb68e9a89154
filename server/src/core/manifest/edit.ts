import type { ObjectEdit } from '../findings/fix';
import { child, dig, equal, isEmpty, isMap, type Json, omit, type Pointer } from '../json';
import { Layout } from './layout';
import type { Manifest, ManifestFile, Span } from './manifest';
import { parseYaml } from './parse';
import { shifted } from './positions';
import { ParsedManifest } from './read';
import { YamlError } from './yaml-error';
import { applyTextEdits, followedBy, type TextEdit } from './splices';
import { isJson, splitDocuments } from './split';
import { childOf, type ListNode, type MapNode, type Node } from './tree';

/**
 * The smallest changes to a file that make the given changes, one after another, to one of its objects. Each step is
 * parsed again and compared with what was meant, so the answer is undefined wherever an anchor, an alias or an odd
 * layout would let it change anything else.
 */
export function textEdits(
  file: ManifestFile,
  manifest: Manifest,
  edits: readonly ObjectEdit[],
): TextEdit[] | undefined {
  if (!(manifest instanceof ParsedManifest)) return undefined;
  return editsWithin(file.text, manifest.document, edits, (root) =>
    pointerToObject(root, manifest.span.start - manifest.document.start),
  );
}

/** The same for YAML that is no manifest: for the document around an offset. */
export function documentEdits(text: string, offset: number, edits: readonly ObjectEdit[]): TextEdit[] | undefined {
  const document = splitDocuments(text).findLast(({ start }) => start <= offset);
  return document && editsWithin(text, document, edits, () => []);
}

function editsWithin(
  text: string,
  { start, end }: Span,
  edits: readonly ObjectEdit[],
  homeIn: (root: Node) => Pointer | undefined,
): TextEdit[] | undefined {
  const source = text.slice(start, end);
  const root = parseYaml(source, isJson(source));
  const home = root instanceof YamlError ? undefined : homeIn(root);
  if (root instanceof YamlError || !home) return undefined;
  const draft = new Draft(source, root, text.includes('\r\n') ? '\r\n' : '\n');
  const isDone = edits.every((edit) => {
    if ('remove' in edit) return draft.remove([...home, ...edit.remove], home.length);
    const pointer = [...home, ...edit.set];
    return edit.isInsertion ? draft.insert(pointer, edit.value) : draft.set(pointer, edit.value);
  });
  return isDone ? draft.edits.map((edit) => ({ ...edit, span: shifted(edit.span, start) })) : undefined;
}

class Draft {
  edits: TextEdit[] = [];
  private readonly isJson: boolean;

  constructor(
    private text: string,
    private root: Node,
    private readonly lineBreak: string,
  ) {
    this.isJson = isJson(text);
  }

  set(pointer: Pointer, value: Json): boolean {
    const old = dig(this.root.value, ...pointer);
    if (equal(old, value)) return true;
    // Changing a collection member by member keeps the comments inside it.
    if (isMap(old) && isMap(value) && !isEmpty(old) && !isEmpty(value)) {
      const dropped = Object.keys(old).filter((key) => child(value, key) === undefined);
      return (
        Object.entries(value).every(([key, item]) => this.set([...pointer, key], item)) &&
        dropped.every((key) => this.remove([...pointer, key], pointer.length))
      );
    }
    if (Array.isArray(old) && Array.isArray(value) && old.length > 0 && old.length <= value.length)
      return value.every((item, index) => this.set([...pointer, index], item));

    const meant = withValue(this.root.value, pointer, value);
    const place = this.deepest(pointer);
    if (meant === undefined || !place) return false;
    const { parent, step, depth } = place;
    const written = dig(meant, ...pointer.slice(0, depth + 1)) ?? null;
    return [false, true].some((inline) => this.attempt(this.layout(inline).write(parent, step, written), meant));
  }

  /** Puts an item in front of the one that a pointer names. */
  insert(pointer: Pointer, value: Json): boolean {
    const { parent, step, depth } = this.deepest(pointer) ?? {};
    if (parent?.kind !== 'list' || typeof step !== 'number' || depth !== pointer.length - 1) return false;
    const meant = withValue(this.root.value, pointer.slice(0, -1), parent.value.toSpliced(step, 0, value));
    return [false, true].some((inline) => this.attempt(this.layout(inline).insert(parent, step, value), meant));
  }

  /** Also removes the parents that it would leave empty, short of the first `keep` steps. */
  remove(pointer: Pointer, keep: number): boolean {
    if (dig(this.root.value, ...pointer) === undefined) return true;
    const above = pointer.slice(0, -1);
    const isOnlyMember = Object.keys(dig(this.root.value, ...above) ?? {}).length === 1;
    if (isOnlyMember && above.length > keep) return this.remove(above, keep);
    const place = this.deepest(pointer);
    if (place?.depth !== above.length) return false;
    const { parent, step } = place;
    const rest = parent.kind === 'map' ? omit(parent.value, String(step)) : parent.value.toSpliced(Number(step), 1);
    return this.attempt(this.layout(false).remove(parent, step), withValue(this.root.value, above, rest));
  }

  /** The last collection on the way to a pointer that is written out and has members, and the step from there. */
  private deepest(pointer: Pointer): { parent: MapNode | ListNode; step: string | number; depth: number } | undefined {
    let parent = this.root;
    for (const [depth, step] of pointer.entries()) {
      if (parent.kind !== 'map' && parent.kind !== 'list') break;
      const next = childOf(parent, step)?.node;
      if (!next || depth === pointer.length - 1 || isEmpty(next.value)) return { parent, step, depth };
      parent = next;
    }
    return undefined;
  }

  private layout(inline: boolean): Layout {
    return new Layout(this.text, this.lineBreak, this.isJson ? 'json' : inline ? 'inline' : 'block');
  }

  private attempt(edits: TextEdit[], meant: Json | undefined): boolean {
    const text = applyTextEdits(this.text, edits);
    const root = parseYaml(text, this.isJson && isJson(text));
    if (root instanceof YamlError || !equal(root.value, meant)) return false;
    for (const edit of edits.toReversed()) {
      this.edits = followedBy(this.edits, this.text, edit);
      this.text = applyTextEdits(this.text, [edit]);
    }
    this.root = root;
    return true;
  }
}

/** Undefined where the pointer runs into a scalar or past the end of a list. */
function withValue(parent: Json | undefined, [step, ...rest]: Pointer, value: Json): Json | undefined {
  if (step === undefined) return value;
  const item = withValue(child(parent, step), rest, value);
  const old = parent ?? (typeof step === 'number' ? [] : {});
  if (item === undefined) return undefined;
  if (typeof step === 'string') return isMap(old) ? { ...old, [step]: item } : undefined;
  return Array.isArray(old) && step <= old.length ? old.toSpliced(step, 1, item) : undefined;
}

/** The way from a document's root, through any `List`s, to the object that starts at an offset. */
function pointerToObject(node: Node, start: number): Pointer | undefined {
  if (node.start === start) return [];
  const list = childOf(node, 'items')?.node;
  if (list?.kind !== 'list') return undefined;
  const index = list.items.findLastIndex((item) => item.start <= start);
  const item = list.items[index];
  const below = item && pointerToObject(item, start);
  return below && ['items', index, ...below];
}
