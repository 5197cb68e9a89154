import type { Cluster } from '../cluster/cluster';
import type { ObjectFacts } from '../core/findings/object/facts';
import type { KubeObject, ObjectId } from '../core/object';
import type { Revision } from '../core/revisions';
import type { Declared } from '../core/sets/declared';
import type { Inventory } from '../core/sets/inventory';
import type { ApplierChoice, SetId } from '../core/tools/plan';
import type { ToolRecords } from '../core/tools/records';
import type { PlanInput } from '../core/tools/tool';
import type { RecordCache } from './record-cache';

/** One tool's I/O in one cluster. What cannot be read is part of the answer, and never rejects. */
export interface ToolReader {
  /** What the tool keeps about a live object elsewhere. It sends nothing for an object that is not its concern. */
  recordOf?(manifest: KubeObject, live: KubeObject, choice: ApplierChoice): Promise<ToolRecords | undefined>;
  /** Once the tool is known to be the applier: its record, with what the user's files say. Equal inputs give the same one. */
  refine?(input: PlanInput & { live: KubeObject }, declared: Declared): Promise<ToolRecords>;
  /** For the findings on the tool's own kinds. While the user types, it uses only what it has read before. */
  factsOn?(
    manifest: KubeObject,
    live: KubeObject | undefined,
    context: { declared: Declared; isTyping: boolean },
  ): Promise<ToolFacts> | undefined;
  /** The members of the set that `mark` names. `rendered` is what its files hold now. */
  inventoryOf?(mark: SetId, rendered: readonly ObjectId[]): Promise<Inventory>;
}

export type ToolFacts = Pick<ObjectFacts, 'ignoreRules'>;

/** What a reader is made from. */
export interface Access {
  cluster: Cluster;
  records: RecordCache;
  /** What has been read holds until this advances. */
  revision: Revision;
  /** Aborts when the connection is closed. */
  closing: AbortSignal;
}
