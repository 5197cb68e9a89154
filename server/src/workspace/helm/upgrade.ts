import type { Failure } from '../../core/failure';
import type { KubeObject } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import type { Capabilities, ClusterView, Lookup } from '../../core/sets/cluster-view';
import type { Release } from '../../core/tools/helm/release';
import type { ValuesSource } from '../../core/values/sources';

/** What a chart is rendered against, beside its files. */
export interface Upgrade {
  /** Equal for upgrades that render alike. */
  stamp: string;
  isFirstInstall: boolean;
  /** None where there is no record, or it cannot be read. */
  release?: Release;
  /** Set where the stored values are reused: the files that gave some of them. */
  sources?: readonly ValuesSource[];
  cluster?: ClusterAccess;
}

export interface ClusterAccess {
  capabilities: Capabilities;
  /** A Failure where the answer cannot be known. */
  find(lookup: Lookup, inputs: Inputs): Promise<KubeObject[] | Failure>;
  /** Lends the URL at which a program gets the view. */
  relay<T>(view: ClusterView, use: (url: string) => Promise<T>): Promise<T>;
}

export const withoutCluster: Upgrade = { stamp: '', isFirstInstall: true };
