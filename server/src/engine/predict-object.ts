import type { Address, Cluster } from '../cluster/cluster';
import type { LiveObjects, LiveState } from '../cluster/live-objects';
import type { Polled } from '../cluster/polled';
import { localOutcome } from '../core/apply/local-outcome';
import type { Outcome, Rejection } from '../core/apply/outcome';
import { type Autoscaler, autoscalerOf } from '../core/autoscalers';
import { lately } from '../core/blame/history';
import { inferShape } from '../core/blame/inferred-shape';
import { asFailure, Failure } from '../core/failure';
import type { Shape } from '../core/fields/shape';
import type { ObjectFacts } from '../core/findings/object/facts';
import { type Finding, finding, findingsOnObject, findingsOnRules, unchecked } from '../core/findings/registry';
import { dig } from '../core/json';
import { Memo } from '../core/memo';
import type { KubeObject } from '../core/object';
import type { Fallout } from '../core/owners/fallout';
import type { Inputs } from '../core/revisions';
import { concealed, concealedText, secretsWithin } from '../core/sets/concealed';
import type { Declared } from '../core/sets/declared';
import { partLike } from '../core/sets/differences';
import type { Rival } from '../core/sets/rival';
import { liveSecretsOf, type UnknownFields, withLiveValues } from '../core/sets/unknown-fields';
import { standInShapeOf } from '../core/tools/declarations';
import { variablesIn } from '../core/tools/flux/variables';
import type { Plan, SetId } from '../core/tools/plan';
import { predict } from '../core/tools/predict';
import type { NamedChoice } from '../core/tools/tool';
import { droppedRules } from '../core/validate/custom/redefined';
import { removedVersionMessage } from '../core/validate/removed-versions';
import type { Tools } from '../tools';
import { withoutSecrets } from './concealment';
import { type DryRuns, type Eagerness, isSameApartFromStatus, lacksRights, type Question } from './dry-runs';
import type { SetRecord } from './helm/record';
import type { Member } from './members';
import type { Owners } from './owners/owners';
import { Plans } from './plans';
import type { ApplySettings } from './policy';
import { Validators } from './validators';
import type { RemovalReader } from './removals/reader';
import { type ObjectResult, type Predicted, uncheckedResult } from './results';

/** What an object's set gives to its prediction. */
export interface Circumstances extends ApplySettings {
  declared: Declared;
  declaredSet?: SetId;
  record?: SetRecord;
  /** Texts that no output may show. */
  secrets?: readonly string[];
  usual?: NamedChoice;
  rivals?: readonly Rival[];
  /** kubectl's arguments for where the object comes from, such as `-f web.yaml`. */
  source?: readonly string[];
  eagerness: Eagerness;
  /** The check follows a keystroke, so advice must do with what has been read before. */
  isTyping: boolean;
  inputs: Inputs;
}

interface Readers {
  cluster: Cluster;
  objects: LiveObjects;
  owners: Owners;
  tools: Tools;
  polled: Polled;
  dryRuns: DryRuns;
  removalReader: RemovalReader;
}

/** The live side of a prediction. */
interface Ground {
  live: LiveState;
  schema: Shape | undefined;
  address?: Address;
  /** The kind's shape in the cluster, and by a CRD among the files. `schema` is one of them. */
  published?: Shape;
  coming?: Shape;
}

const absent: LiveState = { history: [] };
const mostAttempts = 3;

/** The path of one object: live state, plan, outcome, findings. Each step is redone only when its inputs change. */
export class ObjectPredictor {
  private readonly plans: Plans;
  private readonly rules: Validators;
  private readonly inferredShapes = new Memo<Shape>();
  private readonly completed = new Memo<KubeObject>();
  private readonly outcomes = new Memo<Outcome>();
  private readonly findings = new Memo<Finding[]>();

  constructor(private readonly readers: Readers) {
    this.plans = new Plans(readers.tools);
    this.rules = new Validators(readers.cluster, readers.polled);
  }

