import type { Address, Cluster } from '../cluster/cluster';
import type { Comparison } from '../core/blame/field-report';
import { eventsBetween, type FieldEvent } from '../core/blame/history';
import { inferShape } from '../core/blame/inferred-shape';
import { asFailure, type Failure } from '../core/failure';
import { ignoreRuleUnmatchedRemarks } from '../core/findings/object/ignore-rule-unmatched';
import { finding } from '../core/findings/registry';
import { idOf, type KubeObject, type ObjectId } from '../core/object';
import { isHolder } from '../core/tools/argocd/holders';
import type { Argo } from './argocd/argo';
import type { Assessment, AssessOptions } from './assessment';
import { Assessor } from './assessor';
import { LiveObjects } from './live-objects';
import { addressOfReference, getExisting } from './lookup';
import { Owners } from './owners/owners';

/** `routine` on a timer; `thorough` when the user saves; `afresh` when they do so to get past a failure. */
export type Depth = 'routine' | 'thorough' | 'afresh';

export type ObjectNews =
  | { type: 'changed'; events: FieldEvent[] }
  | { type: 'created' | 'deleted' | 'resumed' }
  | { type: 'interrupted'; failure: Failure };

/** Everything that we can tell about one cluster or snapshot, with the caches that make it quick. */
export class Engine {
  readonly owners: Owners;
  private readonly objects: LiveObjects;
  private readonly assessor: Assessor;
  private readonly closing = new AbortController();
  private isWatchingSchemas = false;
  private loadedArgo?: Promise<Argo>;

  /** `onChange` is called when an assessment made earlier may have become outdated. */
  constructor(
    private readonly cluster: Cluster,
    private readonly onChange: () => void = () => undefined,
  ) {
    this.objects = new LiveObjects(cluster, onChange);
    this.owners = new Owners(cluster, this.closing.signal);
    this.assessor = new Assessor(cluster, this.objects, this.owners, () => this.argo(), onChange);
  }

  get source(): Pick<Cluster, 'kind' | 'name' | 'defaultNamespace' | 'destination'> {
    return this.cluster;
  }

  argo(): Promise<Argo> {
    return (this.loadedArgo ??= import('./argocd/argo').then(
      ({ Argo }) => new Argo(this.cluster, this.closing.signal),
    ));
  }

  /** What applying an object would do. Never rejects with a Failure: that is an `unchecked` finding. */
  async assess(object: KubeObject, options: AssessOptions): Promise<Assessment> {
    const assessment = await this.assessor.assess(object, options);
    if (assessment.plan || !isHolder(object)) return assessment;
    // Rules can be checked although their holder's apply cannot.
    const ignoreRules = await (await this.argo()).checker.rulesWithEvidence(object, undefined, options);
    const advice = ignoreRuleUnmatchedRemarks({ ignoreRules }).map((each) => finding('ignore-rule-unmatched', each));
    return { ...assessment, findings: [...assessment.findings, ...advice] };
  }

  preload(objects: readonly KubeObject[], options: AssessOptions): Promise<void> {
    return this.assessor.preload(objects, options);
  }

  /** Keeps these objects fresh for `holder`, in place of those that it followed before. */
  follow(holder: string, addresses: readonly Address[]): void {
    if (this.closing.signal.aborted) return;
    this.objects.follow(holder, addresses);
    if (this.isWatchingSchemas) return;
    this.isWatchingSchemas = true;
    this.cluster.watchSchemas(() => {
      this.assessor.forgetDryRuns();
      this.onChange();
    }, this.closing.signal);
  }

  /** Looks again at whatever no watch tells us about. */
  async revalidate(depth: Depth): Promise<void> {
    this.assessor.revalidate();
    if (depth === 'afresh') this.cluster.forget();
    if (depth !== 'routine') {
      this.assessor.forgetToolRecords();
      (await this.loadedArgo)?.forget();
    }
    await this.objects.poll();
  }

  find(reference: string, namespace: string | undefined): Promise<Address> {
    return addressOfReference(this.cluster, reference, namespace);
  }

  async addressOf({ apiVersion, kind, namespace, name }: ObjectId): Promise<Address> {
    const resource = await this.cluster.resource(apiVersion, kind);
    return { resource, name, namespace: resource.namespaced ? namespace || this.cluster.defaultNamespace : undefined };
  }

  /** A live object by itself, with no file to compare it with. */
  async inspect(address: Address): Promise<Comparison> {
    const [live, shape] = await Promise.all([getExisting(this.cluster, address), this.cluster.shape(address.resource)]);
    return { manifest: live, live, shape: shape ?? inferShape(live) };
  }

  /** The live side of an object that is only being looked at: an assessment without a prediction. */
  async observe(manifest: KubeObject): Promise<Assessment> {
    try {
      const address = await this.addressOf(idOf(manifest));
      const published = await this.cluster.shape(address.resource);
      const live = await this.objects.get(address, published);
      const shape = published ?? inferShape(live.object ?? manifest);
      return { manifest, address, live, shape, findings: [], failure: live.stale?.failure };
    } catch (error) {
      return { manifest, findings: [], failure: asFailure(error) };
    }
  }

  /** Tells of every change to an existing object, until `signal` aborts. */
  async stream(address: Address, listener: (news: ObjectNews) => void, signal: AbortSignal): Promise<void> {
    const { live, shape } = await this.inspect(address);
    let last: KubeObject | undefined = live;
    let isInterrupted = false;
    this.cluster.watch(
      address,
      (event) => {
        if (event.type === 'interrupted' && !isInterrupted) listener(event);
        if (event.type !== 'interrupted' && isInterrupted) listener({ type: 'resumed' });
        isInterrupted = event.type === 'interrupted';
        if (event.type === 'interrupted') return;

        const next = event.type === 'synced' ? event.objects[0] : event.type === 'changed' ? event.object : undefined;
        if (last && next && last.metadata.uid === next.metadata.uid) {
          listener({ type: 'changed', events: eventsBetween(last, next, shape, Date.now()) });
        } else {
          if (last) listener({ type: 'deleted' });
          if (next) listener({ type: 'created' });
        }
        last = next;
      },
      signal,
    );
  }

  close(): void {
    this.closing.abort();
    this.objects.close();
    this.cluster.close();
  }
}
