import type { Manager } from '../../fields/managers';
import { annotationOf, type KubeObject, labelOf } from '../../object';
import { mainEntries } from '../entries';

export const managedBy = 'app.kubernetes.io/managed-by';
const releaseName = 'meta.helm.sh/release-name';
const releaseNamespace = 'meta.helm.sh/release-namespace';
export const releaseAnnotations = [releaseName, releaseNamespace];
export const resourcePolicy = 'helm.sh/resource-policy';
/** Flux's controller for HelmReleases, which embeds Helm and adds labels of its own. */
export const helmController = 'helm-controller';
const helmReleaseNamespace = 'helm.toolkit.fluxcd.io/namespace';
export const helmReleaseLabels = ['helm.toolkit.fluxcd.io/name', helmReleaseNamespace];

/** Programs that embed Helm write under their own names: helm-controller, terraform-provider-helm. Newest first. */
export function helmEntries(live: KubeObject | undefined): Manager[] {
  const entries = mainEntries(live).filter(({ name }) => /\bhelm/i.test(name));
  return entries.sort((a, b) => (b.time ?? '').localeCompare(a.time ?? ''));
}

/** The release that an object belongs to, and the namespaces in which its records can be. */
export function releaseOf(object: KubeObject | undefined): { name: string; namespaces: string[] } | undefined {
  const name = annotationOf(object, releaseName);
  const namespace = annotationOf(object, releaseNamespace);
  if (!name || !namespace) return undefined;
  return { name, namespaces: [...new Set([labelOf(object, helmReleaseNamespace) ?? namespace, namespace])] };
}

export function looksLikeHelm(manifest: KubeObject): boolean {
  return labelOf(manifest, managedBy) === 'Helm' || labelOf(manifest, 'helm.sh/chart') !== undefined;
}
