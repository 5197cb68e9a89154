import type { Cluster } from '../../cluster/cluster';
import { groupBy } from '../../core/maps';
import { groupKindOf, type KubeObject } from '../../core/object';
import type { OwnerGraph } from '../../core/owners/graph';
import type { OwnerNode } from '../../core/owners/node';
import { serviceOf } from '../../core/owners/recreation';
import { hasStatus, isBuiltIn, statusOf } from '../../core/owners/status';
import { readWhole } from './whole-objects';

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
    if (service) await this.readAll([service]);
  }

  /** Reads in full those objects that have a status. A failure only leaves it unknown. */
  async read(nodes: Iterable<OwnerNode>): Promise<void> {
    const stale = [...nodes].filter(
      (node) => hasStatus(node.resource) && !node.isStandIn && this.versions.get(node) !== node.resourceVersion,
    );
    const kinds = [...groupBy(stale, groupKindOf).values()];
    await this.readAll(kinds.filter((kind) => isBuiltIn(kind[0]) || kind.length <= mostCustomStatuses).flat());
  }

  /** For an object that has been read in full for another reason. */
  note(node: OwnerNode, object: KubeObject): void {
    this.versions.set(node, object.metadata.resourceVersion ?? '');
    node.status = statusOf(object);
  }

  private async readAll(nodes: readonly OwnerNode[]): Promise<void> {
    for (const node of nodes) this.versions.set(node, node.resourceVersion);
    await readWhole(this.cluster, nodes, (node, object) => (node.status = statusOf(object)), this.signal);
  }
}
