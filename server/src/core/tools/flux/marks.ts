import { isMap } from '../../json';
import { annotationOf, type KubeObject, labelOf } from '../../object';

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

/** Flux takes its instructions from a label or an annotation, in any letter case. */
export function says(object: KubeObject | undefined, name: string, value: string): boolean {
  const given = [labelOf(object, `${fluxPrefix}/${name}`), annotationOf(object, `${fluxPrefix}/${name}`)];
  return given.some((each) => each?.toLowerCase() === value.toLowerCase());
}
