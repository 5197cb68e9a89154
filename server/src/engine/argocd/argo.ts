import path from 'node:path';
import type { Cluster } from '../../cluster/cluster';
import { argoEntries, looksLikeArgo, syncOptionsOf } from '../../core/tools/argocd/plan';
import { planApply } from '../../core/tools/choose';
import type { ApplierChoice, Plan } from '../../core/tools/plan';
import type { Situation as Circumstances } from '../../core/tools/tool';
import type { Cover } from '../../core/tools/argocd/covers';
import { withLiveValues } from '../../core/tools/argocd/respect';
import { respectsRules, type Rule } from '../../core/tools/argocd/rules';
import { inferShape } from '../../core/blame/inferred-shape';
import type { Shape } from '../../core/fields/shape';
import type { Finding } from '../../core/findings/finding';
import { withIgnoreFindings } from '../../core/findings/ignored-but-synced';
import type { Situation } from '../../core/findings/situation';
import { dig, equal } from '../../core/json';
import type { KubeObject } from '../../core/object';
import { Memo } from '../memo';
import { ToolRecordReader } from '../tool-records';
import { coverageOf } from './coverage';
import type { Declared } from './files';
import { Jq } from './jq';
import { RuleChecker } from './rule-checker';
import { rulesOf, type Setup, SetupReader } from './setup';
import { TargetFinder } from './targets';

/** What the rules hide of one object. */
export interface Ignoring {
  setup: Setup;
  covers: readonly Cover[];
}

/** The same, with what it does to the prediction. */
export interface Sync extends Ignoring {
  plan: Plan;
  amend(findings: readonly Finding[], situation: Situation): Finding[];
}

/** What one rule hides of every object that it selects. */
export interface Reach {
  objects: { live: KubeObject; covers: Cover[] }[];
  /** Sentences on what was not looked at. */
  gaps: string[];
}

type SyncInput = Circumstances & { live: KubeObject; choice: ApplierChoice };

/** Argo CD's ignore rules in one cluster or snapshot. It is loaded when the first object calls for it. */
export class Argo {
  readonly checker: RuleChecker;
  private readonly jq: Jq;
  private readonly records: ToolRecordReader;
  private readonly setups: SetupReader;
  private readonly targets: TargetFinder;
  private syncs = new Memo<Promise<Pick<Sync, 'plan' | 'covers'>>>();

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

  /** Revises a plan that was made from the cluster's Application alone, and without any rules. */
  async sync(input: SyncInput, draft: Plan, files: Declared): Promise<Sync> {
    const setup = await this.setups.read(input.live, input.records.argocd, await files());
    const { application, config } = setup;
    const { plan, covers } = await this.syncs.get(draft, [application.object, config.object, config.unread], () =>
      this.replan(input, draft, setup),
    );
    const amend: Sync['amend'] = (findings, situation) =>
      withIgnoreFindings(findings, situation, covers, application.object);
    return { setup, covers, plan, amend };
  }

  /** For a live object by itself. Undefined if Argo CD does not manage it, and the user has chosen no rules to try. */
  async inspect(live: KubeObject, shape: Shape, files: Declared, isChosen = false): Promise<Ignoring | undefined> {
    const isManaged = argoEntries(live).length > 0 || looksLikeArgo(live);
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

  private async replan(input: SyncInput, draft: Plan, setup: Setup): Promise<Pick<Sync, 'plan' | 'covers'>> {
    const { manifest, live, shape } = input;
    const application = setup.application.object;
    const { covers, ...sides } = await coverageOf(rulesOf(setup), input, this.jq);
    const isRespected = respectsRules(application);
    const sent = isRespected && sides.manifest ? withLiveValues(sides.manifest, sides.live, shape) : undefined;
    if (!application || !(isRespected || setup.application.declared)) return { plan: draft, covers };

    const records = {
      ...input.records,
      argocd: { application, syncOptions: syncOptionsOf(application, manifest, live) },
    };
    const plan = planApply({ ...input, records, manifest: sent ?? manifest });
    return { plan: { ...plan, notes: [...plan.notes, ...notesOn(setup, isRespected)] }, covers };
  }
}

/** Only what bears on the prediction. */
function notesOn({ application: { declared, inCluster }, config }: Setup, isRespected: boolean): string[] {
  const differs = (key: string): boolean => !equal(dig(declared?.object, 'spec', key), dig(inCluster, 'spec', key));
  const isAhead = declared && inCluster && ['ignoreDifferences', 'syncPolicy'].some(differs);
  return [
    ...(isAhead
      ? [`The Application is taken from ${path.basename(declared.file)}, which differs from the live one.`]
      : []),
    ...(isRespected && config.unread
      ? [`A sync may keep more live values than predicted, because ${config.unread}.`]
      : []),
  ];
}
