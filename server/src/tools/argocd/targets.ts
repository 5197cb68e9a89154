import { LRUCache } from 'lru-cache';
import type { Cluster, Selection } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import { stringAt } from '../../core/json';
import { groupOf, type KubeObject } from '../../core/object';
import type { Resource } from '../../core/resource';
import { countOf, listOf } from '../../core/text/phrases';
import { targetOf } from '../../core/tools/argocd/covers';
import { isApplication } from '../../core/tools/argocd/holders';
import { applicationOf, argoEntries, looksLikeArgo } from '../../core/tools/argocd/marks';
import { inventoryOf, type Rule, selects, selectsKind, type Target } from '../../core/tools/argocd/rules';

const mostObjects = 40;
const mostKinds = 6;
const mostListed = 500;
const usualKinds = ['Deployment', 'StatefulSet', 'DaemonSet', 'Service'];

/** Moving the pointer from one line of a rule to the next reads nothing again. */
const freshMilliseconds = 10_000;

export interface Targets {
  objects: { live: KubeObject; resource: Resource }[];
  /** Sentences on what was not looked at. */
  gaps: string[];
}

/** Finds the live objects that a rule selects, with a bounded number of requests. */
export class TargetFinder {
  private readonly pages = new LRUCache<string, Promise<KubeObject[] | Failure>>({ max: 200, ttl: freshMilliseconds });

  constructor(private readonly cluster: Cluster) {}

  /** `inCluster` is the live version of the rule's holder. */
  async find(rule: Rule, holder: KubeObject, inCluster: KubeObject | undefined): Promise<Targets> {
    const { resources } = await this.cluster.catalog();
    const applications = isApplication(holder) ? [inCluster] : await this.applications(resources);
    const inventory = applications.flatMap(inventoryOf);
    const { selections, gaps } =
      inventory.length > 0 ? this.listed(rule, inventory, resources) : this.guessed(rule, holder, resources);

    // An Application can deploy to another cluster, where this one has other objects of the same names.
    const belongs = (live: KubeObject): boolean =>
      (argoEntries(live).length > 0 || (inventory.length > 0 && looksLikeArgo(live))) &&
      (!isApplication(holder) || [holder.metadata.name, undefined].includes(applicationOf(live)?.name));
    const pages = await Promise.all(selections.map(async (each) => ({ ...each, page: await this.read(each) })));
    const objects = pages.flatMap(({ resource, page }) =>
      page instanceof Failure
        ? []
        : page.filter((live) => selects(rule, targetOf(live)) && belongs(live)).map((live) => ({ live, resource })),
    );
    const missing = pages.filter(({ name, page }) => name && Array.isArray(page) && !page.some(belongs)).length;
    const isCutShort = pages.some(({ page }) => Array.isArray(page) && page.length >= mostListed);
    return {
      objects: objects.slice(0, mostObjects),
      gaps: [
        ...gaps,
        ...beyondLimit(objects.length),
        ...(isCutShort ? [`Only the first ${mostListed} objects of a kind were searched.`] : []),
        ...(missing > 0 ? [`Not in this ${this.place}: ${countOf(missing, 'object')} that it selects.`] : []),
        ...[...new Set(pages.flatMap(({ page }) => (page instanceof Failure ? page.message : [])))].slice(0, 3),
      ],
    };
  }

  private get place(): string {
    return this.cluster.kind === 'live' ? 'cluster' : 'snapshot';
  }

  /** Argo CD's own list says what to read. */
  private listed(rule: Rule, inventory: readonly Target[], resources: readonly Resource[]): Search {
    const selected = inventory.filter((target) => selects(rule, target));
    const unknown = new Set<string>();
    const selections = selected.slice(0, mostObjects).flatMap(({ group, kind, namespace, name }) => {
      const resource = resources.find((each) => each.kind === kind && groupOf(each.apiVersion) === group);
      if (!resource) unknown.add(kind);
      return resource ? { resource, namespace, name } : [];
    });
    const lacking = unknown.size > 0 ? [`This ${this.place} has no ${listOf([...unknown], 3)}.`] : [];
    return { selections, gaps: [...beyondLimit(selected.length), ...lacking] };
  }

  /** Without that list, the kinds that the rule selects are searched for Argo CD's marks. */
  private guessed(rule: Rule, holder: KubeObject, resources: readonly Resource[]): Search {
    const all = resources.filter(({ apiVersion, kind }) => selectsKind(rule, { group: groupOf(apiVersion), kind }));
    const isTooMany = this.cluster.kind === 'live' && all.length > mostKinds;
    const kinds = isTooMany ? all.filter(({ kind }) => usualKinds.includes(kind)) : all;
    const namespace = rule.namespace ?? (stringAt(holder, 'spec', 'destination', 'namespace') || undefined);
    const searched = kinds.length > 0 ? `only ${listOf(kinds.map(({ kind }) => kind))}` : 'none';
    return {
      selections: kinds.map((resource) => ({ resource, namespace: resource.namespaced ? namespace : undefined })),
      gaps: isTooMany ? [`Of the ${all.length} kinds that it selects, ${searched} were searched.`] : [],
    };
  }

  private async applications(resources: readonly Resource[]): Promise<KubeObject[]> {
    const resource = resources.find(
      (each) => each.kind === 'Application' && groupOf(each.apiVersion) === 'argoproj.io',
    );
    const page = resource && (await this.read({ resource }));
    return Array.isArray(page) ? page : [];
  }

  private read(selection: Selection): Promise<KubeObject[] | Failure> {
    const { resource, namespace, name } = selection;
    const fetch = async (): Promise<KubeObject[]> => {
      if (name) return [await this.cluster.get({ resource, namespace, name })].filter((each) => each !== undefined);
      const objects: KubeObject[] = [];
      for await (const page of this.cluster.list(selection)) if (objects.push(...page) >= mostListed) break;
      return objects;
    };
    const key = JSON.stringify([resource.apiVersion, resource.kind, namespace, name]);
    const page = this.pages.get(key) ?? fetch().catch(asFailure);
    if (!this.pages.has(key)) this.pages.set(key, page);
    return page;
  }
}

interface Search {
  selections: Selection[];
  gaps: string[];
}

function beyondLimit(count: number): string[] {
  return count > mostObjects ? [`Only the first ${mostObjects} of ${count} objects were looked at.`] : [];
}
