import type { NoRequest, Patch } from '../apply/client-side';
import type { FieldSet } from '../fields/field-set';
import type { Manager } from '../fields/managers';
import type { Pointer } from '../json';
import type { KubeObject } from '../object';
import type { Ignoring } from './argocd/ignoring';

export type ToolName = 'kubectl' | 'helm' | 'argocd' | 'flux';

/** What one tool applies and prunes together: a release, an Application, a Kustomization. */
export interface SetId {
  tool: ToolName;
  namespace?: string;
  name: string;
}

export const applierNames = [
  'kubectl-server-side',
  'kubectl-client-side',
  'helm-server-side',
  'helm-client-side',
  'argocd-server-side',
  'argocd-client-side',
  'flux',
  'server-side',
] as const;

export type ApplierName = (typeof applierNames)[number];

/** How the user says that a file is applied. */
export interface ApplierChoice {
  applier: ApplierName | 'auto';
  fieldManager?: string;
  forceConflicts?: boolean;
}

/** What one tool will do to one object. */
export interface Plan {
  applier: ApplierName;
  /** The tool as a sentence names it: "kubectl", "Argo CD". */
  tool: string;
  manager: string;
  mechanism: 'server-side' | 'client-side' | 'replace' | 'skip';
  force: boolean;
  /** The manifest with the tool's own additions. Lists keep the file's order. */
  sent: KubeObject;
  /** What the tool sent before or adopts now. Whatever of this is missing from `sent` is dropped. */
  previous: FieldSet;
  /** Set where `previous` lacks whatever other managers have changed since. */
  isPreviousGuessed?: boolean;
  /** The live entries that are this tool, now or under an earlier identity. They are not other managers. */
  own: readonly Manager[];
  /** The live entries that it takes over, its own earlier identities included. */
  adopted: readonly Manager[];
  /** The tool's own labels and annotations, which are never reported. */
  bookkeeping: FieldSet;
  /** Whether the tool applies again by itself, undoing manual edits. */
  reconciles: boolean;
  /** Under `auto`, why this tool was picked, as a clause: "helm owns most of its fields". */
  reason?: string;
  /** Under `auto`, the other choices that the object's history allows, where it does not settle the matter. */
  alternatives: readonly ApplierChoice[];
  /** Sentences that the user should read with the prediction: a fallback taken, why the object is skipped. */
  notes: readonly string[];
  /** The requests, which the local model plays and the dry run confirms. */
  procedure: Procedure;
  /** Whether the tool deletes the object and creates it again when the server finds the change invalid. */
  recreates: boolean;
  /** Whether it then puts the old object back, if the new one is invalid too. */
  restores?: boolean;
  /** Set where it deletes and creates the object in any case: why, as a sentence without its full stop. */
  recreation?: string;
  /** Set for an object that the tool runs around an apply, and does not keep in the set. */
  isHook?: boolean;
  /** Where the tool's record of what it sent cannot be edited, how to leave it behind by going server-side. */
  wayToServerSide?: string;
  /** What ignore rules hide of an existing object. */
  ignoring?: Ignoring;
  /** Set where the tool is told to leave live values alone: the places in the manifest that this is meant for. */
  spared?: readonly Pointer[];
}

export type Procedure = ServerSideProcedure | Patch | { type: 'create' | 'replace'; body: KubeObject } | NoRequest;

/** An apply of `sent`, and the rewriting of managedFields around it. */
export interface ServerSideProcedure {
  type: 'apply';
  takeover?: Takeover;
  /** kubectl's habit: afterwards it adopts whoever wrote the last-applied annotation, and applies again. */
  migrates: boolean;
}

/** What a tool does to the live object before it applies. */
export interface Takeover {
  managers: readonly Manager[];
  /** Labels and annotations that it removes. */
  removes: FieldSet;
  /** Whether it first dry-runs the apply on the untouched object, and stops if that is refused. */
  rehearsed: boolean;
}
