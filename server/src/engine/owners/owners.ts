import { LRUCache } from 'lru-cache';
import type { Address, Cluster } from '../../cluster/cluster';
import { addressOfReference, notFound } from '../../cluster/lookup';
import { asFailure, Failure } from '../../core/failure';
import type { ReferenceFacts } from '../../core/findings/object/facts';
import { entryOf } from '../../core/maps';
import { idOf, type KubeObject, type ObjectId, type OwnerReference } from '../../core/object';
import { type Fallout, falloutsOf, isClaim, noFallout, type Target } from '../../core/owners/fallout';
import type { Family } from '../../core/owners/family';
import { affectedBy } from '../../core/owners/fates';
import { nodeOf, objectIdOf, type OwnerNode } from '../../core/owners/node';
import { policies, type Policy } from '../../core/owners/policy';
import { type PolicyPreview, previewDeletion } from '../../core/owners/preview';
import { recordedKindCalled, recordedSetAt } from '../../core/owners/stand-ins';
import type { Standing } from '../../core/owners/standing';
import { type Coverage, describeCoverage } from '../../core/owners/unsearched';
import type { Resource } from '../../core/resource';
import { identityOf } from '../../core/sets/identity';
import { canPodName } from '../../core/sets/mentions';
import { boundedBy } from './bounded';
import { type Ancestor, lineageAbove } from './lineage';
import { Lookups } from './lookups';
import { placeOf } from './places';
import { readNode } from './read-node';
import { familyIn, familyOf, readForDeletion } from './readings';
import { References } from './references';
import { scopeAround, scopeOf } from './scope';
import { Survey, type Work } from './survey';
import { OwnerView } from './view';
import { type Progress, watchDeletion, type Witness, witnessOf } from './witness';

/** The relatives of one object, or everything in a namespace. */
export interface Tree extends Coverage {
  target?: OwnerNode;
  namespace?: string;
  /** That Namespace, if it is Terminating. */
  terminating?: OwnerNode;
  family: Family;
}

export interface DeletionPreview extends Coverage {
  target: ObjectId;
  policies: PolicyPreview[];
  /** The object that shows whether the deletion has happened. */
  witness?: Witness;
}

export interface PreviewOptions extends Work {
  /** All three, side by side, unless one is named. */
  cascade?: Policy;
}

/** What owns an object and which sets hold it, what hangs on it, and what its deletion does. */
export class Owners {
  private readonly lookups: Lookups;
  private readonly references: References;
  private readonly lineages = new LRUCache<string, Promise<Ancestor[]>>({ max: 500, ttl: 5000, noUpdateTTL: true });

  /** `closing` aborts when the connection is closed. */
  constructor(
    private readonly cluster: Cluster,
    private readonly closing?: AbortSignal,
  ) {
    this.lookups = new Lookups(cluster);
    this.references = new References(this.lookups, cluster.kind === 'snapshot');
  }

  /** From the nearest owner up through the sets to the root. */
  async chainOf(object: KubeObject): Promise<Ancestor[]> {
    const owners = await this.references.chainOf(object, 'owners');
    const top = owners.at(-1);
    if (top) return [...owners, ...(await this.setsAbove(top))];
    const resource = await this.cluster.resource(object.apiVersion, object.kind);
    return this.lineageOf(idOf(object), () => Promise.resolve(nodeOf(object, resource)));
  }

  /** The sets above an object, nearest first, and what owns them. None where it cannot be read. */
  setsAbove(id: ObjectId): Promise<Ancestor[]> {
    return this.lineageOf(id, async () => this.lookups.get(await this.addressOf(id)));
  }

