import type { Cluster } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import type { Shape } from '../../core/fields/shape';
import type { ObjectFacts } from '../../core/findings/object/facts';
import { dig, equal } from '../../core/json';
import { groupOf, type KubeObject } from '../../core/object';
import { isBuiltIn } from '../../core/owners/status';
import type { Resource } from '../../core/resource';
import { targetOf } from '../../core/tools/argocd/covers';
import { inventoryOf, isGlob, type Rule, rulesIn, selectsKind } from '../../core/tools/argocd/rules';
import type { Jq } from './jq';

/** Gathers what the rules of an Application or of argocd-cm are held against. It is advice: what cannot be read is passed over. */
export class RuleChecker {
  private resources: readonly Resource[] = [];
  private readonly shapes = new Map<string, Shape | undefined>();

  constructor(
    private readonly cluster: Cluster,
    private readonly jq: Jq,
  ) {}

  /** While the user types, only what has been read before is used. */
  async rulesWithEvidence(
    holder: KubeObject,
    inCluster: KubeObject | undefined,
    declared: readonly KubeObject[],
    isTyping: boolean,
  ): Promise<ObjectFacts['ignoreRules']> {
    if (!isTyping) {
      const catalog = await this.cluster.catalog().catch(asFailure);
      if (!(catalog instanceof Failure)) this.resources = catalog.resources;
    }
    // With other sources, the Application is about to manage other objects.
    const isSame = (key: string): boolean => equal(dig(holder, 'spec', key), dig(inCluster, 'spec', key));
    const inventory = ['source', 'sources', 'destination'].every(isSame) ? inventoryOf(inCluster) : [];
    const coming = inventory.length > 0 ? declared.map(targetOf) : [];
    const deployed = rulesIn(inCluster);
    const found = rulesIn(holder).map(async (rule) => {
      const [shape, compileErrors] = await Promise.all([this.shapeFor(rule, isTyping), this.compileErrors(rule)]);
      return { rule, evidence: { resources: this.resources, inventory, coming, deployed, shape, compileErrors } };
    });
    return Promise.all(found);
  }

  private async shapeFor(rule: Rule, isTyping: boolean): Promise<Shape | undefined> {
    if (isGlob(rule.group + rule.kind) || !rule.matchers.some(({ type }) => type === 'jsonPointers')) return undefined;
    const resource = this.resources.find(({ apiVersion, kind }) =>
      selectsKind(rule, { group: groupOf(apiVersion), kind }),
    );
    // A custom kind can have other fields in another version, or in the cluster that the Application deploys to.
    if (!resource || !isBuiltIn(resource)) return undefined;
    const key = `${resource.apiVersion} ${resource.kind}`;
    if (!isTyping) {
      const shape = await this.cluster.shape(resource).catch(asFailure);
      this.shapes.set(key, shape instanceof Failure ? undefined : shape);
    }
    return this.shapes.get(key);
  }

  private async compileErrors({ matchers }: Rule): Promise<Map<string, string>> {
    const errors = new Map<string, string>();
    for (const { type, text } of matchers) {
      const error = type === 'jqPathExpressions' && (await this.jq.compileError(text));
      if (error) errors.set(text, error);
    }
    return errors;
  }
}
