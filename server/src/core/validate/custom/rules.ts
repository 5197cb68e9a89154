import { child, type Json, type Pointer, stringAt } from '../../json';
import { truncate } from '../../text/phrases';
import type { Variables } from '../cel';
import type { Cel } from '../libraries';
import type { Violation } from '../validator';
import type { Context } from './context';
import { isRuleRatcheted } from './ratchet';
import type { Node } from './schema';

/** `ratcheted` is a broken rule that the server only warns of, because the value is as it was. */
export type Verdict = { type: 'kept' | 'skipped' } | { type: 'broken' | 'ratcheted'; violation: Violation };

/** What one entry of `x-kubernetes-validations` says of a value. */
export function verdictOf(rule: Json, node: Node, context: Context): Verdict {
  const { cel, budget, minor = Infinity } = context;
  const expression = stringAt(rule, 'rule') ?? '';
  const program = cel?.compile(expression);
  const isTransition = program ? program.names.has('oldSelf') : /\boldSelf\b/.test(expression);
  const isOldOptional = child(rule, 'optionalOldSelf') === true;
  const old = node.old ?? undefined;
  if (isTransition && old === undefined && !isOldOptional) return { type: 'kept' };
  if (!cel || minor < (isOldOptional ? 30 : 25)) return { type: 'skipped' };

  const given = (before: Json | undefined) => () =>
    variablesOf(cel, node, isTransition ? before : undefined, isOldOptional);
  const result = cel.evaluate(expression, given(old), budget);
  if (!result) return { type: 'skipped' };
  if ('value' in result && result.value === true) return { type: 'kept' };

  const mayBeCreated = (): boolean => {
    const anew = cel.evaluate(expression, given(undefined), budget);
    return anew !== undefined && 'value' in anew && anew.value === true;
  };
  const isImmutable = isTransition && old !== undefined && (!isOldOptional || mayBeCreated());
  const cause = isImmutable ? { cause: { type: 'immutable' as const } } : {};
  if ('error' in result) {
    const message = `${result.error}, so this rule fails: ${stringAt(rule, 'message') ?? oneLine(expression)}`;
    return { type: 'broken', violation: { at: node.at, message, ...cause } };
  }

  const template = context.hidesValues ? undefined : stringAt(rule, 'messageExpression');
  const computed = template && cel.messageFrom(template, () => variablesOf(cel, node, old, false), budget);
  const message = computed || stringAt(rule, 'message')?.trim() || standardMessage(expression, rule);
  const at = [...node.at, ...pointerOf(stringAt(rule, 'fieldPath') ?? '')];
  return {
    type: !isTransition && isRuleRatcheted(node) ? 'ratcheted' : 'broken',
    violation: { at, message, ...cause },
  };
}

function variablesOf(cel: Cel, { value, schema }: Node, old: Json | undefined, isOldOptional: boolean): Variables {
  const self = cel.typed(value, schema);
  const before = old === undefined ? undefined : cel.typed(old, schema);
  const oldSelf = isOldOptional ? cel.optional(before) : before;
  return oldSelf === undefined ? { self } : { self, oldSelf };
}

const reasons = new Map([
  ['FieldValueRequired', 'is required by'],
  ['FieldValueForbidden', 'is forbidden by'],
  ['FieldValueDuplicate', 'is a duplicate by'],
]);

function standardMessage(expression: string, rule: Json): string {
  if (/^(self==oldSelf|oldSelf==self)$/.test(expression.replace(/\s/g, ''))) return 'may not change';
  return `${reasons.get(stringAt(rule, 'reason') ?? '') ?? 'breaks'} the rule ${oneLine(expression)}`;
}

function oneLine(expression: string): string {
  return truncate(expression.replace(/\s+/g, ' ').trim(), 200);
}

/** A rule's `fieldPath`, such as `.limits['example.com/gpu']`. */
function pointerOf(fieldPath: string): Pointer {
  const steps = fieldPath.matchAll(/\.([^.[\]]+)|\['((?:[^'\\]|\\.)*)'\]/g);
  return [...steps].map(([, name, quoted = '']) => name ?? quoted.replace(/\\(.)/g, '$1'));
}
