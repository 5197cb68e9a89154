import { isSecretKind, isValidKey } from '../secrets';
import type { Span } from './manifest';
import { childOf, type Entry, type MapNode, type Node, resolved } from './tree';

/** A slip of the pen that parses, but puts a Secret's values where results would show them. */
export function secretDamageIn(node: Node): { message: string; span: Span } | undefined {
  const object = resolved(node);
  if (object.kind !== 'map') return undefined;
  if (isSecretKind(object.value.kind)) {
    const stray = ['data', 'stringData'].map((field) => strayValueIn(childOf(object, field)?.node)).find(Boolean);
    const message = 'This key of a Secret has no value, and may be a part of one. Write key: "value", with the quotes.';
    return stray && { message, span: stray };
  }
  const kinds = object.entries.filter(({ name }) => name === 'kind');
  const last = kinds.at(-1);
  if (!last || !kinds.some(({ node }) => isSecretKind(node.value))) return undefined;
  return {
    message: 'A Secret runs into another object, which would take its values. Put --- between them.',
    span: last,
  };
}

/** `{key:value}` and `{key: val,ue}` both have a key without a value. */
function strayValueIn(data: Node | undefined): Entry | undefined {
  const map = data && resolved(data);
  return map?.kind === 'map' ? map.entries.find((entry) => isStray(entry, map)) : undefined;
}

function isStray({ name = '', node }: Entry, { flow }: MapNode): boolean {
  return node.value === null && (!isValidKey(name) || (flow && node.start === node.end));
}
