import { LRUCache } from 'lru-cache';
import type { Cluster } from '../cluster/cluster';
import { entryOf } from '../core/maps';
import { Memo } from '../core/memo';
import { type KubeObject, type ObjectId } from '../core/object';
import { perRevision, Revision } from '../core/revisions';
import type { Declared } from '../core/sets/declared';
import { setKey } from '../core/sets/identity';
import type { Inventory } from '../core/sets/inventory';
import type { ApplierChoice, SetId, ToolName } from '../core/tools/plan';
import { noRecords, type ToolRecords } from '../core/tools/records';
import type { PlanInput } from '../core/tools/tool';
import { ArgoReader } from './argocd';
import { fluxReader } from './flux';
import { helmReader } from './helm';
import { kubectlReader } from './kubectl';
import type { Access, ToolFacts, ToolReader } from './reader';
import { RecordCache } from './record-cache';

const retryMilliseconds = 20_000;

/** The registry of the tools' I/O. core/tools/registry.ts has their rules. */
function readersFor(access: Access) {
  return {
    kubectl: kubectlReader(access),
    helm: helmReader(access),
    flux: fluxReader(access),
    argocd: new ArgoReader(access),
  } satisfies Record<ToolName, ToolReader>;
}

/** What all the tools keep in one cluster. It is read again once `revision` has advanced. */
export class Tools {
  readonly readers: ReturnType<typeof readersFor>;
  private readonly all: readonly ToolReader[];
  private readonly combined = new Memo<ToolRecords>();
  private readonly inventories: () => LRUCache<string, Promise<Inventory>>;

  constructor(cluster: Cluster, revision = new Revision(), closing = new AbortController().signal) {
    this.readers = readersFor({ cluster, records: new RecordCache(revision), revision, closing });
    this.all = Object.values(this.readers);
    this.inventories = perRevision(revision, () => new LRUCache({ max: 500 }));
  }

  /** The answer keeps its identity for as long as `live` and the records do. */
  async recordsOf(
    manifest: KubeObject,
    live: KubeObject | undefined,
    choice: ApplierChoice,
    known = noRecords,
  ): Promise<ToolRecords> {
    if (!live) return known;
    const asked = Object.entries<ToolReader>(this.readers).filter(([tool]) => !(tool in known));
    const found = await Promise.all(asked.map(async ([, reader]) => reader.recordOf?.(manifest, live, choice)));
    return found.some(Boolean) ? this.combined.get(live, [known, ...found], () => merged([known, ...found])) : known;
  }

  async refine(tool: ToolName, input: PlanInput, declared: Declared): Promise<ToolRecords> {
    const reader: ToolReader = this.readers[tool];
    const { live, records } = input;
    return live && reader.refine ? reader.refine({ ...input, live }, declared) : records;
  }

  async factsOn(...question: Parameters<Required<ToolReader>['factsOn']>): Promise<ToolFacts> {
    return merged(await Promise.all(this.all.flatMap((reader) => reader.factsOn?.(...question) ?? [])));
  }

  /** None for a tool whose inventory we cannot read. */
  inventoryOf(mark: SetId, rendered: readonly ObjectId[]): Promise<Inventory> | undefined {
    const reader: ToolReader = this.readers[mark.tool];
    const read = reader.inventoryOf?.bind(reader);
    if (!read) return undefined;
    const [known, key] = [this.inventories(), setKey(mark)];
    return entryOf(known, key, async () => {
      const inventory = await read(mark, rendered);
      if (inventory.isIncomplete) known.set(key, Promise.resolve(inventory), { ttl: retryMilliseconds });
      return inventory;
    });
  }
}

function merged<T extends object>(parts: readonly (T | undefined)[]): T {
  return Object.assign({}, ...parts) as T;
}
