import type { Address, Cluster } from '../cluster/cluster';
import { localOutcome } from '../core/apply/local-outcome';
import type { Outcome, Rejection } from '../core/apply/outcome';
import { type Autoscaler, autoscalerOf } from '../core/autoscalers';
import { lately } from '../core/blame/history';
import { inferShape } from '../core/blame/inferred-shape';
import { asFailure, Failure } from '../core/failure';
import type { Shape } from '../core/fields/shape';
import { type Finding, findingsOnObject, unchecked } from '../core/findings/registry';
import { dig, omit, stringAt } from '../core/json';
import type { KubeObject } from '../core/object';
import type { Resource } from '../core/resource';
import { isHolder } from '../core/tools/argocd/holders';
import { predict } from '../core/tools/predict';
import type { Argo } from './argocd/argo';
import type { Assessment, AssessOptions } from './assessment';
import { Confirmations, isSameApartFromStatus, lacksRights, type Question, type Verdict } from './confirmations';
import type { LiveObjects, LiveState } from './live-objects';
import { Memo } from './memo';
import { absenceOf } from './new-object';
import type { Owners } from './owners/owners';
import { Planner } from './planner';
import { Surroundings } from './surroundings';

const absent: LiveState = { history: [] };
const mostAttempts = 3;

/** The path of one object: live state, plan, outcome, findings. Each step is redone only when its inputs change. */
export class Assessor {
  private readonly confirmations: Confirmations;
  private readonly planner: Planner;
  private readonly surroundings: Surroundings;
  private readonly manifests = new Memo<KubeObject>();
  private readonly inferredShapes = new Memo<Shape>();
  private readonly predictions = new Memo<Outcome>();
  private readonly findings = new Memo<Finding[]>();

  constructor(
    private readonly cluster: Cluster,
    private readonly objects: LiveObjects,
    private readonly owners: Owners,
    private readonly argo: () => Promise<Argo>,
    onChange: () => void,
  ) {
    this.confirmations = new Confirmations(cluster);
    this.planner = new Planner(cluster, argo);
    this.surroundings = new Surroundings(cluster, onChange);
  }

  async assess(object: KubeObject, options: AssessOptions): Promise<Assessment> {
    const resource = await this.cluster.resource(object.apiVersion, object.kind).catch(asFailure);
    if (resource instanceof Failure) {
      if (resource.reason !== 'unknown-kind') return failed(object, resource);
      const definition =
        options.companions.definitionOf(object) ?? (await options.fartherCompanions?.())?.definitionOf(object);
      if (!definition) return failed(object, resource);
      return this.assessAgainst(
        absent,
        this.inNamespace(object, definition.namespaced, options),
        definition.shape,
        options,
      );
    }

    const manifest = this.inNamespace(object, resource.namespaced, options);
    const address = addressOf(manifest, resource);
    try {
      // The schema and the object are independent reads.
      const [published] = await Promise.all([this.cluster.shape(resource), address.name && this.objects.get(address)]);
      const coming = options.companions.definitionOf(object)?.shape;
      const shape = published ?? coming;
      for (let attempt = 1; ; attempt++) {
        const live = address.name ? await this.objects.get(address, shape) : absent;
        const assessment = await this.assessAgainst(live, manifest, shape, options, address);
        // The files' CRD may declare a field that the cluster's does not have yet.
        if (
          coming &&
          published &&
          assessment.outcome?.rejections.some(({ message }) => /not declared|unknown field/i.test(message))
        ) {
          return await this.assessAgainst(live, manifest, coming, { ...options, confirming: 'never' }, address);
        }
        if (attempt === mostAttempts || !(await this.hasMovedOn(address, assessment))) return assessment;
      }
    } catch (error) {
      return { ...failed(manifest, asFailure(error)), address };
    }
  }

  /** Reads the live objects in one go, so that those of a kind can share a list. Failures show when each is assessed. */
  async preload(objects: readonly KubeObject[], options: AssessOptions): Promise<void> {
    await Promise.allSettled(
      objects.map(async (object) => {
        const resource = await this.cluster.resource(object.apiVersion, object.kind);
        const address = addressOf(this.inNamespace(object, resource.namespaced, options), resource);
        await Promise.all([this.cluster.shape(resource), address.name && this.objects.get(address)]);
      }),
    );
  }

  /** Lets the next assessment look again at whatever can change without our seeing it. */
  revalidate(): void {
    this.confirmations.expirePassing();
    this.surroundings.expire();
  }

  /** Reading a Helm release opens a Secret, so it is repeated only at the user's request, never on a timer. */
  forgetToolRecords(): void {
    this.planner.forget();
  }

  forgetDryRuns(): void {
    this.confirmations.expireAll();
  }

