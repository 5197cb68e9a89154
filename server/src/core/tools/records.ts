import { isMap, type JsonObject, listAt } from '../json';
import type { KubeObject } from '../object';
import { listOf } from '../text/phrases';

/** What tools keep about an object elsewhere in the cluster. A record is absent where it was not called for. */
export interface ToolRecords {
  helm?: HelmRecord | Unread;
  argocd?: ArgoRecord | Unread;
  flux?: FluxRecord | Unread;
}

export const noRecords: ToolRecords = {};

export interface HelmRecord {
  /** The mode that the next upgrade inherits. */
  serverSide: boolean;
  /** The object in the release's manifest, if it is there. A Secret's values are blank. */
  previous?: KubeObject;
}

export interface ArgoRecord {
  application: KubeObject;
  /** In force for this object: the Application's, overridden by the object's annotation. Each is `Name=value`. */
  syncOptions: readonly string[];
}

export interface FluxRecord {
  kustomization: KubeObject;
}

export interface Unread {
  /** What is missing and why, as a clause: "the Application shop was not found". */
  unread: string;
}

export function ifRead<T extends object>(record: T | Unread | undefined): T | undefined {
  return record && 'unread' in record ? undefined : record;
}

/** The note for those of a tool's settings that are in use, and rewrite manifests on their way to the cluster. */
export function rewritingNotes(holder: string, settings: Partial<JsonObject>): string[] {
  const used = Object.entries(settings).flatMap(([name, value]) =>
    (isMap(value) ? Object.keys(value) : listAt(value)).length > 0 ? name : [],
  );
  return used.length > 0
    ? [`The prediction leaves out ${holder}'s ${listOf(used)}, which can change what is applied.`]
    : [];
}

/** The note for a record that could not be read: why, and what was assumed in its place. */
export function fallbackNotes(record: object | Unread | undefined, assumption: string): string[] {
  return record && 'unread' in record ? [`${assumption}, because ${record.unread}.`] : [];
}
