import type { Cluster } from '../../cluster/cluster';
import { inferShape } from '../../core/blame/inferred-shape';
import type { Shape } from '../../core/fields/shape';
import type { KubeObject } from '../../core/object';
import type { Cover } from '../../core/tools/argocd/covers';
import type { Ignoring } from '../../core/tools/argocd/ignoring';
import { isManagedByArgo } from '../../core/tools/argocd/marks';
import { type ArgoRecord, recordWithRules } from '../../core/tools/argocd/record';
import type { Rule } from '../../core/tools/argocd/rules';
import { rulesOf } from '../../core/tools/argocd/setup';
import type { PlanInput } from '../../core/tools/tool';
import { Memo } from '../memo';
import { ToolRecordReader } from '../tool-records';
import { coverageOf } from './coverage';
import type { Declared } from './files';
import { Jq } from './jq';
import { RuleChecker } from './rule-checker';
import { SetupReader } from './setup';
import { TargetFinder } from './targets';

/** What one rule hides of every object that it selects. */
export interface Reach {
  objects: { live: KubeObject; covers: Cover[] }[];
  /** Sentences on what was not looked at. */
  gaps: string[];
}

/** Argo CD's ignore rules in one cluster or snapshot. It is loaded when the first object calls for it. */
export class Argo {
  readonly checker: RuleChecker;
  private readonly jq: Jq;
  private readonly records: ToolRecordReader;
  private readonly setups: SetupReader;
  private readonly targets: TargetFinder;
  private syncs = new Memo<Promise<ArgoRecord>>();

  constructor(
    private readonly cluster: Cluster,
    closing: AbortSignal,
  ) {
    this.jq = new Jq(closing);
    this.checker = new RuleChecker(cluster, this.jq);
    this.records = new ToolRecordReader(cluster);
    this.setups = new SetupReader(cluster);
    this.targets = new TargetFinder(cluster);
  }

  /** The cluster's record, with what the ignore rules hide. Equal inputs give the same record. */
  async record(input: PlanInput & { live: KubeObject }, files: Declared): Promise<ArgoRecord> {
    const { manifest, live, shape, records } = input;
    const setup = await this.setups.read(live, records.argocd, await files());
    const { application, config } = setup;
    const inputs = [
      live,
      shape,
      records,
      application.object,
      application.declared,
      config.object,
      config.declared,
      config.unread,
    ];
    return this.syncs.get(manifest, inputs, async () =>
      recordWithRules(records.argocd, setup, await coverageOf(rulesOf(setup), input, this.jq), input),
    );
  }

  /** For a live object by itself. Undefined if Argo CD does not manage it, and the user has chosen no rules to try. */
  async inspect(live: KubeObject, shape: Shape, files: Declared, isChosen = false): Promise<Ignoring | undefined> {
    const isManaged = isManagedByArgo(live);
    if (!isManaged && !isChosen) return undefined;
    const records = isManaged ? await this.records.read(live, live, { applier: 'argocd-client-side' }) : {};
    const setup = await this.setups.read(live, records.argocd, await files(), isChosen);
    return { setup, covers: (await coverageOf(rulesOf(setup), { live, shape }, this.jq)).covers };
  }

  async reachOf(rule: Rule, holder: KubeObject, inCluster: KubeObject | undefined): Promise<Reach> {
    const { objects, gaps } = await this.targets.find(rule, holder, inCluster);
    const covered = objects.map(async ({ live, resource }) => {
      const shape = (await this.cluster.shape(resource)) ?? inferShape(live);
      return { live, covers: (await coverageOf([rule], { live, shape }, this.jq)).covers };
    });
    return { objects: await Promise.all(covered), gaps };
  }

  forget(): void {
    for (const cache of [this.records, this.setups, this.targets]) cache.forget();
    this.jq.forgive();
    this.syncs = new Memo();
  }
}
