import type { KubeObject } from '../../object';

export interface FluxRecord {
  kustomization: KubeObject;
}
