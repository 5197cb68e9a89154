import { isMap } from '../../json';
import { type KubeObject, labelOf } from '../../object';

export const fluxManager = 'kustomize-controller';
export const fluxPrefix = 'kustomize.toolkit.fluxcd.io';
export const ownerLabels = { labels: [`${fluxPrefix}/name`, `${fluxPrefix}/namespace`] };

export function kustomizationOf(object: KubeObject | undefined): { name: string; namespace: string } | undefined {
  const [name, namespace] = ownerLabels.labels.map((label) => labelOf(object, label));
  return name && namespace ? { name, namespace } : undefined;
}

export function looksLikeFlux(manifest: KubeObject): boolean {
  const { labels, annotations } = manifest.metadata;
  return [labels, annotations].some(
    (map) => isMap(map) && Object.keys(map).some((key) => key.startsWith(`${fluxPrefix}/`)),
  );
}
