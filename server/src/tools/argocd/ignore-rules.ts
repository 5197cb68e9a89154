import { inferShape } from '../../core/blame/inferred-shape';
import type { Shape } from '../../core/fields/shape';
import { Memo } from '../../core/memo';
import type { KubeObject } from '../../core/object';
import { perRevision } from '../../core/revisions';
import type { RenderedObject } from '../../core/sets/rendered';
import type { Cover } from '../../core/tools/argocd/covers';
import type { Ignoring } from '../../core/tools/argocd/ignoring';
import { isManagedByArgo } from '../../core/tools/argocd/marks';
import { recordWithRules } from '../../core/tools/argocd/record';
import type { Rule } from '../../core/tools/argocd/rules';
import { rulesOf } from '../../core/tools/argocd/setup';
import type { ToolRecords } from '../../core/tools/records';
import type { PlanInput } from '../../core/tools/tool';
import type { Access } from '../reader';
import { coverageOf } from './coverage';
import { Jq } from './jq';
import { readArgoRecord } from './record';
import { RuleChecker } from './rule-checker';
import { SetupReader } from './setup';
import { TargetFinder } from './targets';

/** What one rule hides of every object that it selects. */
export interface Reach {
  objects: { live: KubeObject; covers: Cover[] }[];
  /** Sentences on what was not looked at. */
  gaps: string[];
}

/** Argo CD's ignore rules in one cluster or snapshot. `holders` are the Applications and argocd-cm in the user's files. */
export class IgnoreRules {
  readonly checker: RuleChecker;
  private readonly jq: Jq;
  private readonly setups: () => SetupReader;
  private readonly targets: () => TargetFinder;
  private readonly refined = new Memo<Promise<ToolRecords>>();

  constructor(private readonly access: Access) {
    const { cluster, revision, closing } = access;
    this.jq = new Jq(closing, revision);
    this.checker = new RuleChecker(cluster, this.jq);
    this.setups = perRevision(revision, () => new SetupReader(cluster));
    this.targets = perRevision(revision, () => new TargetFinder(cluster));
  }

  /** The cluster's records, with what the ignore rules hide. Equal inputs give the same records. */
  async withRules(input: PlanInput & { live: KubeObject }, holders: readonly RenderedObject[]): Promise<ToolRecords> {
    const { manifest, live, shape, records } = input;
    const setup = await this.setups().read(live, records.argocd, holders);
    const rules = [setup.application, setup.config].flatMap(({ object, declared, unread }) => [
      object,
      declared,
      unread,
    ]);
    return this.refined.get(manifest, [live, shape, records, this.access.revision.count, ...rules], async () => {
      const coverage = await coverageOf(rulesOf(setup), input, this.jq);
      return { ...records, argocd: recordWithRules(records.argocd, setup, coverage, input) };
    });
  }

  /** For a live object by itself. Undefined if Argo CD does not manage it, and the user has chosen no rules to try. */
  async ignoringOf(
    live: KubeObject,
    shape: Shape,
    holders: readonly RenderedObject[],
    isChosen = false,
  ): Promise<Ignoring | undefined> {
    const isManaged = isManagedByArgo(live);
    if (!isManaged && !isChosen) return undefined;
    const records = isManaged ? await readArgoRecord(this.access, live, live) : undefined;
    const setup = await this.setups().read(live, records?.argocd, holders, isChosen);
    return { setup, covers: (await coverageOf(rulesOf(setup), { live, shape }, this.jq)).covers };
  }

  async reachOf(rule: Rule, holder: KubeObject, inCluster: KubeObject | undefined): Promise<Reach> {
    const { objects, gaps } = await this.targets().find(rule, holder, inCluster);
    const covered = objects.map(async ({ live, resource }) => {
      const shape = (await this.access.cluster.shape(resource)) ?? inferShape(live);
      return { live, covers: (await coverageOf([rule], { live, shape }, this.jq)).covers };
    });
    return { objects: await Promise.all(covered), gaps };
  }
}
