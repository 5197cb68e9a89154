import type { Cluster } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import { groupBy } from '../../core/maps';
import type { KubeObject, ObjectId } from '../../core/object';
import { markedObjectOf, type OwnerNode } from '../../core/owners/node';
import { absentHoldings } from '../../core/owners/stand-ins';
import { headKey, type HeadKindName } from '../../core/tools/heads';
import { headKindNamed } from '../../core/tools/registry';
import type { HeadReads } from '../../tools/head-reader';
import { headReaders } from '../../tools/heads';
import { ReleaseRecords } from '../../tools/helm/records';
import { boundedBy } from './bounded';
import type { Survey } from './survey';
import { readWhole } from './whole-objects';

export type HeadNode = OwnerNode & { headKind: HeadKindName };

/** Gives the heads in a survey their holdings, and keeps those current. */
export class HeadHoldings {
  private readonly reads: HeadReads;
  private readonly stamps = new WeakMap<OwnerNode, string>();
  private readonly revisionLists = new Map<string, Promise<KubeObject[]>>();
  private readonly fresh = new Set<OwnerNode>();
  private readonly objects = new WeakMap<OwnerNode, KubeObject>();

  /** Without `opensRecords`, no Secret is opened. */
  constructor(
    private readonly cluster: Cluster,
    private readonly survey: Survey,
    opensRecords: boolean,
    private readonly signal?: AbortSignal,
  ) {
    const records = new ReleaseRecords(cluster);
    this.reads = {
      cluster: { kind: cluster.kind, catalog: () => survey.catalog() },
      get: (id) => this.get(id),
      release: (name) =>
        opensRecords
          ? records.read(name, this.revisionLists).catch((error: unknown) => {
              survey.noteGap({ apiVersion: 'v1', kind: 'Secret' }, asFailure(error));
              throw error;
            })
          : Promise.reject(new Failure('forbidden', 'Records are not opened for this.')),
    };
  }

  /** Between two calls, no head is read twice, however often it changes. */
  beginReading(): void {
    this.fresh.clear();
    this.revisionLists.clear();
  }

  /** A head that has been read in full already. */
  keep(head: OwnerNode, { metadata: { managedFields, ...metadata }, ...rest }: KubeObject): void {
    const object = { ...rest, metadata } as KubeObject;
    this.objects.set(head, object);
    this.survey.statuses.note(head, object);
  }

  /**
   * Those that `matter` are read with all that it takes, and again whenever they change. The others count only as
   * rivals, for which one look at the head is enough. Says whether any was read.
   */
  async read(heads: readonly HeadNode[], matter: (head: OwnerNode) => boolean): Promise<boolean> {
    const records = heads.some(({ isStandIn }) => isStandIn) ? this.recordVersions() : undefined;
    const stampOf = (head: OwnerNode): string => [head.resourceVersion, records?.get(head.uid)].join();
    const isOutdated = (head: OwnerNode): boolean => !this.fresh.has(head) && this.stamps.get(head) !== stampOf(head);
    const due = heads.filter((head) => (matter(head) ? isOutdated(head) : !this.stamps.has(head)));
    for (const head of due.filter(matter)) this.fresh.add(head);
    for (const head of due) this.stamps.set(head, matter(head) ? stampOf(head) : 'glanced at');

    const hasSpec = ({ headKind }: HeadNode): boolean => headKindNamed(headKind).form === 'declaration';
    const outdated = due.filter(
      (head) => hasSpec(head) && this.objects.get(head)?.metadata.resourceVersion !== head.resourceVersion,
    );
    const failures = await readWhole(this.cluster, outdated, (head, object) => this.keep(head, object), this.signal);
    await boundedBy(this.signal)(due, async (head) => {
      const object = hasSpec(head) ? this.objects.get(head) : markedObjectOf(head);
      const failure = failures.get(head);
      if (failure && matter(head)) this.survey.noteGap(head, failure);
      head.holdings = object
        ? await headReaders[head.headKind].holdingsOf(object, matter(head) ? this.reads : undefined)
        : absentHoldings({ ...head, kind: head.headKind }, { text: 'not readable', isCertain: false });
    });
    return due.length > 0;
  }

  /** By the key of their set. */
  private recordVersions(): Map<string, string> {
    const records = this.survey.graph
      .nodes()
      .flatMap((node) => node.namedSets?.flatMap((named) => (named.isRecord ? { named, node } : [])) ?? []);
    const bySet = [...groupBy(records, ({ named }) => headKey(named))];
    const versionOf = ({ node }: { node: OwnerNode }): string => node.resourceVersion;
    return new Map(bySet.map(([key, own]) => [key, own.map(versionOf).sort().join()]));
  }

  private async get(id: ObjectId): Promise<KubeObject | undefined> {
    const resource = await this.cluster.resource(id.apiVersion, id.kind);
    let found: KubeObject | undefined;
    const [failure] = (await readWhole(this.cluster, [{ ...id, resource }], (_, object) => (found = object))).values();
    if (failure) throw failure;
    return found;
  }
}
