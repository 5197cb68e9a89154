import type { Cluster } from '../cluster/cluster';
import type { Polled } from '../cluster/polled';
import { asFailure, Failure } from '../core/failure';
import { type Shape, traitsOf } from '../core/fields/shape';
import { Memo } from '../core/memo';
import type { KubeObject } from '../core/object';
import type { Inputs } from '../core/revisions';
import { isSecretKind } from '../core/secrets';
import type { Declared } from '../core/sets/declared';
import { builtinValidator } from '../core/validate/builtin';
import { customValidator } from '../core/validate/custom';
import { underBothDefinitions } from '../core/validate/custom/redefined';
import { needsOf } from '../core/validate/custom/schema';
import { type Enforced, policyValidator, unreadPolicies } from '../core/validate/policies';
import { type Bound, boundTo, isInForce, isParameter, parameterSourceOf } from '../core/validate/policies/bindings';
import type { Target } from '../core/validate/policies/matching';
import { mayBeMutated } from '../core/validate/policies/mutation';
import type { NamespaceVersions } from '../core/validate/policies/namespaces';
import type { Validator, Write } from '../core/validate/validator';

/** An object that is about to be validated. */
export interface Candidate {
  manifest: KubeObject;
  target: Target;
  /** Its kind's shape in the cluster, and by a CRD among the files. */
  published?: Shape;
  coming?: Shape;
  /** Some of its values come from a Secret. */
  hidesValues: boolean;
  /** Some of its values are stand-ins for what could not be rendered. */
  isPartlyUnknown: boolean;
  /** The live object has no value for some of those either. */
  hasPlaceholders: boolean;
  declared: Declared;
  inputs: Inputs;
}

const onUnknownValues: Validator = () => ({ violations: [], skipped: ['rules on values that are not known'] });

/** Gathers the rules that the server will hold an object to: the built-in ones, a CRD's, and admission policies. */
export class Validators {
  private readonly builtin = new Memo<Validator>();
  private readonly custom = new Memo<Validator>();
  private readonly policies = new Memo<Validator>();

  constructor(
    private readonly cluster: Cluster,
    private readonly polled: Polled,
  ) {}

  /** Each is the same function as last time, unless something that it rests on has changed. */
  async validatorsFor(candidate: Candidate): Promise<Validator[]> {
    const [minor, ...both] = await Promise.all([
      this.polled.minorVersion(candidate.inputs),
      this.ofDefinition(candidate),
      this.ofPolicies(candidate),
    ]);
    const published = both
      .filter((validator) => validator !== undefined)
      .map((validator) => (candidate.isPartlyUnknown && validator !== unreadPolicies ? onUnknownValues : validator));
    const builtin = this.builtin.get(this, [minor], () => builtinValidator(minor));
    return [candidate.hasPlaceholders ? onUnknownValues : builtin, ...published];
  }

  private async ofDefinition(candidate: Candidate): Promise<Validator | undefined> {
    const { manifest, target, published, coming, hidesValues, inputs } = candidate;
    const schemas = [published, coming].map((shape) => shape && traitsOf(shape).schema);
    const needs = schemas.filter((schema) => schema !== undefined).map(needsOf);
    if (needs.length === 0) return undefined;
    const hasRules = needs.some(({ cel }) => cel);
    const [minor, cel, patterns, mutators] = await Promise.all([
      this.polled.minorVersion(inputs),
      hasRules ? import('../core/validate/cel') : undefined,
      needs.some(({ patterns }) => patterns) ? import('../core/validate/patterns') : undefined,
      hasRules ? this.polled.mutators(inputs) : undefined,
    ]);
    const namespace = mutators?.length ? await this.namespaceOf(candidate) : {};
    const args = [published, coming, hidesValues, minor, mutators, namespace.live, namespace.declared];
    return this.custom.get(manifest, args, () => {
      const isMutated = (write: Write): boolean => mayBeMutated(mutators ?? [], { ...write, target, namespace });
      const validate = customValidator({ cel, patterns, minor, hidesValues, mayBeMutated: isMutated });
      return published && coming ? underBothDefinitions(validate, published, coming) : validate;
    });
  }

  private async ofPolicies(candidate: Candidate): Promise<Validator | undefined> {
    const { manifest, target, hidesValues, inputs } = candidate;
    const all = await this.polled.admissionPolicies(inputs);
    if (!all) return unreadPolicies;
    const bound = boundTo(target, all.policies, all.bindings);
    if (bound.length === 0) return undefined;
    const [cel, mutators, namespace, enforced] = await Promise.all([
      import('../core/validate/cel'),
      this.polled.mutators(inputs),
      this.namespaceOf(candidate),
      Promise.all(bound.map(async (each) => ({ ...each, params: await this.paramsOf(each, candidate) }))),
    ]);
    const params = enforced.flatMap((each) => [each.binding, ...(each.params ?? [undefined])]);
    const args = [all, target.plural, hidesValues, mutators, namespace.live, namespace.declared, ...params];
    return this.policies.get(manifest, args, () =>
      policyValidator({ cel, enforced, target, namespace, mutators, hidesValues }),
    );
  }

  private async namespaceOf({ manifest, declared, inputs }: Candidate): Promise<NamespaceVersions> {
    const { namespace: name } = manifest.metadata;
    if (!name) return {};
    const [live] = (await this.polled.objects({ apiVersion: 'v1', kind: 'Namespace', name }, inputs)) ?? [];
    return { live, declared: declared.ofKind('Namespace').findLast(({ metadata }) => metadata.name === name) };
  }

  private async paramsOf(bound: Bound, { manifest, declared, inputs }: Candidate): Promise<Enforced['params']> {
    const isAboutToChange = (live: KubeObject): boolean =>
      declared.ofKind(live.kind).some((each) => each.metadata.name === live.metadata.name && !isInForce(each, live));
    if (isAboutToChange(bound.policy) || isAboutToChange(bound.binding)) return undefined;
    const source = parameterSourceOf(bound);
    if (!source) return [null];
    // No Secret is opened for the sake of a policy.
    if (isSecretKind(source.kind)) return undefined;

    const { apiVersion, kind, name } = source;
    const resource = await this.cluster.resource(apiVersion, kind).catch(asFailure);
    if (resource instanceof Failure) return undefined;
    const namespace = source.namespace || (resource.namespaced ? manifest.metadata.namespace : undefined);
    if (resource.namespaced !== Boolean(namespace)) return undefined;
    const found = await this.polled.objects({ apiVersion, kind, namespace, name }, inputs);
    const params = found?.filter((each) => isParameter(each, source));
    // What a snapshot lacks may just not have been dumped.
    if (!params || (params.length === 0 && this.cluster.kind === 'snapshot')) return undefined;

    const isNew = (each: KubeObject): boolean =>
      (each.metadata.namespace ?? namespace) === namespace &&
      isParameter(each, source) &&
      !params.some(({ metadata }) => metadata.name === each.metadata.name);
    return params.some(isAboutToChange) || declared.ofKind(kind).some(isNew) ? undefined : params;
  }
}
