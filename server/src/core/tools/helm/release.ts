import type { JsonObject } from '../../json';
import { groupKindOf, idOf, type KubeObject, type ObjectId } from '../../object';
import type { SetId } from '../plan';

export interface ReleaseName {
  namespace: string;
  name: string;
}

/** What Helm's records say that the next upgrade starts from. It holds Secret values, so none of it is shown as it is. */
export interface Release extends ReleaseName {
  /** Differs after any write to the records. */
  stamp: string;
  /** As with HELM_DRIVER=configmap. */
  isInConfigMaps: boolean;
  /** That of the last revision, even a failed one, like `status` and `serverSide`. */
  revision: number;
  status: string;
  serverSide: boolean;
  /** That revision's manifest and hooks, which an uninstall goes by. */
  lastObjects(): KubeObject[];
  /** The rest is of the deployed revision. */
  chart: string;
  chartVersion: string;
  /** The chart's own values, and its templates' texts by name. A record has no subchart's templates. */
  defaults: JsonObject;
  templates: ReadonlyMap<string, string>;
  /** What the user passed, merged into one map. */
  storedValues: JsonObject;
  objects: readonly ChartObject[];
  /** The chart, unless it has subcharts, which no record holds. */
  packed(): PackedChart | undefined;
}

/** A chart that is in no folder. */
export interface PackedChart {
  stamp: string;
  files: ReadonlyMap<string, Uint8Array>;
}

/** An object as a chart renders it, so perhaps without a namespace. */
export interface ChartObject {
  object: KubeObject;
  /** As Helm's `# Source:` line names it, less the chart's own name: `charts/db/templates/claim.yaml`. */
  template: string;
}

export function releaseId({ namespace, name }: ReleaseName): SetId {
  return { tool: 'helm', namespace, name };
}

/** "shop in blog". */
export function releaseTitle({ namespace, name }: ReleaseName): string {
  return `${name} in ${namespace}`;
}

/** The same for an object of a release, whether or not it spells out the release's namespace. */
export function memberKey(id: ObjectId, releaseNamespace: string): string {
  return [groupKindOf(id), id.namespace ?? releaseNamespace, id.name].join('/');
}

export function byMemberKey<T extends { object: KubeObject }>(all: readonly T[], namespace: string): Map<string, T> {
  return new Map(all.map((each) => [memberKey(idOf(each.object), namespace), each]));
}
