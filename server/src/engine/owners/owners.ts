import type { Address, Cluster } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import type { ReferenceFacts } from '../../core/findings/object/facts';
import type { KubeObject, ObjectId, OwnerReference } from '../../core/object';
import { type Fallout, falloutsOf, isClaim, noFallout, type Target } from '../../core/owners/fallout';
import type { Family } from '../../core/owners/family';
import { affectedBy } from '../../core/owners/fates';
import { isNamespace } from '../../core/owners/namespaces';
import { objectIdOf, type OwnerNode } from '../../core/owners/node';
import { policies, type Policy } from '../../core/owners/policy';
import { type PolicyPreview, previewDeletion } from '../../core/owners/preview';
import type { Standing } from '../../core/owners/standing';
import type { Coverage } from '../../core/owners/unsearched';
import type { Resource } from '../../core/resource';
import { canPodName } from '../../core/sets/mentions';
import { notFound } from '../../cluster/lookup';
import { boundedBy } from './bounded';
import { Lookups } from './lookups';
import { readNode } from './read-node';
import { References } from './references';
import { scopeAround } from './scope';
import { Survey, type Work } from './survey';
import { OwnerView } from './view';

export interface Tree extends Coverage {
  target: OwnerNode;
  family: Family;
}

export interface DeletionPreview extends Coverage {
  target: ObjectId;
  policies: PolicyPreview[];
}

export interface PreviewOptions extends Work {
  /** All three, side by side, unless one is named. */
  cascade?: Policy;
}

/** Everything about ownerReferences: what owns an object, what hangs on it, and what its deletion does. */
export class Owners {
  private readonly lookups: Lookups;
  private readonly references: References;

  /** `closing` aborts when the connection is closed. */
  constructor(
    private readonly cluster: Cluster,
    private readonly closing?: AbortSignal,
  ) {
    this.lookups = new Lookups(cluster);
    this.references = new References(this.lookups, cluster.kind === 'snapshot');
  }

  /** From the nearest owner up to the root. */
  chainOf(object: KubeObject): Promise<ObjectId[]> {
    return this.references.chainOf(object, 'owners');
  }

  /** `manifest` has its namespace filled in. Without ownerReferences on either object, this sends nothing. */
  factsFor(
    manifest: KubeObject,
    live: KubeObject | undefined,
    resource: Resource,
  ): Promise<ReferenceFacts | undefined> {
    return this.references.factsFor(manifest, live, resource);
  }

  /** Where a reference held by an object in `namespace` leads. */
  standingOf(reference: OwnerReference, namespace: string | undefined): Promise<Standing> {
    return this.lookups.diagnose(reference, namespace);
  }

  /** Objects of a kind that could own an object in `namespace`. */
  candidates(type: Pick<ObjectId, 'apiVersion' | 'kind'>, namespace: string | undefined): Promise<OwnerNode[]> {
    return this.lookups.candidates(type, namespace);
  }

  /** Those that can be listed or, in a snapshot, that anything is in. */
  async namespaces(signal?: AbortSignal): Promise<string[]> {
    const { resources } = await this.cluster.catalog();
    const names = new Set<string | undefined>();
    for (const resource of resources.filter(
      ({ kind, apiVersion, namespaced }) =>
        (kind === 'Namespace' && apiVersion === 'v1') || (namespaced && this.cluster.kind === 'snapshot'),
    )) {
      try {
        for await (const page of this.cluster.list({ resource, metadataOnly: true }, signal))
          for (const { metadata } of page) names.add(resource.namespaced ? metadata.namespace : metadata.name);
      } catch (error) {
        asFailure(error);
      }
    }
    return [...names].filter((name) => typeof name === 'string').sort();
  }

  async tree(id: ObjectId, work: Work = {}): Promise<Tree> {
    const { survey, target } = await this.surveyAround(id, work);
    const family = await survey.family([target]);
    return { target, family, ...this.coverageOf(survey) };
  }

  /** A tree for an editor. It sends nothing until it is told what to show. */
  view(onChange: () => void): OwnerView {
    return new OwnerView(this.cluster, onChange, this.closing);
  }

  async previewDeletion(id: ObjectId, options: PreviewOptions = {}): Promise<DeletionPreview> {
    const { survey, target } = await this.surveyAround(id, options);
    await survey.searchClusterScope();
    const affected = [...affectedBy(survey.graph, target)];
    await survey.resolveOwners(affected);
    await survey.statuses.read(new Set([target, ...affected.filter(isNamespace)]));
    await survey.statuses.readServiceOf(target);
    await survey.statuses.readUsers(affected);

    const { cascade } = options;
    return {
      target: objectIdOf(target),
      policies: (cascade ? [cascade] : policies).map((policy) =>
        previewDeletion(survey.graph, target, policy, this.cluster.destination),
      ),
      ...this.coverageOf(survey),
    };
  }

  /** What goes with each of some objects that are deleted together, in their order. A Failure is told in the answer. */
  async falloutOf(targets: readonly { id: ObjectId; cascade: Policy }[]): Promise<Fallout[]> {
    const unsurveyed = (failure: Failure | undefined): Fallout => ({
      ...noFallout({ unsearched: [], fromSnapshot: this.cluster.kind === 'snapshot' }),
      ...(failure && { failure: failure.message }),
    });
    const located = await boundedBy(undefined)([...targets], async ({ id, cascade }) => {
      const node = await this.addressOf(id)
        .then((address) => readNode(this.cluster, address))
        .catch(asFailure);
      return node instanceof Failure ? { failure: node, cascade } : { node, cascade };
    });
    const present = located.flatMap(({ node, cascade }) => (node ? [{ node, cascade }] : []));
    const fallouts = await this.surveyFallout(present).catch(asFailure);
    return located.map(({ node, failure }) => {
      if (!node) return unsurveyed(failure);
      return fallouts instanceof Failure ? unsurveyed(fallouts) : (fallouts.get(node.uid) ?? unsurveyed(undefined));
    });
  }

  /** By uid. */
  private async surveyFallout(found: Target[]): Promise<Map<string, Fallout>> {
    if (found.length === 0) return new Map();
    const survey = new Survey(this.cluster, scopeAround(found.map(({ node }) => node)));
    const targets = found.map(({ node, cascade }) => ({ node: survey.graph.add(node), cascade }));
    await survey.search();
    const affected = [...new Set(targets.flatMap(({ node }) => [...affectedBy(survey.graph, node)]))];
    // A claim's volume tells whether the data goes too.
    if (affected.some(isClaim)) await survey.searchClusterScope();
    await survey.resolveOwners(affected);
    await survey.statuses.readUsers(affected);
    const usedIn = new Set(targets.flatMap(({ node }) => (canPodName(node) && node.namespace ? [node.namespace] : [])));
    const pods = await survey.readPods([...usedIn]);
    return falloutsOf(survey.graph, targets, pods, this.coverageOf(survey));
  }

  private addressOf(id: ObjectId): Promise<Address> {
    return this.lookups.addressOf({ ...id, namespace: id.namespace ?? this.cluster.defaultNamespace });
  }

  private async surveyAround(id: ObjectId, { signal, onProgress }: Work) {
    const address = await this.addressOf(id);
    const target = await readNode(this.cluster, address, signal);
    if (!target) throw notFound(this.cluster, address);
    const survey = new Survey(this.cluster, scopeAround([target]), signal);
    survey.graph.add(target);
    await survey.search(onProgress);
    return { survey, target };
  }

  private coverageOf({ unsearched }: Survey): Coverage {
    return { unsearched, fromSnapshot: this.cluster.kind === 'snapshot' };
  }
}
