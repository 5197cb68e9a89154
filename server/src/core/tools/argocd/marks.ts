import type { Manager } from '../../fields/managers';
import { annotationOf, groupOf, idOf, type KubeObject, labelOf } from '../../object';
import { isHousekeeping, mainEntries } from '../entries';
import type { MarkNames } from '../marks';
import { syncOptionsAnnotation } from './sync-options';

export const argoManager = 'argocd-controller';
/** A request that names no manager, such as a replace, is put down to the program. */
export const argoProgram = 'argocd-application-controller';
const managerNames = [argoManager, argoProgram];
const trackingId = 'argocd.argoproj.io/tracking-id';
export const instanceLabel = 'app.kubernetes.io/instance';
/** The usual choice for `application.instanceLabelKey`, which leaves the other label to charts. */
const argoInstanceLabel = 'argocd.argoproj.io/instance';
export const applicationMarks: MarkNames = { annotations: [trackingId], labels: [argoInstanceLabel, instanceLabel] };

export function argoEntries(live: KubeObject | undefined): Manager[] {
  return mainEntries(live).filter((entry) => managerNames.includes(entry.name) && !isHousekeeping(entry));
}

/** An Application outside Argo CD's own namespace is tracked as `namespace_name`. */
export function applicationOf(object: KubeObject | undefined): { name: string; namespace?: string } | undefined {
  const tracked =
    annotationOf(object, trackingId)?.split(':')[0] ??
    labelOf(object, argoInstanceLabel) ??
    labelOf(object, instanceLabel);
  const [first, second] = tracked?.split('_') ?? [];
  if (!first) return undefined;
  return second ? { namespace: first, name: second } : { name: first };
}

/** Tracking is by annotation, by label or by both. A label that is not the Application's name is the user's own. */
export function trackingMarks(manifest: KubeObject, live: KubeObject | undefined): MarkNames {
  const tracked = annotationOf(live, trackingId)?.split(':')[0];
  const annotations = [trackingId, 'argocd.argoproj.io/installation-id'];
  if (labelOf(live, argoInstanceLabel) !== undefined) return { labels: [argoInstanceLabel], annotations };
  const label = labelOf(live, instanceLabel);
  const isTracking = tracked === undefined || (label === tracked && labelOf(manifest, instanceLabel) === undefined);
  return { labels: isTracking ? [instanceLabel] : [], annotations };
}

export function looksLikeArgo(manifest: KubeObject): boolean {
  const names = [trackingId, syncOptionsAnnotation, 'argocd.argoproj.io/sync-wave', 'argocd.argoproj.io/hook'];
  return (
    labelOf(manifest, argoInstanceLabel) !== undefined ||
    names.some((name) => annotationOf(manifest, name) !== undefined)
  );
}

/**
 * A tracking id, `app:group/Kind:namespace/name`, counts only on the object that it names, and not on a copy.
 * For a cluster-scoped object, the namespace is the Application's destination.
 */
function isTrackedByArgo(object: KubeObject): boolean {
  const id = annotationOf(object, trackingId);
  if (!id) return false;
  const [, type, place, tracked] = /^[^:]*:([^:]*):([^/]*)\/(.*)$/.exec(id) ?? [];
  const { apiVersion, kind, namespace, name } = idOf(object);
  return type === `${groupOf(apiVersion)}/${kind}` && tracked === name && (!namespace || place === namespace);
}

export function isManagedByArgo(live: KubeObject): boolean {
  return argoEntries(live).length > 0 || looksLikeArgo(live);
}

/** Unlike a sync option, which a chart can carry anywhere, these show that Argo CD has been at the object. */
export function isMarkedByArgo(live: KubeObject): boolean {
  const hasOwnMark = (annotationOf(live, trackingId) ?? labelOf(live, argoInstanceLabel)) !== undefined;
  return hasOwnMark || argoEntries(live).length > 0;
}

export function hasCopiedId(live: KubeObject): boolean {
  return annotationOf(live, trackingId) !== undefined && !isTrackedByArgo(live);
}

export function namesApplication({ metadata }: KubeObject, live: KubeObject): boolean {
  const owner = applicationOf(live);
  return (
    owner !== undefined &&
    owner.name === metadata.name &&
    (owner.namespace ?? metadata.namespace) === metadata.namespace
  );
}

/** By the annotation, or where Argo CD tracks by label, by that. */
export function isMemberOf(application: KubeObject, live: KubeObject): boolean {
  return namesApplication(application, live) && !hasCopiedId(live) && isManagedByArgo(live);
}
