import type { KubeObject } from '../../object';

export interface HelmRecord {
  /** The mode that the next upgrade inherits. */
  serverSide: boolean;
  /** The object in the release's manifest, if it is there. A Secret's values are blank. */
  previous?: KubeObject;
}
