import type { Destination } from '../destination';
import type { Fix } from '../findings/fix';
import type { KubeObject, ObjectId } from '../object';
import type { Policy } from '../owners/policy';
import type { SetId } from '../tools/plan';

/** What a set holds in the cluster now, by its tool's own account. */
export interface Inventory {
  /** As users name it, where that can be read. */
  id: SetId;
  members: readonly ObjectId[];
  /** Clauses on what could not be read, so that members may be missing. */
  gaps: readonly string[];
  /** Set where a gap is in a place that the set is known to reach. */
  isIncomplete?: boolean;
  /** False for an object that the tool applies without keeping it in the set. */
  admits?: (manifest: KubeObject) => boolean;
  /** Set where the files are known to be the whole set: why a member that they lack may not have left, as a clause. */
  doubtAbout?: (id: ObjectId) => string | undefined;
  /**
   * What the tool does with a member that is no longer rendered. None where it is no longer the set's concern. `heir`
   * is another set whose files have taken it in.
   */
  pruningOf(live: KubeObject, destination: Destination, heir?: SetId): Pruning | undefined;
}

export type Pruning = Deletion | Abandonment;

export interface Deletion {
  action: 'delete';
  cascade: Policy;
  /** What deletes it, to open a sentence: "The upgrade". */
  deleter: string;
  /** A sentence on why, where there is more to say than that it has left the set. */
  cause?: string;
  /** How to spare it. The advice completes "To keep it, …". */
  keep: { advice: string; fix?: Fix };
  /** A sentence on what the deletion waits for, or on what is assumed. */
  caveat?: string;
}

export interface Abandonment {
  action: 'leave';
  /** Why it is not deleted, as a clause: "it is annotated helm.sh/resource-policy=keep". */
  reason: string;
  /** For a set that no tool has a name for. */
  setName?: string;
}
