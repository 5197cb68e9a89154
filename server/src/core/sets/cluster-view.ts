import type { KubeObject } from '../object';
import type { Resource } from '../resource';

/** What a template can ask about a cluster without naming an object. */
export interface Capabilities {
  version: { major: string; minor: string; gitVersion: string };
  /** Each kind in every version that is served. A group's preferred version comes first. */
  resources: readonly Resource[];
  /** Such as `deployments/scale`, whose kind a template can ask for too. */
  subresources?: readonly Resource[];
}

/** One object, or without a name, all of a kind. */
export interface Lookup {
  resource: Resource;
  namespace?: string;
  name?: string;
}

/** All that a renderer gets to see of a cluster. */
export interface ClusterView extends Capabilities {
  find(lookup: Lookup): Promise<KubeObject[]>;
}
