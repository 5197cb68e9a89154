import { annotationOf, groupKindOf, idOf, type KubeObject, type ObjectId } from '../../object';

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

export function readParent(object: KubeObject): Parent {
  const text = (name: string): string => annotationOf(object, `applyset.kubernetes.io/${name}`) ?? '';
  const list = (name: string): string[] => text(name).split(',').filter(Boolean);
  const id = idOf(object);
  return {
    id,
    tooling: text('tooling').replace(/\/[^/]*$/, ''),
    kinds: list('contains-group-kinds'),
    namespaces: [...(id.namespace ? [id.namespace] : []), ...list('additional-namespaces')],
  };
}

export function isRecorded({ kinds, namespaces }: Parent, object: ObjectId): boolean {
  return kinds.includes(groupKindOf(object)) && (!object.namespace || namespaces.includes(object.namespace));
}
