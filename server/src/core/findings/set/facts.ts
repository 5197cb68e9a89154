import type { KubeObject } from '../../object';
import type { Fallout } from '../../owners/fallout';
import type { Pruning } from '../../sets/inventory';
import type { SetId } from '../../tools/plan';

/** Everything that is known about an object that has left its set. */
export interface RemovalFacts {
  live: KubeObject;
  set: SetId;
  pruning: Pruning;
  /** Another set whose files have taken it in. */
  heir?: SetId;
  /** Set where the deletion has been simulated. */
  fallout?: Fallout;
  /** The set's remaining objects that mount or name it. */
  namedBy: readonly KubeObject[];
}