  /** What applying an object would do. Never rejects with a Failure: that is an `unchecked` finding. */
  async predict(member: Member, circumstances: Circumstances): Promise<ObjectResult> {
    const result = await this.predictAtHome(member, circumstances).catch(asFailure);
    if (!(result instanceof Failure)) return result;
    // A tool's own rules can be checked although the apply of the object that holds them cannot.
    const advice = findingsOnRules(await this.readers.tools.factsOn(member.manifest, undefined, circumstances));
    const { secrets = [] } = circumstances;
    const manifest = concealed(member.manifest, secretsWithin([member.manifest], secrets));
    const failure = new Failure(result.reason, concealedText(result.message, secrets));
    const isSnapshot = this.readers.cluster.kind === 'snapshot';
    const removal = result.reason === 'unknown-kind' ? removedVersionMessage(manifest, isSnapshot) : undefined;
    const unpredicted = uncheckedResult({ ...member, manifest }, failure, advice);
    return removal
      ? { ...unpredicted, findings: [finding('rejected', { message: removal, pointer: ['apiVersion'] })] }
      : unpredicted;
  }

  /** How an existing object is applied, without what comes of it. */
  async planOf({ manifest, home }: Member, circumstances: Circumstances): Promise<Plan | undefined> {
    const { choice, declaredSet, declared, record, inputs } = circumstances;
    if (!('resource' in home)) return undefined;
    const shape = await this.readers.cluster.shape(home.resource);
    const { object: live } = await this.readers.objects.get(home, inputs, shape);
    return (
      shape &&
      live &&
      this.plans.of({ manifest, live, shape, choice, declaredSet }, declared, record?.recordsOf(manifest))
    );
  }

  /** The live side of an object that nobody is going to apply. */
  async withoutApply(member: Member, inputs: Inputs): Promise<ObjectResult> {
    const { rendered, manifest, home } = member;
    if (home instanceof Failure) return uncheckedResult(member, home);
    if (!('resource' in home)) return uncheckedResult(member, new Failure('unknown-kind', 'Its kind is not served.'));
    try {
      const published = await this.readers.cluster.shape(home.resource);
      const live = await this.readers.objects.get(home, inputs, published);
      const shape = published ?? inferShape(live.object ?? manifest);
      return { state: 'observed', rendered, manifest, address: home, live, shape, findings: [] };
    } catch (error) {
      return uncheckedResult(member, asFailure(error));
    }
  }

  private async predictAtHome(member: Member, circumstances: Circumstances): Promise<Predicted> {
    const { home: address, manifest } = member;
    if (address instanceof Failure) throw address;
    if (!('resource' in address))
      return this.predictOn({ live: absent, schema: address.shape, coming: address.shape }, member, circumstances);

    const { cluster, objects } = this.readers;
    const published = await cluster.shape(address.resource);
    const coming = circumstances.declared.definitionOf(manifest)?.shape;
    const schema = published ?? coming;
    for (let attempt = 1; ; attempt++) {
      const live = address.name ? await objects.get(address, circumstances.inputs, schema) : absent;
      const ground = { live, schema, address, published, coming };
      const result = await this.predictOn(ground, member, circumstances);
      const byModel = (shape: Shape): Promise<Predicted> =>
        this.predictOn({ ...ground, schema: shape }, member, { ...circumstances, eagerness: 'never' });
      // The files' CRD may declare a field that the cluster's does not have yet.
      if (coming && published && result.outcome?.rejections.some(({ cause }) => cause?.type === 'unknown-field'))
        return byModel(coming);
      // Or it may drop the rule by which the dry run has refused.
      if (coming && published && result.outcome?.basis === 'dry-run' && result.outcome.rejections.length > 0) {
        const modelled = await byModel(published);
        if (modelled.outcome?.skipped?.includes(droppedRules)) return modelled;
      }
      if (attempt === mostAttempts || !(await this.hasMovedOn(address, result, circumstances.inputs))) return result;
    }
  }

