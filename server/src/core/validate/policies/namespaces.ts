import { equal, mapAt } from '../../json';
import { type KubeObject, labelOf } from '../../object';
import type { Labels } from '../selectors';

/** An object's namespace as the cluster has it and as the files declare it. Either may be applied first. */
export interface NamespaceVersions {
  live?: KubeObject;
  declared?: KubeObject;
}

const nameLabel = 'kubernetes.io/metadata.name';

/** A label is known where the versions agree on it. The one that holds the name needs no reading. */
export function labelsOfNamespace(name: string, { live, declared }: NamespaceVersions): Labels {
  const versions = [live, declared].filter((version) => version !== undefined);
  return (key) => {
    if (key === nameLabel) return name;
    const [value, ...others] = new Set(versions.map((version) => labelOf(version, key) ?? null));
    return others.length === 0 ? value : undefined;
  };
}

/** The live namespace, unless the files are about to change it. */
export function settledNamespace({ live, declared }: NamespaceVersions): KubeObject | undefined {
  const isKept = (part: string): boolean =>
    Object.entries(mapAt(declared, 'metadata', part)).every(([key, value]) =>
      equal(value, mapAt(live, 'metadata', part)[key]),
    );
  return isKept('labels') && isKept('annotations') ? live : undefined;
}
