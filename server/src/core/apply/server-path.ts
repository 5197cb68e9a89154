import { itemStep, partsOf } from '../fields/navigate';
import { formatStep } from '../fields/path';
import { childShape, type Shape } from '../fields/shape';
import { isMap, type Json, type Pointer } from '../json';

export interface Located {
  /** As far as the text leads into the value. */
  pointer: Pointer;
  /** The rest of the text, which names something that the value lacks. */
  rest: string;
}

/** No key that a server accepts is longer: a label's prefix, its name and the brackets. */
const longestKey = 320;

/**
 * Follows a path as the API server prints it: `.spec.ports[port=80,protocol="TCP"]`, `spec.ports[0].name` or
 * `data[a.b]`. Dots in keys are not escaped, so only the value can tell where a key ends.
 */
export function locateServerPath(text: string, root: Json, rootShape: Shape): Located {
  const pointer: (string | number)[] = [];
  let rest = /^[.[]|^$/.test(text) ? text : `.${text}`;
  let here: { value: Json; shape: Shape } = { value: root, shape: rootShape };
  for (let next = nextStep(rest, here.value, here.shape); next; next = nextStep(rest, here.value, here.shape)) {
    pointer.push(next.key);
    rest = rest.slice(next.length);
    here = { value: next.value, shape: childShape(here.shape, next.key) };
  }
  return { pointer, rest };
}

interface Match {
  key: string | number;
  value: Json;
  /** How much of the text it takes up. */
  length: number;
}

function nextStep(text: string, value: Json, shape: Shape): Match | undefined {
  if (Array.isArray(value)) return nextItem(text, value, shape);
  if (!isMap(value)) return undefined;
  const isBracketed = text.startsWith('[');
  const ends = [...text.slice(0, longestKey).matchAll(isBracketed ? /\]/g : /(?<!^)(?=[.[]|$)/g)];
  for (const { index } of ends.reverse()) {
    const key = text.slice(1, index);
    if (Object.hasOwn(value, key)) return { key, value: value[key] ?? null, length: index + Number(isBracketed) };
  }
  return undefined;
}

function nextItem(text: string, items: Json[], shape: Shape): Match | undefined {
  const [indexed, digits] = /^\[(\d+)\]/.exec(text) ?? [];
  const item = items[Number(digits)];
  if (indexed) return item === undefined ? undefined : { key: Number(digits), value: item, length: indexed.length };
  for (const [step, { key, value }] of partsOf(items, shape)) {
    const spelled = formatStep(step);
    if (text.startsWith(spelled)) return { key, value, length: spelled.length };
  }
  return undefined;
}

/** The index of the second item that is spelled as `[name="web"]`, or `[="web"]` in a set. */
export function indexOfRepeat(spelled: string, items: Json[], shape: Shape): number | undefined {
  const indexes = items.flatMap((item, index) => {
    const step = shape.kind === 'list' ? itemStep(shape, item) : undefined;
    return step && formatStep(step) === spelled ? [index] : [];
  });
  return indexes[1];
}
