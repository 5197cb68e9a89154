import type { ReferenceFacts } from '../../core/findings/object/facts';
import { stringAt } from '../../core/json';
import { idOf, type KubeObject, type ObjectId, type OwnerReference } from '../../core/object';
import { inheritedReferences } from '../../core/owners/inherited';
import { isComplete, objectIdOf, type OwnerNode, referencesOf } from '../../core/owners/node';
import type { Standing } from '../../core/owners/standing';
import { reachable } from '../../core/owners/walk';
import type { Resource } from '../../core/resource';
import type { Lookups } from './lookups';

/** Checks the ownerReferences of single objects. */
export class References {
  constructor(
    private readonly lookups: Lookups,
    private readonly fromSnapshot: boolean,
  ) {}

  /** Climbs through the first reference that holds, controllers first. An owner that cannot be read ends the chain. */
  async chainOf(object: KubeObject, through: 'owners' | 'controllers'): Promise<ObjectId[]> {
    const chain: ObjectId[] = [];
    const seen = new Set([stringAt(object, 'metadata', 'uid')]);
    let current: Pick<OwnerNode, 'namespace' | 'references'> | undefined = {
      namespace: idOf(object).namespace,
      references: referencesOf(object),
    };
    while (current) {
      const { namespace, references }: Pick<OwnerNode, 'namespace' | 'references'> = current;
      const controllers = references.filter(({ controller }) => controller);
      current = undefined;
      for (const reference of new Set(through === 'owners' ? [...controllers, ...references] : controllers)) {
        if (seen.has(reference.uid) || !isComplete(reference)) continue;
        seen.add(reference.uid);
        const standing = await this.lookups.follow(reference, namespace);
        if (standing.state === 'valid') current = standing.owner;
        else if (standing.state !== 'unread' && !(this.fromSnapshot && standing.state === 'missing')) continue;
        chain.push(objectIdOf(standing.state === 'valid' ? standing.owner : { ...reference, namespace }));
        break;
      }
    }
    return chain;
  }

  async factsFor(
    manifest: KubeObject,
    live: KubeObject | undefined,
    resource: Resource,
  ): Promise<ReferenceFacts | undefined> {
    if (referencesOf(manifest).length === 0 && referencesOf(live).length === 0) return undefined;
    const namespace = resource.namespaced ? idOf(manifest).namespace : undefined;
    const items = referencesOf(manifest)
      .map((reference, index) => ({ reference, pointer: ['metadata', 'ownerReferences', index] }))
      .filter(({ reference }) => isComplete(reference));
    const [written, inherited, controllers] = await Promise.all([
      Promise.all(
        items.map(async (item) => {
          const standing = await this.standingOf(item.reference, namespace, live);
          const cycle = standing.state === 'valid' && live ? await this.cycleFrom(standing.owner, live) : undefined;
          return { ...item, standing, cycle };
        }),
      ),
      Promise.all(
        (items.length > 0 ? inheritedReferences(manifest, live) : []).map(async (reference) => ({
          reference,
          standing: await this.standingOf(reference, namespace, live),
        })),
      ),
      live ? this.chainOf(live, 'controllers') : [],
    ]);
    return { namespace, written, inherited, controllers, fromSnapshot: this.fromSnapshot };
  }

  private async standingOf(reference: OwnerReference, namespace?: string, live?: KubeObject): Promise<Standing> {
    const standing = await this.lookups.diagnose(reference, namespace);
    if (!this.fromSnapshot || standing.state !== 'missing') return standing;
    // If the live object has this reference and has not been collected, its owner was only left out of the dump.
    const wasLeftOut = referencesOf(live).some(({ uid }) => uid === reference.uid);
    if (!wasLeftOut && (await this.lookups.knowsPlaceOf(reference, namespace))) return standing;
    return { state: 'unread', why: 'It is not in the snapshot. Take one that includes it.' };
  }

  /** The owners through which `start` leads back to `object`, if it does. */
  private async cycleFrom(start: OwnerNode, object: KubeObject): Promise<OwnerNode[] | undefined> {
    const uid = stringAt(object, 'metadata', 'uid');
    if (start.uid === uid) return [];
    const below = new Map([[start, start]]);
    const seen = new Set([start.uid]);
    for (const node of below.keys()) {
      for (const reference of node.references) {
        if (reference.uid === uid) return [...reachable([node], (step) => [below.get(step) ?? step])].reverse();
        if (seen.has(reference.uid)) continue;
        seen.add(reference.uid);
        const standing = await this.lookups.follow(reference, node.namespace);
        if (standing.state === 'valid') below.set(standing.owner, node);
      }
    }
    return undefined;
  }
}
