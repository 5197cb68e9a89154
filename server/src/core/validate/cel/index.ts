import type { ParseResult } from '@marcbachmann/cel-js';
import { LRUCache } from 'lru-cache';
import type { Pointer } from '../../json';
import { entryOf } from '../../maps';
import { type Budget, Undecided } from '../budget';
import { createEnvironment, ourFunctions } from './environment';
import { rewrite } from './rewrite';
import type { Run } from './run';
import { decided, SureError, type Value } from './values';

// CEL as the API server evaluates it. The engine loads this folder only for rules that need it.

export { lazyMap, optional, typed, untyped } from './from-json';

export type Variables = Record<string, Value>;

/** None where the server's result cannot be told. `at` is the field of the written object that decided it. */
export type Result = (({ value: Value } | { error: string }) & { at?: Pointer }) | undefined;

export interface Program {
  /** The identifiers that it mentions. */
  names: ReadonlySet<string>;
  size: number;
  evaluate: ParseResult;
}

let current: Run | undefined;
const environment = createEnvironment(() => decided(current));
const programs = new LRUCache<string, Program | false>({ max: 5000 });

/** None for an expression with syntax or a function that is not known here. */
export function compile(expression: string): Program | undefined {
  return entryOf(programs, expression, () => compileAnew(expression)) || undefined;
}

function compileAnew(expression: string): Program | false {
  try {
    const { text, size, names } = rewrite(environment.parse(expression).ast, expression, ourFunctions);
    const evaluate = environment.parse(text);
    return evaluate.check().valid && { names, size, evaluate };
  } catch {
    return false;
  }
}

/** The variables are made inside the evaluation, since making them can be undecided too. */
export function evaluate(expression: string, variables: () => Variables, budget: Budget): Result {
  const outer = current;
  const run: Run = { budget, reads: [], hasDoubts: false };
  current = run;
  try {
    return { value: valueOf(expression, variables()), at: run.reads.at(-1) };
  } catch (error) {
    // The library's own errors count as doubts: it is stricter than the server about types.
    return error instanceof SureError && !run.hasDoubts ? { error: error.message, at: run.reads.at(-1) } : undefined;
  } finally {
    current = outer;
  }
}

/** Only during an evaluation, of which this expression becomes a part: for a policy's variables. */
export function valueOf(expression: string, variables: Variables): Value {
  const program = compile(expression);
  if (!program) throw new Undecided();
  decided(current).budget.spend(program.size);
  return program.evaluate(variables) as Value;
}

/** What a `messageExpression` gives, if the server would use it. */
export function messageFrom(expression: string, variables: () => Variables, budget: Budget): string | undefined {
  const result = evaluate(expression, variables, budget);
  const message = result && 'value' in result && typeof result.value === 'string' ? result.value.trim() : '';
  return message && !message.includes('\n') && message.length <= 5120 ? message : undefined;
}