  private async assessAgainst(
    live: LiveState,
    manifest: KubeObject,
    schema: Shape | undefined,
    options: AssessOptions,
    address?: Address,
  ): Promise<Assessment> {
    const { source } = options;
    const { object } = live;
    const shape = schema ?? this.inferredShapes.get(manifest, [object], () => inferShape(object ?? manifest));
    const [plan, autoscaler] = await Promise.all([
      this.planner.plan(manifest, object, shape, options),
      this.autoscalerOf(manifest, object, options),
    ]);

    const question = address && { origin: source?.join(' ') ?? '', address, plan, live: object, shape };
    const [{ verdict, confirmed, standing }, absence, references, ignoreRules] = await Promise.all([
      this.consult(question, live, options),
      object ? undefined : absenceOf(manifest, this.cluster, this.surroundings, options),
      address && this.owners.factsFor(manifest, object, address.resource),
      isHolder(manifest) ? (await this.argo()).checker.rulesWithEvidence(manifest, object, options) : undefined,
    ]);
    const outcome =
      confirmed ??
      (schema &&
        this.predictions.get(manifest, [plan, standing], () =>
          withRejections(
            predict(plan, object, schema),
            standing?.filter((each) => !options.companions.supplies(each)),
          ),
        ));

    const invocation = { ...this.cluster.destination, namespace: options.namespace, source };
    const recent = lately(live.history, Date.now());
    const findings = this.findings.get(
      manifest,
      [
        plan,
        outcome,
        live.history,
        recent.length,
        autoscaler?.name,
        autoscaler?.range,
        absence,
        references,
        ignoreRules,
      ],
      () =>
        findingsOnObject({
          manifest,
          live: object,
          shape,
          plan,
          outcome: outcome ?? localOutcome({ doubts: [{ message: this.noSchemaMessage(manifest) }] }),
          autoscaler,
          invocation,
          history: recent,
          absence,
          references,
          ignoreRules,
        }),
    );
    const dryRunFailure =
      verdict instanceof Failure && !live.stale
        ? [unchecked(`The dry run failed, so admission and validation were not consulted. ${verdict.message}`)]
        : [];

    return {
      manifest,
      address,
      live,
      shape,
      plan,
      outcome,
      autoscaler,
      sync: plan.ignoring,
      findings: [...findings, ...dryRunFailure],
      failure: live.stale?.failure ?? (verdict instanceof Failure ? verdict : undefined),
      isReadOnly: lacksRights(verdict),
    };
  }

  /** What the dry run says, or while it has not answered, what it refused before. */
  private async consult(
    question: Question | undefined,
    live: LiveState,
    options: AssessOptions,
  ): Promise<{ verdict?: Verdict; confirmed?: Outcome; standing?: Rejection[] }> {
    if (!question) return {};
    const confirming = live.stale && options.confirming !== 'never' ? 'recall' : options.confirming;
    const verdict = await this.confirmations.verdictOn(question, confirming);
    if (!verdict) return confirming === 'never' ? {} : { standing: this.confirmations.earlierRejections(question) };
    // A refusal for want of something that the same files create says nothing about the apply.
    const isTelling = 'basis' in verdict && !verdict.rejections.some((each) => options.companions.supplies(each));
    return isTelling ? { verdict, confirmed: verdict } : { verdict };
  }

  /** A dry run against a newer object than ours would make somebody else's write look like this apply's doing. */
  private async hasMovedOn(address: Address, { outcome, live }: Assessment): Promise<boolean> {
    const theirs = outcome?.basis === 'dry-run' ? outcome.result?.metadata.resourceVersion : undefined;
    const ours = live?.object?.metadata.resourceVersion;
    if (!theirs || Number(theirs) <= Number(ours ?? 0)) return false;
    await this.objects.refresh(address);
    return !isSameApartFromStatus(live?.object, (await this.objects.get(address)).object);
  }

  private inNamespace(object: KubeObject, namespaced: boolean, options: AssessOptions): KubeObject {
    const namespace = namespaced
      ? stringAt(object, 'metadata', 'namespace') || this.defaultNamespace(options)
      : undefined;
    if (namespace === object.metadata.namespace) return object;
    return this.manifests.get(object, [namespace], () => ({
      ...object,
      metadata: namespace ? { ...object.metadata, namespace } : omit(object.metadata, 'namespace'),
    }));
  }

  private defaultNamespace(options: AssessOptions): string {
    return options.namespace || this.cluster.defaultNamespace;
  }

  private async autoscalerOf(
    manifest: KubeObject,
    live: KubeObject | undefined,
    options: AssessOptions,
  ): Promise<Autoscaler | undefined> {
    const { namespace } = manifest.metadata;
    if (!namespace || (dig(manifest, 'spec', 'replicas') ?? dig(live, 'spec', 'replicas')) === undefined)
      return undefined;
    const inFiles = autoscalerOf(manifest, options.companions.autoscalersIn(namespace, this.defaultNamespace(options)));
    return inFiles ?? autoscalerOf(manifest, await this.surroundings.autoscalersIn(namespace));
  }

  private noSchemaMessage({ kind, apiVersion }: KubeObject): string {
    return this.cluster.kind === 'snapshot'
      ? `The snapshot has no schema for ${kind} in ${apiVersion}. Add its CustomResourceDefinition to the snapshot.`
      : `The cluster publishes no schema for ${kind} in ${apiVersion}, so only a dry run can check it.`;
  }
}

/** What only the server can refuse stays refused while it is being asked again about a changed live object. */
function withRejections(outcome: Outcome, rejections: Rejection[] = []): Outcome {
  return rejections.length === 0 || outcome.rejections.length > 0
    ? outcome
    : { ...outcome, rejections, result: undefined };
}

function addressOf(manifest: KubeObject, resource: Resource): Address {
  return { resource, namespace: manifest.metadata.namespace, name: stringAt(manifest, 'metadata', 'name') ?? '' };
}

function failed(manifest: KubeObject, failure: Failure): Assessment {
  return { manifest, failure, findings: [unchecked(failure.message)] };
}
