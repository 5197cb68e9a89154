import type { Catalog, Collection, Selection } from '../../cluster/cluster';
import { groupKindOf, type ObjectId } from '../../core/object';
import { isBuiltIn } from '../../core/owners/status';
import type { Resource } from '../../core/resource';

/** Where dependents are looked for. */
export interface Scope {
  namespaces: string[];
  /** All namespaces and the cluster scope. Kinds that may not be listed so widely are read in `namespaces`. */
  everywhere: boolean;
}

/** A namespaced object's dependents are in its namespace; those of a cluster-scoped one can be anywhere. */
export function scopeOf(objects: Pick<ObjectId, 'namespace'>[]): Scope {
  return {
    namespaces: [...new Set(objects.flatMap(({ namespace }) => namespace ?? []))].sort(),
    everywhere: objects.some(({ namespace }) => !namespace),
  };
}

/** Like `scopeOf`, with the inside of each Namespace, for a reader who may not list across all of them. */
export function scopeAround(objects: ObjectId[]): Scope {
  const insides = objects.filter(({ kind }) => kind === 'Namespace').map(({ name }) => ({ namespace: name }));
  return scopeOf([...objects, ...insides]);
}

/** Built-in kinds first. */
export function collectionsIn(catalog: Catalog, { namespaces, everywhere }: Scope): Collection[] {
  return searchable(catalog).flatMap((resource) => {
    if (everywhere) return [{ resource }];
    return resource.namespaced ? namespaces.map((namespace) => ({ resource, namespace })) : [];
  });
}

export function clusterScopedCollections(catalog: Catalog): Collection[] {
  return searchable(catalog).flatMap((resource) => (resource.namespaced ? [] : [{ resource }]));
}

export function collectionKey({ resource, namespace = '', name = '' }: Selection): string {
  return `${groupKindOf(resource)}/${namespace}/${name}`;
}

// Events are many and own nothing. The others are computed on request, and are never collected.
const skipped = new Set([
  'Event',
  'Event.events.k8s.io',
  'ComponentStatus',
  'PodMetrics.metrics.k8s.io',
  'NodeMetrics.metrics.k8s.io',
]);

function searchable({ resources }: Catalog): Resource[] {
  return resources
    .filter((resource) => resource.verbs.includes('list') && !skipped.has(groupKindOf(resource)))
    .sort((a, b) => Number(isBuiltIn(b)) - Number(isBuiltIn(a)));
}