  private async predictOn(ground: Ground, member: Member, circumstances: Circumstances): Promise<Predicted> {
    const { cluster, owners, tools } = this.readers;
    const { live, address, published, coming } = ground;
    const schema = ground.schema ?? standInShapeOf(live.object);
    const { rendered } = member;
    const { choice, declaredSet, declared, record, namespace, source, rivals, inputs } = circumstances;
    const { object } = live;
    const unknown = rendered.unknown ?? (declaredSet ? undefined : variablesIn(member.manifest, object));
    const manifest = this.withUnknownsFilled(member.manifest, unknown, object);
    const shape = schema ?? this.inferredShapes.get(manifest, [object], () => inferShape(object ?? manifest));
    const usual = object ? undefined : circumstances.usual;
    const [plan, autoscaler] = await Promise.all([
      this.plans.of(
        { manifest, live: object, shape, choice, declaredSet, usual },
        declared,
        record?.recordsOf(manifest),
      ),
      this.autoscalerOf(manifest, object, circumstances),
    ]);

    const secrets = [...liveSecretsOf({ ...rendered, unknown }, object), ...(circumstances.secrets ?? [])];
    const candidate = {
      ...{ manifest, published, coming, declared, inputs },
      target: address?.resource ?? { apiVersion: manifest.apiVersion, namespaced: !!manifest.metadata.namespace },
      hidesValues: secretsWithin(object ? [manifest, object] : [manifest], secrets).length > 0,
      isPartlyUnknown: (unknown?.pointers.length ?? 0) > 0,
      hasPlaceholders: unknown?.pointers.some((each) => partLike(manifest, each, object) === undefined) ?? false,
    };
    const gathering = this.rules.validatorsFor(candidate);
    const question = address && {
      source: source?.join(' ') ?? '',
      address,
      plan,
      live: object,
      shape,
      validators: gathering,
    };
    const [{ answer, standing, obstacle }, absence, references, toolFacts, validators] = await Promise.all([
      this.askServer(question, live, circumstances),
      object ? undefined : this.absenceOf(manifest, circumstances),
      address && owners.factsFor(manifest, object, address.resource),
      tools.factsOn(manifest, object, circumstances),
      gathering,
    ]);
    const model = (): Outcome =>
      withRejections(
        predict(plan, object, shape, validators),
        standing?.filter((each) => !declared.supplies(each)),
      );
    const outcome = answer ?? (schema && this.outcomes.get(manifest, [plan, standing, ...validators], model));

    const recreation = await this.recreationOf(object, outcome, circumstances);
    const shown = withoutSecrets({ manifest, live, plan, outcome }, secrets);
    const history = lately(shown.live.history, Date.now());
    const { isTemplated, volatile } = rendered;
    const facts = {
      ...{ manifest: shown.manifest, live: shown.live.object, plan: shown.plan, shape },
      ...{ absence, references, rivals, isTemplated, volatile, unknown, recreation, ...toolFacts },
    };
    // These are made anew each time, so they are compared by content.
    const small = { autoscaler, invocation: { ...cluster.destination, namespace, source } };
    const args = [...Object.values(facts), JSON.stringify(small), outcome, live.history, history.length];
    const findings = this.findings.get(manifest, args, () => {
      const known = shown.outcome ?? localOutcome({ doubts: [{ message: noSchemaMessage(cluster, manifest) }] });
      return findingsOnObject({ ...facts, ...small, history, outcome: known });
    });
    const failed =
      obstacle instanceof Failure && !live.stale
        ? [unchecked(`The dry run failed, so webhooks and admission plugins were not consulted. ${obstacle.message}`)]
        : [];
    return {
      state: 'predicted',
      ...shown,
      rendered,
      address,
      shape,
      autoscaler,
      findings: [...findings, ...failed],
      dryRunObstacle: obstacle,
    };
  }

  /** What it would take to get past an immutable field by deleting the object. */
  private async recreationOf(
    live: KubeObject | undefined,
    outcome: Outcome | undefined,
    { isTyping }: Circumstances,
  ): Promise<Fallout | undefined> {
    if (!live || !outcome?.rejections.some(({ cause }) => cause?.type === 'immutable')) return undefined;
    const deletions = [{ live, cascade: 'background' } as const];
    const { removalReader } = this.readers;
    return isTyping && !removalReader.hasSimulated(deletions)
      ? undefined
      : (await removalReader.falloutOf(deletions)).get(live);
  }

