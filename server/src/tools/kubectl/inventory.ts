import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import type { Catalog, Cluster, Selection } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import { groupKindOf, groupOf, idOf, type KubeObject, labelOf, type ObjectId } from '../../core/object';
import { byKindAndName } from '../../core/owners/node';
import type { Resource } from '../../core/resource';
import type { Inventory } from '../../core/sets/inventory';
import { listOf } from '../../core/text/phrases';
import { partOfLabel } from '../../core/tools/kubectl/marks';
import {
  type Parent,
  parentIdLabel,
  parentTypeLabel,
  readParent,
  resourceNameOf,
} from '../../core/tools/kubectl/parent';
import { type LiveApplySet, applySetPruning, isMember } from '../../core/tools/kubectl/pruning';
import type { SetId } from '../../core/tools/plan';

const concurrentRequests = 8;

/** What some lists brought, and those of them that failed. */
interface Found {
  objects: KubeObject[];
  failed: Selection[];
}

interface Search {
  cluster: Cluster;
  catalog: Catalog;
  /** The value of the members' label. */
  id: string;
  /** Those of the rendered objects. */
  kinds: string[];
  namespaces: string[];
}

/** The ApplySet that `mark` names. `rendered` is what its files hold now, with namespaces filled in. Reads only metadata. */
export async function readApplySet(cluster: Cluster, mark: SetId, rendered: readonly ObjectId[]): Promise<Inventory> {
  const catalog = await cluster.catalog().catch(asFailure);
  if (catalog instanceof Failure) {
    const set: LiveApplySet = { id: mark.name, parent: 'unread', unservedKinds: [] };
    return {
      ...inventoryOf(set, [], [`the cluster's kinds could not be read (${catalog.reason})`]),
      isIncomplete: true,
    };
  }
  const namespaces = distinct(rendered.flatMap(({ namespace }) => namespace ?? []));
  const search: Search = {
    cluster,
    catalog,
    id: mark.name,
    kinds: rendered.map(groupKindOf),
    namespaces: namespaces.length > 0 ? namespaces : [cluster.defaultNamespace],
  };
  const parent = await findParent(search);
  return typeof parent === 'object'
    ? readByParent(search, readParent(parent, catalog.resources))
    : readByLabel(search, parent);
}

/** Looks where kubectl will, and also where the files are, for members that the parent has lost track of. */
async function readByParent(search: Search, parent: Parent): Promise<Inventory> {
  const { cluster, catalog, id } = search;
  const resources = resourcesOf(catalog, [...parent.kinds, ...search.kinds]);
  const namespaces = distinct([...parent.namespaces, ...search.namespaces]);
  const { objects, failed } = await listAll(cluster, within(namespaces, resources, { [partOfLabel]: id }));
  const gaps = unlistedGaps(failed);

  if (cluster.kind === 'snapshot') {
    const dumped = new Set(objects.map(groupKindOf));
    const lacking = parent.kinds.filter((kind) => !dumped.has(kind));
    if (lacking.length > 0) gaps.push(`the snapshot lacks the set's ${listOf(lacking, 5)}`);
    return inventoryOf({ id, parent, unservedKinds: [] }, objects, gaps);
  }
  const served = new Set(catalog.resources.map(groupKindOf));
  const unknown = parent.kinds.filter((kind) => !served.has(kind));
  const silentGroups = catalog.unavailable.map(({ apiVersion }) => groupOf(apiVersion));
  const unanswered = unknown.filter((kind) => silentGroups.includes(kind.split('.').slice(1).join('.')));
  if (unanswered.length > 0) gaps.push(`the API of ${listOf(unanswered, 5)} did not answer`);
  const unservedKinds = unknown.filter((kind) => !unanswered.includes(kind));
  return { ...inventoryOf({ id, parent, unservedKinds }, objects, gaps), isIncomplete: gaps.length > 0 };
}

/** Without a parent, a member can be of any kind and in any namespace. */
async function readByLabel(search: Search, parent: 'missing' | 'unread'): Promise<Inventory> {
  const { cluster, catalog, id, namespaces } = search;
  const labels = { [partOfLabel]: id };
  const resources = catalog.resources.filter(isSearchable);
  const wide = await listAll(cluster, everywhere(resources, labels));
  const narrowed = wide.failed.map(({ resource }) => resource).filter(({ namespaced }) => namespaced);
  const narrow = await listAll(cluster, within(namespaces, narrowed, labels));

  const gaps = unlistedGaps([...narrow.failed, ...wide.failed.filter(({ resource }) => !resource.namespaced)]);
  const isAnyNarrowed = narrowed.some((each) => !narrow.failed.some(({ resource }) => resource === each));
  if (isAnyNarrowed) gaps.push(`other namespaces than ${listOf(namespaces, 5)} could not be searched`);
  const silent = catalog.unavailable.map(({ apiVersion }) => apiVersion);
  if (silent.length > 0) gaps.push(`${listOf(silent, 5)} did not answer`);
  if (cluster.kind === 'snapshot') gaps.push("the snapshot lacks the set's parent, which lists its kinds");
  return inventoryOf({ id, parent, unservedKinds: [] }, [...wide.objects, ...narrow.objects], gaps);
}

