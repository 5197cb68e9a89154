import { dig, equal, isMap } from '../../json';
import { childrenOf, isKeyed, type Node } from './schema';

/** Whether the server lets a fault pass because the value, or one around it, is as it was. */
export function isRatcheted(node: Node | undefined): boolean {
  if (!node) return false;
  // The whole object never counts as unchanged, since the schema does not describe its metadata.
  return (node.parent !== undefined && isUnchanged(node)) || isRatcheted(node.parent);
}

/** The same for a CEL rule, where only the nearest value that has a counterpart counts. */
export function isRuleRatcheted(node: Node): boolean {
  if (!node.parent) return false;
  return node.old === undefined ? isRuleRatcheted(node.parent) : isUnchanged(node);
}

function isUnchanged(node: Node): boolean {
  const { value, old, schema } = node;
  if (typeof value !== 'object' || value === null || typeof old !== 'object' || old === null) return value === old;
  // OpenAPI puts a reference in the place of what a CRD says of an embedded object's metadata.
  const isReference = (schema.$ref ?? dig(schema, 'allOf', 0, '$ref')) !== undefined;
  if (Array.isArray(value) ? !isKeyed(schema) : isReference) return equal(value, old);
  // A field that the schema does not describe always counts as changed.
  const children = childrenOf(node);
  const isComplete = [value, old].every((each) => Object.keys(each).length === children.length);
  return isComplete && isMap(value) === isMap(old) && children.every(isUnchanged);
}
