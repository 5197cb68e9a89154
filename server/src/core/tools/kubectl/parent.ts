import { annotationOf, groupKindOf, groupOf, idOf, type KubeObject, type ObjectId } from '../../object';
import type { Resource } from '../../resource';

export const parentIdLabel = 'applyset.kubernetes.io/id';
/** On a CRD whose instances may be parents. */
export const parentTypeLabel = 'applyset.kubernetes.io/is-parent-type';

/** What an ApplySet's parent records of the last apply. kubectl prunes nowhere else. */
export interface Parent {
  id: ObjectId;
  /** The program that keeps the set, without its version. */
  tooling: string;
  /** Such as `Deployment.apps`. */
  kinds: readonly string[];
  /** The parent's own included. */
  namespaces: readonly string[];
}

/** `served` is for the first kubectl with ApplySets, which recorded resources in place of kinds. */
export function readParent(object: KubeObject, served: readonly Resource[]): Parent {
  const text = (name: string): string => annotationOf(object, `applyset.kubernetes.io/${name}`) ?? '';
  const list = (name: string): string[] => text(name).split(',').filter(Boolean);
  const kindOf = (name: string): string => {
    const resource = served.find((each) => resourceNameOf(each) === name);
    return resource ? groupKindOf(resource) : name;
  };
  const kinds = list('contains-group-kinds');
  const id = idOf(object);
  return {
    id,
    tooling: text('tooling').replace(/\/[^/]*$/, ''),
    kinds: kinds.length > 0 ? kinds : list('contains-group-resources').map(kindOf),
    namespaces: [...(id.namespace ? [id.namespace] : []), ...list('additional-namespaces')],
  };
}

/** `deployments.apps`, which is also how a CRD is named. */
export function resourceNameOf({ plural, apiVersion }: Resource): string {
  return [plural, groupOf(apiVersion)].filter(Boolean).join('.');
}

export function isRecorded({ kinds, namespaces }: Parent, object: ObjectId): boolean {
  return kinds.includes(groupKindOf(object)) && (!object.namespace || namespaces.includes(object.namespace));
}
