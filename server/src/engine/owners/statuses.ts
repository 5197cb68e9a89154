import type { Cluster } from '../../cluster/cluster';
import { asFailure } from '../../core/failure';
import { groupBy } from '../../core/maps';
import { groupKindOf } from '../../core/object';
import type { OwnerGraph } from '../../core/owners/graph';
import type { OwnerNode } from '../../core/owners/node';
import { serviceOf } from '../../core/owners/recreation';
import { hasStatus, isBuiltIn, statusOf } from '../../core/owners/status';
import { boundedBy } from './bounded';

const mostSingleReads = 20;
const mostCustomStatuses = 200;

/** Adds to a graph what lists of metadata lack. */
export class Statuses {
  /** The version of each object whose status was last read. */
  private readonly versions = new WeakMap<OwnerNode, string>();

  constructor(
    private readonly cluster: Cluster,
    private readonly graph: OwnerGraph,
    private readonly signal?: AbortSignal,
  ) {}

  /** Reads what tells who uses the claims and volumes among some objects, and what becomes of their data. */
  async readUsers(nodes: OwnerNode[]): Promise<void> {
    const storage = nodes.filter(({ kind }) => kind === 'PersistentVolumeClaim' || kind === 'PersistentVolume');
    if (storage.length === 0) return;
    const namespaces = new Set(storage.map(({ namespace }) => namespace));
    const isUser = ({ kind, namespace }: OwnerNode) =>
      kind === 'Pod' ? namespaces.has(namespace) : kind === 'PersistentVolumeClaim' && namespaces.has(undefined);
    await this.read([...storage, ...this.graph.nodes().filter(isUser)]);
    const volumes = new Set(storage.map(({ status }) => status?.volumeName));
    await this.read(this.graph.nodes().filter(({ kind, name }) => kind === 'PersistentVolume' && volumes.has(name)));
  }

  /** For Endpoints, reads whether their Service would bring them back. */
  async readServiceOf(node: OwnerNode): Promise<void> {
    const service = serviceOf(this.graph, node);
    if (service) await this.readBatch([service]).catch(asFailure);
  }

  /** Reads in full those objects that have a status, one by one if they are few. A failure only leaves it unknown. */
  async read(nodes: Iterable<OwnerNode>): Promise<void> {
    const stale = [...nodes].filter(
      (node) => hasStatus(node.resource) && this.versions.get(node) !== node.resourceVersion,
    );
    const batches = [...groupBy(stale, groupKindOf).values()].flatMap((kind) => {
      if (kind.length <= mostSingleReads && this.cluster.kind === 'live')
        return kind.map((node): typeof kind => [node]);
      if (!isBuiltIn(kind[0]) && kind.length > mostCustomStatuses) return [];
      return [...groupBy(kind, ({ namespace }) => namespace).values()];
    });
    await boundedBy(this.signal)(batches, (batch) => this.readBatch(batch).catch(asFailure));
  }

  private async readBatch(batch: [OwnerNode, ...OwnerNode[]]): Promise<void> {
    const { resource, namespace, name } = batch[0];
    const byName = new Map(batch.map((node) => [node.name, node]));
    for (const node of batch) this.versions.set(node, node.resourceVersion);
    const pages =
      batch.length > 1 || this.cluster.kind === 'snapshot'
        ? this.cluster.list({ resource, namespace }, this.signal)
        : [[await this.cluster.get({ resource, namespace, name }, this.signal)]];
    for await (const page of pages)
      for (const object of page) {
        const node = byName.get(object?.metadata.name ?? '');
        if (node && object) node.status = statusOf(object);
      }
  }
}
