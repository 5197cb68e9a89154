import type { ObjectId } from '../../core/object';
import type { Scope } from '../scope';
import type { Site } from './site';

/** The set of a declaration. `parent` is the set that renders the declaration itself. */
export function declaredScope({ top, context }: Site, id: ObjectId, parent?: Scope): Scope {
  const { apiVersion, kind, namespace, name } = id;
  const tool = kind === 'Application' ? 'argocd' : kind === 'HelmRelease' ? 'helm' : 'flux';
  return {
    set: { path: top, id: { tool, namespace, name }, tool, steps: [] },
    ruledBy: top,
    context,
    declaredBy: { id: { apiVersion, kind, namespace, name }, parent: parent && withoutFocus(parent) },
  };
}

/** All the children of a set ask for the same render of it. */
function withoutFocus({ set, ruledBy, context, release, declaredBy }: Scope): Scope {
  return { set, ruledBy, context, release, declaredBy };
}
