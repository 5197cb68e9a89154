import type { Cluster } from '../cluster/cluster';
import type { Shape } from '../core/fields/shape';
import type { KubeObject } from '../core/object';
import { chooseApplier, planApply } from '../core/tools/choose';
import type { Plan } from '../core/tools/plan';
import type { ToolRecords } from '../core/tools/records';
import { toolOf } from '../core/tools/registry';
import type { Tool } from '../core/tools/tool';
import type { Argo } from './argocd/argo';
import type { AssessOptions } from './assessment';
import { Memo } from './memo';
import { ToolRecordReader } from './tool-records';

/** Works out how an object will be applied, from what its tool keeps in the cluster. Equal inputs give the same plan. */
export class Planner {
  private readonly records: ToolRecordReader;
  private readonly readings = new Memo<Promise<ToolRecords>>();
  private readonly plans = new Memo<Plan>();
  private readonly tools = new Memo<Tool>();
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
  ): Promise<Plan> {
    const { applier, fieldManager, forceConflicts } = choice;
    const records = await this.readings.get(manifest, [live, applier, this.epoch], () =>
      this.records.read(manifest, live, choice),
    );
    const input = { manifest, live, shape, choice, records, declaredSet: release };
    const inputs = [live, shape, records, applier, fieldManager, forceConflicts, release?.name, release?.namespace];
    const tool = this.tools.get(manifest, inputs, () => toolOf(chooseApplier(input).choice.applier));
    const argocd =
      live && tool.name === 'argocd' ? await (await this.argo()).record({ ...input, live }, declared) : records.argocd;
    return this.plans.get(manifest, [...inputs, argocd], () =>
      planApply({ ...input, records: { ...records, argocd } }),
    );
  }

  forget(): void {
    this.records.forget();
    this.epoch++;
  }
}