function inventoryOf(set: LiveApplySet, labelled: KubeObject[], gaps: string[]): Inventory {
  const { namespace, name } = typeof set.parent === 'object' ? set.parent.id : { namespace: undefined, name: set.id };
  const members = labelled.filter((object) => isMember(set, object)).map(idOf);
  return {
    id: { tool: 'kubectl', ...(namespace && { namespace }), name },
    members: members.sort(byKindAndName),
    gaps,
    pruningOf: (live, destination) => applySetPruning(set, live, destination),
  };
}

/** The likeliest and cheapest places first. */
export async function findParent(search: Omit<Search, 'kinds'>): Promise<KubeObject | 'missing' | 'unread'> {
  const { cluster, catalog, id, namespaces } = search;
  const labels = { [parentIdLabel]: id };
  // A copy of the parent has its label too, but another name.
  const parentAmong = ({ objects }: Found) => objects.find((object) => applySetIdOf(idOf(object)) === id);
  const builtIn = resourcesOf(catalog, ['Secret', 'ConfigMap']);
  const near = parentAmong(await listAll(cluster, within(namespaces, builtIn, labels)));
  if (near) return near;

  const crds = resourcesOf(catalog, ['CustomResourceDefinition.apiextensions.k8s.io']);
  const definitions = await listAll(cluster, everywhere(crds));
  const parentTypes = definitions.objects
    .filter((definition) => labelOf(definition, parentTypeLabel) !== undefined)
    .map(({ metadata }) => metadata.name);
  const custom = catalog.resources.filter((resource) => parentTypes.includes(resourceNameOf(resource)));
  const anywhere = await listAll(cluster, everywhere([...builtIn, ...custom], labels));
  const far = parentAmong(anywhere);
  if (far) return far;

  const sawEverything = cluster.kind === 'live' && definitions.failed.length + anywhere.failed.length === 0;
  return sawEverything ? 'missing' : 'unread';
}

export function applySetIdOf({ apiVersion, kind, namespace = '', name }: ObjectId): string {
  const hash = createHash('sha256').update([name, namespace, kind, groupOf(apiVersion)].join('.'));
  return `applyset-${hash.digest('base64url')}-v1`;
}

/** What cannot be watched is computed on request. Events are many, and nobody applies them. */
function isSearchable({ kind, verbs }: Resource): boolean {
  return kind !== 'Event' && verbs.includes('list') && verbs.includes('watch');
}

function resourcesOf(catalog: Catalog, kinds: string[]): Resource[] {
  const wanted = new Set(kinds);
  return catalog.resources.filter((resource) => wanted.has(groupKindOf(resource)));
}

function everywhere(resources: Resource[], labels?: Selection['labels']): Selection[] {
  return resources.map((resource) => ({ resource, labels }));
}

function within(namespaces: string[], resources: Resource[], labels: Selection['labels']): Selection[] {
  return resources.flatMap((resource) =>
    resource.namespaced ? namespaces.map((namespace) => ({ resource, namespace, labels })) : [{ resource, labels }],
  );
}

async function listAll(cluster: Cluster, selections: Selection[]): Promise<Found> {
  const objects: KubeObject[] = [];
  const list = async (selection: Selection): Promise<Selection[]> => {
    try {
      for await (const page of cluster.list({ ...selection, metadataOnly: true })) objects.push(...page);
      return [];
    } catch (error) {
      // A kind whose CRD has just been deleted has no objects to miss.
      return asFailure(error).reason === 'unknown-kind' ? [] : [selection];
    }
  };
  const limit = pLimit(concurrentRequests);
  const failed = await Promise.all(selections.map((selection) => limit(list, selection)));
  return { objects, failed: failed.flat() };
}

function unlistedGaps(failed: Selection[]): string[] {
  const plurals = distinct(failed.map(({ resource }) => resource.plural));
  return plurals.length > 0 ? [`${listOf(plurals, 5)} could not be listed`] : [];
}

function distinct(items: string[]): string[] {
  return [...new Set(items)];
}
