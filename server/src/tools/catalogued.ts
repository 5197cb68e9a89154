import type { Cluster } from '../cluster/cluster';
import type { LiveObjects } from '../cluster/live-objects';
import { asFailure, Failure } from '../core/failure';
import { groupKindOf, type KubeObject } from '../core/object';
import type { Resource } from '../core/resource';
import { Cache, type Inputs, type Refreshes } from '../core/revisions';

export interface Listed {
  objects: readonly KubeObject[];
  /** Set where only some namespaces could be listed, or none. */
  isPartial?: boolean;
}

/** Where the controllers' objects usually are, for a user who may not list everywhere. */
const usualNamespaces = ['flux-system', 'argocd'];

/** Reads kinds that a cluster may or may not serve, such as Flux's, in whichever version it prefers. */
export class CataloguedKinds {
  private readonly lists = new Cache<Promise<Listed | undefined>>();

  constructor(
    private readonly cluster: Cluster,
    private readonly objects: LiveObjects,
    private readonly refreshes: Refreshes,
  ) {}

  /** None where the kind is not served. It lists across the cluster, so it is repeated only on a save. */
  list(groupKind: string, inputs: Inputs): Promise<Listed | undefined> {
    return this.lists.get(groupKind, inputs, async (own) => {
      own.add(this.refreshes.thorough);
      const resource = await this.resourceOf(groupKind).catch(asFailure);
      if (resource instanceof Failure) own.add(this.refreshes.routine);
      if (!resource || resource instanceof Failure) return undefined;

      const all = await this.listIn(resource, undefined).catch(asFailure);
      if (!(all instanceof Failure)) return { objects: all };
      if (all.reason !== 'forbidden') own.add(this.refreshes.routine);
      const namespaces = [...new Set([...usualNamespaces, this.cluster.defaultNamespace])];
      const some = await Promise.all(namespaces.map((each) => this.listIn(resource, each).catch(asFailure)));
      return { objects: some.flatMap((each) => (each instanceof Failure ? [] : each)), isPartial: true };
    });
  }

  /** The object is followed like any other that a result rests on. */
  get(
    groupKind: string,
    name: { namespace?: string; name: string },
    inputs: Inputs,
  ): Promise<KubeObject | Failure | undefined> {
    const read = async (): Promise<KubeObject | undefined> => {
      const resource = await this.resourceOf(groupKind);
      const address = resource && { resource, namespace: name.namespace, name: name.name };
      return address && (await this.objects.get(address, inputs)).object;
    };
    return read().catch((error: unknown) => {
      inputs.add(this.refreshes.routine);
      return asFailure(error);
    });
  }

  async serves(groupKind: string): Promise<boolean> {
    const resource = await this.resourceOf(groupKind).catch(asFailure);
    return resource !== undefined && !(resource instanceof Failure);
  }

  private async resourceOf(groupKind: string): Promise<Resource | undefined> {
    return (await this.cluster.catalog()).resources.find((each) => groupKindOf(each) === groupKind);
  }

  private async listIn(resource: Resource, namespace: string | undefined): Promise<KubeObject[]> {
    const objects: KubeObject[] = [];
    for await (const page of this.cluster.list({ resource, namespace })) objects.push(...page);
    return objects;
  }
}
