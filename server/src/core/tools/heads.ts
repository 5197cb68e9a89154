import type { KubeObject } from '../object';
import type { ToolName } from './plan';

export type HeadKindName = 'Application' | 'Kustomization' | 'HelmRelease' | 'Release' | 'ApplySet';

/** One way in which a set shows in a cluster. Its head stands above the members in the owner graph. */
export interface HeadKind {
  name: HeadKindName;
  tool: ToolName;
  /** Any version of its API group. It is made up for a kind that no cluster serves. */
  apiVersion: string;
  /** An object with a spec; any object with a label; or no object at all, but records. */
  form: 'declaration' | 'parent' | 'records';
  /** Set where it runs a set of another kind, whose marks its members have. */
  runs?: HeadKindName;
  /** How the labels and annotations begin that its rules read. */
  markPrefixes: readonly string[];
  /** When its tool applies the set, to end a sentence: "at its next sync". */
  nextApply: string;
  isHead(object: KubeObject): boolean;
  setNamedBy(live: KubeObject): Omit<NamedSet, 'kind'> | undefined;
}

export interface HeadName {
  kind: HeadKindName;
  /** None where the marks leave it out. */
  namespace?: string;
  name: string;
}

/** A set, as an object's marks name it. */
export interface NamedSet extends HeadName {
  /** The marks may have been copied from a member, so they count only if the set lists the object too. */
  mayBeCopied?: boolean;
  /** The object is one in which the tool keeps its record of the set. */
  isRecord?: boolean;
  /** The manager that has set the mark which spares it, where that is not the set's tool. */
  sparedBy?: string;
  /** The object is a member of this other set, which the named one runs. */
  through?: HeadName;
}

export function headKey({ kind, namespace = '', name }: HeadName): string {
  return `${kind}/${namespace}/${name}`;
}

/** Controllers copy labels and annotations to what they make. */
export function isMadeByController(live: KubeObject): boolean {
  return live.kind === 'Endpoints' || (live.metadata.ownerReferences?.length ?? 0) > 0;
}
