import { isEmpty, type Json } from '../json';
import { FieldSet } from './field-set';
import { partsOf, repeatedItems } from './navigate';
import { isAtomic, isDeclared, type Shape } from './shape';

/**
 * The set that applying a value claims: its leaves, its list items, and the keys that the user chose. A field that
 * the schema declares is claimed itself only when it is null or an empty map; an empty list claims nothing.
 */
export function fieldsOf(value: Json, shape: Shape): FieldSet {
  return claim(value, shape, false);
}

function claim(value: Json, shape: Shape, isMember: boolean): FieldSet {
  if (isAtomic(shape, value)) return FieldSet.leaf;
  const repeated = repeatedItems(value, shape);
  return FieldSet.node(
    isMember,
    Array.from(partsOf(value, shape), ([step, part]) => {
      if (repeated.has(step)) return [step, FieldSet.leaf];
      const claimsItself = !isDeclared(shape, part.key) || (!Array.isArray(part.value) && isEmpty(part.value));
      return [step, claim(part.value, part.shape, claimsItself)];
    }),
  );
}
