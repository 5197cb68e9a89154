import type { Pointer } from '../../json';
import type { Budget } from '../budget';
import type { Value } from './values';

/** The state of one evaluation. */
export interface Run {
  budget: Budget;
  /** The fields of the written object that it has read, in order. */
  reads: Pointer[];
  /** Set once a part has failed in a way that the server's may not, even if `&&` or `||` went on past it. */
  hasDoubts: boolean;
}

/** Functions by their CEL signature, less the result's type. The library checks the arguments against it. */
export type Functions = Record<string, (this: Run, ...args: never[]) => Value>;
