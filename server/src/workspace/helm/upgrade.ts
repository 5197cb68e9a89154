import type { Failure } from '../../core/failure';
import type { JsonObject, Pointer } from '../../core/json';
import type { KubeObject } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import type { Capabilities, ClusterView, Lookup } from '../../core/sets/cluster-view';
import type { Location } from '../../core/sets/rendered';
import type { PackedChart, Release } from '../../core/tools/helm/release';
import type { ValuesSource } from '../../core/values/sources';
import type { Cursor } from '../cursor';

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
  /** Set where a controller renders the chart. */
  declared?: DeclaredChart;
}

export interface DeclaredChart {
  /** Stands for what has no line of its own. */
  place: Location;
  /** These override the values files. */
  layers: readonly Layer[];
  /** What they gave when the set was last applied. */
  formerValues?: JsonObject;
  /** Those of the values that come from a Secret. */
  secretValues?: JsonObject;
  /** Set where the chart is not in the workspace. */
  packed?: PackedChart;
  /** Further flags of `helm template`. */
  flags?: readonly string[];
  takesPart?(object: KubeObject): boolean;
}

/** Values that are written in one place. */
export interface Layer {
  root: Cursor;
  /** The keys under which they count, as for a subchart's file. */
  prefix: Pointer;
  /** Where `root` is in its document. None where it cannot be edited. */
  home?: Pointer;
  values: JsonObject;
}

export interface ClusterAccess {
  capabilities: Capabilities;
  /** A Failure where the answer cannot be known. */
  find(lookup: Lookup, inputs: Inputs): Promise<KubeObject[] | Failure>;
  /** Lends the URL at which a program gets the view. */
  relay<T>(view: ClusterView, use: (url: string) => Promise<T>): Promise<T>;
}

export const withoutCluster: Upgrade = { stamp: '', isFirstInstall: true };
