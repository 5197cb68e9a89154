import type { Cause } from '../apply/outcome';
import type { Shape } from '../fields/shape';
import type { Pointer } from '../json';
import type { KubeObject } from '../object';

/** What the API server validates. */
export interface Write {
  /** Merged and defaulted, but without what the server invents, such as a new object's uid. */
  object: KubeObject;
  /** None for a create. */
  live: KubeObject | undefined;
  shape: Shape;
}

/** A rule that the object is sure to break. */
export interface Violation {
  /** The place in the written object, which may lack it. Empty for the whole object. */
  at: Pointer;
  /** Where several places break the rule together: all of them. */
  places?: Pointer[];
  /** What is wrong, without the path. Never holds a Secret's value. */
  message: string;
  cause?: Cause;
}

export interface Validation {
  violations: Violation[];
  /** The rules that apply but were not evaluated, each as a short noun phrase: "a CEL rule of Gateway". */
  skipped?: string[];
  /** What the server would send as Warning headers. */
  warnings?: string[];
}

/** One source of rules. In doubt it skips a rule: a false refusal is worse than a missed one. */
export type Validator = (write: Write) => Validation;
