import { type ASTNode, Environment } from '@marcbachmann/cel-js';
import type { Pointer } from '../../json';
import { unlessUndecided } from '../budget';
import { access } from './access';
import { conversions } from './functions/conversions';
import { formats, NamedFormat } from './functions/formats';
import { lists } from './functions/lists';
import { Cidr, Ip, networks } from './functions/networks';
import { optionals } from './functions/optionals';
import { quantities, Quantity } from './functions/quantities';
import { strings } from './functions/strings';
import { Url, urls } from './functions/urls';
import { prefix } from './rewrite';
import type { Functions, Run } from './run';
import { CelMap, SureError, type Value } from './values';

const functions: Functions = {
  ...{ ...conversions, ...strings, ...lists, ...optionals },
  ...{ ...quantities, ...networks, ...urls, ...formats },
};

const nameInSignature = /\w+(?=\()/;

/** The functions that a rule may call, with `sets.contains` as `sets_contains`. */
export const ourFunctions: ReadonlySet<string> = new Set(
  Object.keys(functions).map((signature) => nameInSignature.exec(signature)?.[0] ?? ''),
);

/** What stands around a part of an expression, and sees how its evaluation ends. */
type Wrapper = (run: Run, evaluate: () => Value) => Value;

const stepsForAnError = 50;

const wrappers: Record<string, Wrapper> = {
  watched(run, evaluate) {
    try {
      // A loop goes on after an error, so without this it would not stop for the budget.
      run.budget.require(stepsForAnError);
      return evaluate();
    } catch (error) {
      run.hasDoubts ||= !(error instanceof SureError);
      unlessUndecided(() => run.budget.spend(stepsForAnError));
      throw error;
    }
  },
  allLoop: loopStoppingAt(false),
  existsLoop: loopStoppingAt(true),
  wholeLoop: loopStoppingAt(undefined),
};

/** Unless one item has decided a loop, the last field that it read says nothing: its result is about them all. */
function loopStoppingAt(decisive: boolean | undefined): Wrapper {
  return ({ reads }, evaluate) => {
    const start = reads.length;
    const result = evaluate();
    if (result === decisive || reads.length === start) return result;
    const inside = reads.splice(start);
    const last = inside.at(-1) ?? [];
    const inItem = last.findIndex((key) => typeof key === 'number');
    reads.push(inItem < 0 ? holderOfAll(inside) : last.slice(0, inItem));
    return result;
  };
}

/** The deepest place that all of them lead to, or into. */
function holderOfAll(pointers: Pointer[]): Pointer {
  return pointers.reduce((common, pointer) => {
    const parting = common.findIndex((key, i) => i < pointer.length && key !== pointer[i]);
    if (parting >= 0) return common.slice(0, parting);
    return pointer.length > common.length ? pointer : common;
  });
}

/** The library, with Kubernetes' types and functions. They work on the run that `current` gives. */
export function createEnvironment(current: () => Run): Environment {
  const environment = new Environment({
    unlistedVariablesAreDyn: true,
    homogeneousAggregateLiterals: false,
    enableOptionalTypes: true,
  });
  for (const [name, type] of Object.entries({ CelMap, Quantity, Ip, Cidr, Url, NamedFormat }))
    environment.registerType(name, type);
  for (const [signature, handler] of Object.entries({ ...access, ...functions })) {
    const call = (...args: never[]): Value => handler.apply(current(), args);
    environment.registerFunction(`${signature.replace(nameInSignature, `${prefix}$&`)}: dyn`, call, { async: false });
  }
  for (const [name, wrapper] of Object.entries(wrappers)) {
    environment.registerFunction(`${prefix}${name}(ast): dyn`, ({ args: [inner] }: { args: [ASTNode] }) => ({
      async: false,
      typeCheck: (checker: Walker<'check'>, _macro: unknown, scope: unknown) => checker.check(inner, scope),
      evaluate: (evaluator: Walker<'run'>, _macro: unknown, scope: unknown) =>
        wrapper(current(), () => evaluator.run(inner, scope)),
    }));
  }
  return environment;
}

/** What the library hands to a macro, for which it has no types. */
type Walker<Method extends string> = Record<Method, (node: ASTNode, scope: unknown) => Value>;
