import type { Catalog, Selection } from '../../cluster/cluster';
import type { Failure } from '../../core/failure';
import { groupBy } from '../../core/maps';
import { groupKindOf, type ObjectId } from '../../core/object';
import type { OwnerGraph } from '../../core/owners/graph';
import type { Unsearched } from '../../core/owners/unsearched';
import { collectionKey } from './scope';

type Type = Pick<ObjectId, 'apiVersion' | 'kind'>;

/** What a survey has needed and could not read. It keeps the graph's `unsearched` current. */
export class Gaps {
  private readonly failures = new Map<string, Unsearched>();
  private readonly required = new Set<string>();
  private groups: Unsearched[] = [];

  constructor(private readonly graph: OwnerGraph) {}

  setUnavailable(groups: Catalog['unavailable']): void {
    this.groups = groups.map((group) => ({ ...group, reason: 'unavailable' }));
    this.graph.unavailableGroups = groups.map(({ apiVersion }) => apiVersion);
    this.publish();
  }

  /** From now on, a failure to read the selection is a gap. */
  require(selection: Selection): void {
    const key = collectionKey(selection);
    this.required.add(key);
    if (this.failures.has(key)) this.publish();
  }

  record(selection: Selection, failure: Failure | undefined): void {
    const key = collectionKey(selection);
    if (failure) this.failures.set(key, unsearchedOf(selection.resource, failure));
    if (failure ?? this.failures.delete(key)) this.publish();
  }

  add(type: Type, failure: Failure): void {
    const key = groupKindOf(type);
    if (this.required.has(key)) return;
    this.required.add(key);
    this.failures.set(key, unsearchedOf(type, failure));
    this.publish();
  }

  private publish(): void {
    const gaps = [...this.failures].flatMap(([key, gap]) => (this.required.has(key) ? gap : []));
    const kinds = groupBy([...this.groups, ...gaps], ({ apiVersion, kind = '' }) => `${kind}.${apiVersion}`);
    this.graph.unsearched = [...kinds.keys()].sort().flatMap((key) => kinds.get(key)?.[0] ?? []);
  }
}

function unsearchedOf({ apiVersion, kind }: Type, { reason, message }: Failure): Unsearched {
  return { apiVersion, kind, reason: reason === 'forbidden' ? 'forbidden' : 'unavailable', message };
}