  private withUnknownsFilled(manifest: KubeObject, unknown: UnknownFields | undefined, live?: KubeObject): KubeObject {
    if (unknown?.pointers.some((pointer) => pointer.length === 0))
      throw new Failure('render', `Whether the chart renders this object depends on ${unknown.cause}.`);
    if (unknown?.isMadeUp && !live) throw new Failure('render', `This object is new, and depends on ${unknown.cause}.`);
    if (!unknown || !live) return manifest;
    return this.completed.get(manifest, [live, unknown], () => withLiveValues(manifest, unknown.pointers, live));
  }

  /** What the dry run says, or while it has not answered, what it refused before. */
  private async askServer(
    question: Question | undefined,
    live: LiveState,
    { eagerness, declared }: Circumstances,
  ): Promise<{ answer?: Outcome; standing?: Rejection[]; obstacle?: Predicted['dryRunObstacle'] }> {
    if (!question || eagerness === 'never') return {};
    const { dryRuns } = this.readers;
    const verdict = await dryRuns.verdictOn(question, live.stale ? 'recall' : eagerness);
    if (!verdict) return { standing: dryRuns.earlierRejections(question) };
    if (verdict instanceof Failure) return { obstacle: verdict };
    if (!('basis' in verdict)) return { obstacle: lacksRights(verdict) ? 'no-rights' : undefined };
    // A refusal for want of something that the same files create says nothing about the apply.
    return verdict.rejections.some((each) => declared.supplies(each)) ? {} : { answer: verdict };
  }

  /** A dry run against a newer object than ours would make somebody else's write look like this apply's doing. */
  private async hasMovedOn(address: Address, { outcome, live }: Predicted, inputs: Inputs): Promise<boolean> {
    const theirs = outcome?.basis === 'dry-run' ? outcome.result?.metadata.resourceVersion : undefined;
    const ours = live.object?.metadata.resourceVersion;
    if (!theirs || Number(theirs) <= Number(ours ?? 0)) return false;
    const { objects } = this.readers;
    await objects.readAgain(address);
    return !isSameApartFromStatus(live.object, (await objects.get(address, inputs)).object);
  }

  private async autoscalerOf(
    manifest: KubeObject,
    live: KubeObject | undefined,
    { declared, namespace: given, inputs }: Circumstances,
  ): Promise<Autoscaler | undefined> {
    const { cluster, polled } = this.readers;
    const { namespace } = manifest.metadata;
    const replicas = dig(manifest, 'spec', 'replicas') ?? dig(live, 'spec', 'replicas');
    if (!namespace || replicas === undefined) return undefined;
    const inFiles = autoscalerOf(manifest, declared.autoscalersIn(namespace, given || cluster.defaultNamespace));
    return inFiles ?? autoscalerOf(manifest, await polled.autoscalersIn(namespace, inputs));
  }

  /** What more there is to an object's not existing. */
  private async absenceOf(manifest: KubeObject, { declared, inputs }: Circumstances): Promise<ObjectFacts['absence']> {
    const { cluster, polled } = this.readers;
    const { namespace } = manifest.metadata;
    if (cluster.kind === 'snapshot') return 'not-in-snapshot';
    if (!namespace || declared.holds('Namespace', namespace)) return undefined;
    const isMissing =
      (await polled.isNamespaceMissing(namespace, inputs)) && !(await declared.createsNamespace(namespace));
    return isMissing ? 'namespace-missing' : undefined;
  }
}

/** What only the server can refuse stays refused while it is being asked again about a changed live object. */
function withRejections(outcome: Outcome, rejections: Rejection[] = []): Outcome {
  if (rejections.length === 0 || outcome.rejections.length > 0) return outcome;
  return { ...outcome, rejections, result: undefined };
}

function noSchemaMessage(cluster: Cluster, { kind, apiVersion }: KubeObject): string {
  return cluster.kind === 'snapshot'
    ? `The snapshot has no schema for ${kind} in ${apiVersion}. Add its CustomResourceDefinition to the snapshot.`
    : `The cluster publishes no schema for ${kind} in ${apiVersion}, so only a dry run can check it.`;
}
