import type { Cluster } from '../cluster/cluster';
import { planApply } from '../core/tools/choose';
import type { Plan } from '../core/tools/plan';
import type { ToolRecords } from '../core/tools/records';
import type { Shape } from '../core/fields/shape';
import type { KubeObject } from '../core/object';
import type { Argo, Sync } from './argocd/argo';
import type { AssessOptions } from './assessment';
import { Memo } from './memo';
import { ToolRecordReader } from './tool-records';

/** Works out how an object will be applied, from what its tool keeps in the cluster. Equal inputs give the same plan. */
export class Planner {
  private readonly records: ToolRecordReader;
  private readonly readings = new Memo<Promise<ToolRecords>>();
  private readonly plans = new Memo<Plan>();
  private epoch = 0;

  constructor(
    cluster: Cluster,
    private readonly argo: () => Promise<Argo>,
  ) {
    this.records = new ToolRecordReader(cluster);
  }

  async plan(
    manifest: KubeObject,
    live: KubeObject | undefined,
    shape: Shape,
    { choice, release, declared }: AssessOptions,
  ): Promise<{ plan: Plan; sync?: Sync }> {
    const { applier, fieldManager, forceConflicts } = choice;
    const records = await this.readings.get(manifest, [live, applier, this.epoch], () =>
      this.records.read(manifest, live, choice),
    );
    const input = { manifest, live, shape, choice, records, release };
    const plan = this.plans.get(
      manifest,
      [live, shape, records, applier, fieldManager, forceConflicts, release?.name, release?.namespace],
      () => planApply(input),
    );
    if (!live || !plan.applier.startsWith('argocd')) return { plan };
    const sync = await (await this.argo()).sync({ ...input, live }, plan, declared);
    return { plan: sync.plan, sync };
  }

  forget(): void {
    this.records.forget();
    this.epoch++;
  }
}
