import type { Shape } from '../../fields/shape';
import type { Resource } from '../../resource';
import type { Rule, Target } from './rules';

/**
 * What a rule is held against. A kind that the cluster lacks, or a field or manager that no object has yet, proves
 * nothing: rules are often written ahead of need, or for another cluster.
 */
export interface Evidence {
  resources: readonly Resource[];
  /** What the Application manages. Empty where that is unknown. */
  inventory: readonly Target[];
  /** The objects in the same files, which it may be about to manage. */
  coming: readonly Target[];
  /** The rules that the cluster has already. */
  deployed: readonly Rule[];
  /** The schema of the one kind that the rule selects. */
  shape?: Shape;
  /** jq's complaint about each expression that does not compile. */
  compileErrors: ReadonlyMap<string, string>;
}
