import { isMap, type JsonObject, listAt } from '../json';
import { listOf } from '../text/phrases';
import type { ArgoRecord } from './argocd/record';
import type { FluxRecord } from './flux/record';
import type { HelmRecord } from './helm/record';
import type { Unread } from './unread';

/** What tools keep about an object elsewhere in the cluster. A record is absent where it was not called for. */
export interface ToolRecords {
  helm?: HelmRecord | Unread;
  argocd?: ArgoRecord;
  flux?: FluxRecord | Unread;
}

export const noRecords: ToolRecords = {};

/** The note for those of a tool's settings that are in use, and rewrite manifests on their way to the cluster. */
export function rewritingNotes(holder: string, settings: Partial<JsonObject>): string[] {
  const used = Object.entries(settings).flatMap(([name, value]) =>
    (isMap(value) ? Object.keys(value) : listAt(value)).length > 0 ? name : [],
  );
  return used.length > 0
    ? [`The prediction leaves out ${holder}'s ${listOf(used)}, which can change what is applied.`]
    : [];
}
