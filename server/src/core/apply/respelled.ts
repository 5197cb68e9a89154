import { FieldSet } from '../fields/field-set';
import { partsOf } from '../fields/navigate';
import { childShape, isAtomic, type Shape } from '../fields/shape';
import { isEmpty, type Json } from '../json';
import { canonicalQuantity } from './quantity';
import { isStruct } from './zero-values';

/**
 * The atomic values of a built-in object that an Update takes over although they end up the same. The server compares
 * lists there by their form in memory, which tells `1024Mi` from `1Gi` and an empty list from none.
 */
export function respelled(next: Json, decoded: Json | undefined, shape: Shape): FieldSet {
  // No bytes at all, and the empty string that they are read back as.
  if (next === null && decoded === '' && shape.kind === 'scalar' && shape.format === 'byte') return FieldSet.leaf;
  if (next === decoded || decoded === undefined || isEmpty(next)) return FieldSet.empty;
  if (isAtomic(shape, next)) return hasOtherForm(next, shape, false) ? FieldSet.leaf : FieldSet.empty;
  const decodedParts = partsOf(decoded, shape);
  return FieldSet.node(
    false,
    Array.from(partsOf(next, shape), ([step, part]) => [
      step,
      respelled(part.value, decodedParts.get(step)?.value, part.shape),
    ]),
  );
}

function hasOtherForm(value: Json, shape: Shape, inList: boolean): boolean {
  if (value === null || shape.kind === 'free') return false;
  if (typeof value !== 'object')
    return inList && shape.kind === 'scalar' && shape.type === 'quantity' && isRespelled(value);
  if (isEmpty(value)) return inList && !isStruct(shape);
  return Object.entries(value).some(([key, inner]) =>
    hasOtherForm(inner, childShape(shape, key), inList || Array.isArray(value)),
  );
}

function isRespelled(quantity: string | number | boolean): boolean {
  const canonical = canonicalQuantity(quantity) ?? '';
  // A binary quantity remembers its text unless its number is a multiple of eight.
  const isForgotten = canonical.endsWith('i') && parseInt(canonical) % 8 === 0 && /^\d+.i$/.test(String(quantity));
  return canonical !== String(quantity) && !isForgotten;
}
