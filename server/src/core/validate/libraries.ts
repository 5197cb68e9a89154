import type * as cel from './cel';
import type * as patterns from './patterns';

export type Cel = typeof cel;
export type Patterns = typeof patterns;

/** The code that is slow to load. The engine hands in what an object's rules need; a rule that lacks it is skipped. */
export interface Libraries {
  cel?: Cel;
  patterns?: Patterns;
}