  /** What `KIND/NAME` stands for. Beside the cluster's kinds, that can be a set that is no object: `release/web`. */
  async idOf(reference: string, namespace: string | undefined): Promise<ObjectId> {
    const address = await addressOfReference(this.cluster, reference, namespace).catch(asFailure);
    const [word = '', name = ''] = reference.split('/');
    const type = recordedKindCalled(word.toLowerCase());
    const recorded = type && { ...type, namespace: namespace || this.cluster.defaultNamespace, name };
    if (address instanceof Failure) {
      if (!recorded || address.reason !== 'unknown-kind') throw address;
      return recorded;
    }
    // Crossplane, for one, has a kind called Release too.
    const namesake = recorded && (await readNode(this.cluster, address).catch(asFailure));
    if (recorded && (!namesake || namesake instanceof Failure)) return recorded;
    return objectIdOf({ ...address.resource, ...address });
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
    const family = await familyOf(survey, [target]);
    if (target.isStandIn && family.below(target).length === 0) throw this.noSuchSet(target, survey);
    return { target, family, ...this.coverageOf(survey) };
  }

  async treeOfNamespace(given: string | undefined, { signal, onProgress }: Work = {}): Promise<Tree> {
    const namespace = given || this.cluster.defaultNamespace;
    const survey = new Survey(this.cluster, scopeOf([{ namespace }]), signal);
    await survey.search(onProgress);
    const { terminating, isMissing } = await placeOf(this.cluster, survey, namespace);
    if (isMissing) throw new Failure('not-found', `There is no namespace ${namespace} in ${this.cluster.name}.`);
    return { namespace, terminating, family: await familyIn(survey, namespace), ...this.coverageOf(survey) };
  }

  /** A tree for an editor. It sends nothing until it is told what to show. */
  view(onChange: () => void): OwnerView {
    return new OwnerView(this.cluster, onChange, this.closing);
  }

  async previewDeletion(id: ObjectId, options: PreviewOptions = {}): Promise<DeletionPreview> {
    const { survey, target } = await this.surveyAround(id, options);
    await readForDeletion(survey, target);
    const witness = witnessOf(survey.graph, target);
    const isInstalled = !target.holdings?.absence && survey.graph.below(target).length > 0;
    if (!witness && !isInstalled) throw this.noSuchSet(target, survey);

    const { cascade } = options;
    return {
      target: objectIdOf(target),
      policies: (cascade ? [cascade] : policies).map((policy) =>
        previewDeletion(survey.graph, target, policy, this.cluster.destination),
      ),
      witness,
      ...this.coverageOf(survey),
    };
  }

  /** Tells when the deletion of a previewed object begins and ends, until `signal` aborts. */
  watchDeletion(witness: Witness, listener: (progress: Progress) => void, signal: AbortSignal): void {
    if (this.cluster.kind === 'live') watchDeletion(this.cluster, witness, listener, signal);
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

  private lineageOf(id: ObjectId, read: () => Promise<OwnerNode | undefined>): Promise<Ancestor[]> {
    return entryOf(this.lineages, identityOf(id), async () => {
      const lineage = await read()
        .then((node) => (node ? lineageAbove(this.cluster, node) : []))
        .catch(asFailure);
      return lineage instanceof Failure ? [] : lineage;
    });
  }

  private noSuchSet({ kind, namespace = '', name }: OwnerNode, { unsearched }: Survey): Failure {
    const place = `namespace ${namespace} of ${this.cluster.name}`;
    const gaps = describeCoverage({ unsearched, fromSnapshot: false });
    return new Failure('not-found', [`No ${kind} ${name} was found in ${place}.`, ...gaps].join(' '));
  }

  private addressOf(id: ObjectId): Promise<Address> {
    return this.lookups.addressOf({ ...id, namespace: id.namespace ?? this.cluster.defaultNamespace });
  }

  private async surveyAround(id: ObjectId, { signal, onProgress }: Work) {
    const set = recordedSetAt(id);
    const found = set ?? (await this.existing(id, signal));
    const survey = new Survey(this.cluster, scopeAround([{ ...id, namespace: found.namespace }]), signal);
    const target = 'uid' in found ? survey.graph.add(found) : survey.heads.pin(found);
    await survey.search(onProgress);
    return { survey, target };
  }

  private async existing(id: ObjectId, signal: AbortSignal | undefined): Promise<OwnerNode> {
    const address = await this.addressOf(id);
    const node = await readNode(this.cluster, address, signal);
    if (!node) throw notFound(this.cluster, address);
    return node;
  }

  private coverageOf({ unsearched }: Survey): Coverage {
    return { unsearched, fromSnapshot: this.cluster.kind === 'snapshot' };
  }
}
