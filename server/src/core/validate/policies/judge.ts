import { dig, type Json, listAt, type Pointer, stringAt } from '../../json';
import { truncate } from '../../text/phrases';
import type { Budget } from '../budget';
import type { Result } from '../cel';
import { type Subject, variablesOf } from './variables';

export interface Failing {
  at: Pointer;
  message: string;
  /** The server's word for the refusal, which decides its status code. */
  reason: string;
  /** The binding cannot be evaluated, and then denies whatever its actions are. */
  isMisconfigured?: boolean;
}

/** Undefined stands for a validation that could not be evaluated. */
export type Judgement = Failing | undefined;

export function failsOnErrors({ policy }: Pick<Subject, 'policy'>): boolean {
  return dig(policy, 'spec', 'failurePolicy') !== 'Ignore';
}

/** The validations of a policy that a write does not surely pass, with one of its parameters. */
export function judge(subject: Subject, hidesValues: boolean, budget: Budget): Judgement[] {
  const { cel, policy } = subject;
  const onError = ({ error, at = [] }: { error: string; at?: Pointer }, rule: string): Failing[] =>
    failsOnErrors(subject) ? [{ at, message: `${error}, so this fails: ${rule}`, reason: 'Invalid' }] : [];

  // The variables are made anew for each expression, so that each reads the fields that it is placed on.
  const conditions = listAt(policy, 'spec', 'matchConditions').map((condition) =>
    cel.evaluate(expressionOf(condition), () => variablesOf(subject, 'matching'), budget),
  );
  if (conditions.some((result) => valueIn(result) === false)) return [];
  const broken = conditions.find((result) => result && 'error' in result);
  const isOpen = conditions.includes(undefined);
  if (broken && 'error' in broken)
    return onError(broken, 'a match condition').map((each) => (isOpen ? undefined : each));

  const variables = (): ReturnType<typeof variablesOf> => variablesOf(subject, 'validating');
  const judgements = listAt(policy, 'spec', 'validations').flatMap((validation): Judgement[] => {
    const expression = expressionOf(validation);
    const result = cel.evaluate(expression, variables, budget);
    if (!result) return [undefined];
    const given = stringAt(validation, 'message')?.trim();
    const rule = truncate(expression.replace(/\s+/g, ' ').trim(), 200);
    if ('error' in result) return onError(result, given || rule);
    if (result.value === true) return [];
    const template = hidesValues ? undefined : stringAt(validation, 'messageExpression');
    const message = (template && cel.messageFrom(template, variables, budget)) || given || `it requires ${rule}`;
    return [{ at: result.at ?? [], message, reason: stringAt(validation, 'reason') ?? 'Invalid' }];
  });
  // A condition that is undecided can also be an error, which refuses a write that passes every validation.
  return isOpen && (judgements.length > 0 || failsOnErrors(subject)) ? [undefined] : judgements;
}

function expressionOf(entry: Json): string {
  return stringAt(entry, 'expression') ?? '';
}

function valueIn(result: Result): unknown {
  return result && 'value' in result ? result.value : undefined;
}
