import { dig, isMap, type Json, type JsonObject, type Pointer, stringAt } from '../json';
import { isKubeObject, type KubeObject } from '../object';
import type { Pausable } from '../pausable';
import { countOf } from '../text/phrases';
import type { Span, Unreadable } from './manifest';
import { misplacedValueIn } from './misplaced-values';
import { parseYaml, parsingYaml } from './parse';
import { findPlaceholder } from './placeholders';
import { firstLine, lineSpan } from './positions';
import { contentStart, isList, isManifest, longText, looksLikeManifest, mayBeManifest } from './recognize';
import { secretDamageIn } from './secret-damage';
import { childOf, locate, type Node, resolved } from './tree';
import { YamlError } from './yaml-error';

/** What one document holds. Offsets count from its start, so it stays true when the document moves. */
export interface Document {
  objects: { object: KubeObject; node: Node }[];
  unreadable?: Unreadable | undefined;
  /** Set where it is no manifest: empty, or YAML of another sort. */
  isOther?: true;
}

const advice = {
  template: 'This is a template, not a finished manifest. Render it and check the output.',
  variable: 'This field holds a variable that has not been expanded. Substitute it and check the output.',
  encrypted: 'This document is encrypted with SOPS. Decrypt it and check the output.',
};

/** What pasting leaves behind. The parser only stumbles further on, so its own message would mislead. */
const strays = [
  [/^ *(-|[\w./-]+:)?\u00a0/m, 'a no-break space stands for a space. Retype it.'],
  [/^```/m, 'it is inside a Markdown code fence. Remove the fence.'],
  [/(?<=^|[,{[]\r?\n)[ \t]*\/\//, '// does not start a comment in JSON or YAML. Remove it.'],
] as const;

export function* readingDocument(text: string, isJson: boolean): Pausable<Document> {
  if (!mayBeManifest(text)) return { objects: [], isOther: true };
  const root = yield* parsingYaml(text, isJson);
  if (root instanceof YamlError)
    return looksLikeManifest(text) ? { objects: [], unreadable: explain(root, text) } : { objects: [], isOther: true };
  if (!isMap(root.value) || !isManifest(root.value)) return { objects: [], isOther: true };

  const parts = flatten(root, root.value);
  // To look into an item of a long list is to parse it, so only those that name a Secret's kind are looked into.
  const namesSecret = ({ start, end }: Span) => /\bkind\W+(\*|\w*Secret)/i.test(text.slice(start, end));
  const suspects = parts.length > 1 && text.length >= longText ? parts.filter(({ node }) => namesSecret(node)) : parts;
  const damage = suspects.map(({ node }) => secretDamageIn(node)).find(Boolean);
  if (damage)
    return {
      objects: [],
      unreadable: { reason: 'syntax', message: damage.message, span: firstLine(text, damage.span) },
    };

  const hasSigils = /\$|\{\{/.test(text);
  const items = parts.map((item) => ({ ...item, obstacle: obstacleIn(item.value, hasSigils) }));
  const objects = items.flatMap(({ node, value, obstacle }) =>
    !obstacle && isKubeObject(value) ? [{ object: value, node }] : [],
  );
  const [first, ...others] = items.filter(({ obstacle }) => obstacle);
  if (!first?.obstacle) return { objects };
  const { reason, message, pointer } = first.obstacle;
  const more =
    others.length > 0 ? ` ${countOf(others.length, 'more item')} of this list cannot be checked either.` : '';
  const span = firstLine(text, locate(first.node, pointer).anchor);
  return { objects, unreadable: { reason, message: message + more, span } };
}

/** Why kubectl refuses a document that is no manifest. It passes over only empty documents and empty lists. */
export function refusalOf(text: string, isJson: boolean): Unreadable | undefined {
  const content = contentStart(text);
  const root = text.length < longText || content < 0 ? parseYaml(text, isJson) : undefined;
  if (root instanceof YamlError) return explain(root, text);
  if (root && (root.value === null || (isMap(root.value) && isManifest(root.value)))) return undefined;
  const isTyped = stringAt(root?.value, 'apiVersion') && stringAt(root?.value, 'kind');
  const message = isTyped
    ? 'This document configures a tool and is no Kubernetes object, so kubectl refuses it. Keep it apart from what is applied.'
    : `This document lacks apiVersion or kind, so kubectl refuses it.${text.startsWith('---') ? ' See whether the --- above it belongs there.' : ''}`;
  return { reason: 'stray', message, span: lineSpan(text, Math.max(0, content)) };
}

/** Why an object that parsed still cannot be checked. Text without `$` or `{{` needs no search for placeholders. */
export function obstacleIn(
  object: Json,
  hasSigils = true,
): (Omit<Unreadable, 'span'> & { pointer: Pointer }) | undefined {
  if (!isMap(object))
    return { reason: 'incomplete', message: 'This item is not an object. Complete it or remove it.', pointer: [] };
  if (isEncrypted(object)) return { reason: 'encrypted', message: advice.encrypted, pointer: [] };
  const placeholder = hasSigils && findPlaceholder(object);
  if (placeholder) return { ...placeholder, message: advice[placeholder.reason] };
  const pointer = missingField(object);
  if (pointer)
    return { reason: 'incomplete', message: `${pointer.join('.')} is missing or is not text. Set it.`, pointer };
  const misplaced = misplacedValueIn(object);
  return misplaced && { reason: 'syntax', ...misplaced };
}

function flatten(node: Node, value: Json): { node: Node; value: Json }[] {
  if (!isMap(value) || !isList(value) || isEncrypted(value)) return [{ node, value }];
  return itemsOf(node).flatMap((item) => flatten(item, typedAs(value, item.value)));
}

function isEncrypted(object: JsonObject): boolean {
  return dig(object, 'sops', 'mac') !== undefined;
}

function itemsOf(list: Node): Node[] {
  const items = resolved(childOf(list, 'items')?.node ?? list);
  return items.kind === 'list' ? items.items : [];
}

/** The items of a typed list, such as a `PodList`, may leave their type to it. */
function typedAs(list: JsonObject, item: Json): Json {
  if (!isMap(item) || item.kind || item.apiVersion) return item;
  return { ...item, apiVersion: list.apiVersion ?? null, kind: stringAt(list, 'kind')?.replace(/List$/, '') ?? null };
}

function missingField(object: JsonObject): Pointer | undefined {
  const isGenerated = !dig(object, 'metadata', 'name') && stringAt(object, 'metadata', 'generateName');
  const required = [['apiVersion'], ['kind'], ...(isGenerated ? [] : [['metadata', 'name']])];
  return required.find((pointer) => !stringAt(object, ...pointer));
}

function explain({ reason, message, offset }: YamlError, text: string): Unreadable {
  const span = lineSpan(text, Math.min(offset, text.trimEnd().length));
  if (reason === 'limit') return { reason, message: `This document was not read: ${message}.`, span };
  const line = text.slice(span.start, span.end);
  const action = /^\{[{%]/m.exec(text);
  if (action || /\{[{%]/.test(line))
    return { reason: 'template', message: advice.template, span: action ? lineSpan(text, action.index) : span };
  if (/^\$[{A-Z]|[[{,] *\$\{/.test(line)) return { reason: 'variable', message: advice.variable, span };
  for (const [sign, cause] of strays) {
    const at = text.slice(0, span.end).search(sign);
    if (at >= 0) return { reason, message: `kubectl cannot read this document: ${cause}`, span: lineSpan(text, at) };
  }
  return { reason, message: `kubectl cannot read this document: ${message}. Correct the syntax.`, span };
}
