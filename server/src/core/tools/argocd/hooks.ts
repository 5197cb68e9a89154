import { annotationOf, type KubeObject } from '../../object';

const syncEvents = ['PreSync', 'Sync', 'PostSync', 'pre-install', 'pre-upgrade', 'post-install', 'post-upgrade'];

/** Its own annotation outranks Helm's. Helm's `crd-install` is no hook to it. */
function eventsOf(object: KubeObject): string[] | undefined {
  const events = annotationOf(object, 'argocd.argoproj.io/hook') ?? annotationOf(object, 'helm.sh/hook');
  return events === 'crd-install' ? undefined : events?.split(',').map((event) => event.trim());
}

export function isArgoHook(object: KubeObject): boolean {
  return eventsOf(object) !== undefined;
}

/** False for what it skips, for tests, and for the hooks of a failure or a deletion. */
export function takesPartInSync(object: KubeObject): boolean {
  return eventsOf(object)?.some((event) => syncEvents.includes(event)) ?? true;
}
