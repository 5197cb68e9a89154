import { child, isMap, type Json, type JsonObject, listAt, type Pointer } from '../../json';
import { listOf } from '../../text/phrases';
import { Undecided } from '../budget';
import { type Complaint, constraints } from './constraints';
import { type Context, shown } from './context';
import { childrenOf, type Node } from './schema';

export interface Fault extends Complaint {
  at: Pointer;
}

type Check = (node: Node, context: Context) => Fault[];

const combinations = new Map(Object.entries<Check>({ allOf, anyOf, oneOf, not }));

/** What one keyword of a value's own schema finds. May throw Undecided. */
export function faultsBy(keyword: string, node: Node, context: Context): Fault[] {
  const complaint = constraints.get(keyword)?.(node.value, node.schema, context);
  if (complaint) return [{ ...complaint, at: node.at }];
  return node.value === null ? [] : (combinations.get(keyword)?.(node, context) ?? []);
}

function allOf(node: Node, context: Context): Fault[] {
  return branchesOf(node, 'allOf', context).flat();
}

function anyOf(node: Node, context: Context): Fault[] {
  const branches = branchesOf(node, 'anyOf', context);
  return branches.some((faults) => faults.length === 0) ? [] : fitsNone(node, branches);
}

function oneOf(node: Node, context: Context): Fault[] {
  const branches = branchesOf(node, 'oneOf', context);
  const fitting = listAt(node.schema, 'oneOf').filter((_, i) => branches[i]?.length === 0);
  if (fitting.length === 0) return fitsNone(node, branches);
  if (fitting.length === 1) return [];
  const fields = [...new Set(fitting.flatMap(requiredBy))];
  const message =
    fields.length >= fitting.length
      ? `has ${listOf(fields)}, and may have only one of them`
      : `fits ${fitting.length} of the schema's alternatives, and must fit exactly one`;
  return [{ at: node.at, message }];
}

function not(node: Node, context: Context): Fault[] {
  const { not: schema } = node.schema;
  if (!isMap(schema) || faultsWithin({ ...node, schema }, context).length > 0) return [];
  const fields = Object.keys(schema).length === 1 ? requiredBy(schema) : [];
  const message =
    fields.length > 0
      ? `may not have ${listOf(fields)}${fields.length > 1 ? ' together' : ''}`
      : `${shown(node.value, context)} is ruled out by the schema`;
  return [{ at: node.at, message }];
}

function fitsNone({ at }: Node, branches: Fault[][]): Fault[] {
  const firsts = branches.flatMap((faults) => faults.slice(0, 1));
  if (firsts.length === 0) return [];
  const reasons = firsts.map((fault) => `${fault.at.slice(at.length).join('.')} ${fault.message}`.trim());
  return [
    {
      at,
      message: `fits none of the schema's alternatives: ${[...new Set(reasons)].slice(0, 4).join('; ')}`,
      // The server reports the faults of one alternative, and which is not worked out here.
      blocksRules: branches.flat().some(({ blocksRules }) => blocksRules),
    },
  ];
}

function branchesOf(node: Node, keyword: string, context: Context): Fault[][] {
  return listAt(node.schema, keyword)
    .filter(isMap)
    .map((schema) => faultsWithin({ ...node, schema }, context));
}

/** Inside an alternative, everything counts: types and required fields too, and nothing is ratcheted. */
function faultsWithin(node: Node, context: Context): Fault[] {
  const { value, schema, at } = node;
  context.budget.spend(1);
  const missing = isMap(value) ? requiredBy(schema).filter((key) => child(value, key) === undefined) : [];
  return [
    ...typeFaults(value, schema).map((message) => ({ at, message, blocksRules: true })),
    ...missing.map((key) => ({ at, message: `lacks ${key}`, blocksRules: true })),
    ...Object.keys(schema).flatMap((keyword) => faultsBy(keyword, node, context)),
    ...childrenOf(node).flatMap((inner) => faultsWithin(inner, context)),
  ];
}

/** An alternative may name a type only to spell out an int-or-string. */
function typeFaults(value: Json, { type, format }: JsonObject): string[] {
  // Without a type, the server's check of a format also refuses values of other types, by rules of its own.
  if (format !== undefined && typeof value !== 'string' && value !== null) throw new Undecided();
  if (type === 'integer' && !Number.isInteger(value)) return ['is not a whole number'];
  return type === 'string' && typeof value !== 'string' ? ['is not a string'] : [];
}

function requiredBy(schema: Json): string[] {
  return listAt(schema, 'required').filter((key) => typeof key === 'string');
}
