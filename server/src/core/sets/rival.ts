import type { KubeObject } from '../object';
import type { SetId } from '../tools/plan';

/** Another claim on the object that is being checked. */
export type Rival =
  /** Its set holds it twice, with different contents. `place` is "b.yaml" or "line 12". */
  | { type: 'same-set'; object: KubeObject; place: string; isAppliedLater: boolean }
  /** Another set's files declare it too. `name` is such as "overlays/canary". */
  | { type: 'other-set'; object: KubeObject; name: string }
  /** The live object is marked for another set than the one being checked. */
  | { type: 'marked'; set: SetId };
