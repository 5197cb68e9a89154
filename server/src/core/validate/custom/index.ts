import { traitsOf } from '../../fields/shape';
import { isMap, type JsonObject, omit, type Pointer } from '../../json';
import type { KubeObject } from '../../object';
import { holdsSecrets } from '../../secrets';
import { countOf } from '../../text/phrases';
import { Budget, unlessUndecided } from '../budget';
import type { Validation, Validator, Violation, Write } from '../validator';
import type { Circumstances, Context } from './context';
import { embeddedFaults } from './embedded';
import { isRatcheted } from './ratchet';
import { verdictOf } from './rules';
import { childrenOf, isEmbedded, type Node, rulesOf } from './schema';
import { type Fault, faultsBy } from './structure';

export interface CustomCircumstances extends Circumstances {
  /** Whether mutating admission may change the object before it is validated. */
  mayBeMutated?: (write: Write) => boolean;
}

/** The constraints and CEL rules of a custom resource's schema. It has nothing to say of a built-in kind. */
export function customValidator({ mayBeMutated, ...circumstances }: CustomCircumstances): Validator {
  return (write) => {
    const { object, live } = write;
    const nodes = nodesOf(write);
    if (nodes.length === 0) return { violations: [] };
    const hidesValues = circumstances.hidesValues || [object, live].some((each) => each && holdsSecrets(each));
    const context: Context = { ...circumstances, hidesValues, budget: new Budget() };

    const schema = checkSchema(nodes, context);
    const isBlocked = schema.faults.some(({ blocksRules }) => blocksRules);
    const rules = checkRules(isBlocked ? [] : nodes, context, () => mayBeMutated?.(write) ?? false);
    const skipped = [
      ...(schema.undecided > 0 ? [`${countOf(schema.undecided, 'schema constraint')} of ${object.kind}`] : []),
      ...(rules.undecided > 0 ? [`${countOf(rules.undecided, 'CEL rule')} of ${object.kind}`] : []),
    ];
    const violations = [...schema.faults.map(({ at, message }) => ({ at, message })), ...rules.violations];
    return { violations, skipped, warnings: rules.warnings };
  };
}

/** Every value that the schema describes, parents first. */
function nodesOf({ object, live, shape }: Write): Node[] {
  const { schema, separateStatus } = traitsOf(shape);
  if (!schema) return [];
  const nodes: Node[] = [];
  const visit = (node: Node): void => {
    nodes.push(node);
    for (const inner of childrenOf(node)) if (!separateStatus || !isStatus(inner.at)) visit(inner);
  };
  visit({ value: visible(object), old: live && visible(live), schema: asObject(schema), at: [] });
  return nodes;
}

function isStatus(at: Pointer): boolean {
  return at.length === 1 && at[0] === 'status';
}

/** Of the metadata, a schema can speak only of the name. One that is to be generated is stood in for. */
function visible(object: KubeObject): JsonObject {
  const { name, generateName } = object.metadata;
  const metadata = { name: name ?? `${generateName ?? ''}xxxxx`, ...(generateName && { generateName }) };
  return { ...omit(object, 'metadata'), metadata };
}

/** The whole object has a kind and a name as an embedded one does, whether or not its schema says so. */
function asObject(schema: JsonObject): JsonObject {
  return { ...schema, type: 'object', 'x-kubernetes-embedded-resource': true };
}

/** Before 1.30, a server refuses an unchanged fault too, unless it was told otherwise. */
function surelyRatchets({ minor = Infinity }: Context): boolean {
  return minor >= 30;
}

function checkSchema(nodes: Node[], context: Context): { faults: Fault[]; undecided: number } {
  const faults: Fault[] = [];
  let undecided = 0;
  for (const node of nodes) {
    if (node.parent && isEmbedded(node.schema) && isMap(node.value)) faults.push(...embeddedFaults(node));
    for (const keyword of Object.keys(node.schema)) {
      const found = unlessUndecided(() => faultsBy(keyword, node, context));
      if (found?.length === 0) continue;
      if (isRatcheted(node)) undecided += surelyRatchets(context) ? 0 : 1;
      else if (found) faults.push(...found);
      else undecided++;
    }
  }
  return { faults, undecided };
}

function checkRules(
  nodes: Node[],
  context: Context,
  mayBeMutated: () => boolean,
): Omit<Validation, 'skipped'> & { undecided: number } {
  const violations: Violation[] = [];
  const warnings: string[] = [];
  const undecided = new Set<unknown>();
  for (const node of nodes) {
    for (const rule of node.value === null ? [] : rulesOf(node.schema)) {
      const verdict = verdictOf(rule, node, context);
      if (verdict.type === 'kept') continue;
      // A webhook may fill in the field that a rule on a map or a list asks for.
      const mayBeMended = typeof node.value === 'object' && mayBeMutated();
      if (verdict.type === 'broken' && !mayBeMended) violations.push(verdict.violation);
      else if (verdict.type === 'ratcheted' && surelyRatchets(context)) warnings.push(warningOf(verdict.violation));
      else undecided.add(rule);
    }
  }
  return { violations, warnings, undecided: undecided.size };
}

function warningOf({ at, message }: Violation): string {
  const field = at.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('');
  return `${field.slice(1)}: ${message} (allowed only while it stays unchanged)`;
}
