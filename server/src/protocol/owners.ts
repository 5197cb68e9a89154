import type { ComparisonRow } from '../core/owners/comparison';
import type { OutlineRow, ViewSubject } from '../core/owners/outline';
import type { PolicyPreview } from '../core/owners/preview';
import type { Tone } from '../core/owners/rows';
import type { LiveTarget, ObjectId, Origin } from './documents';

export type { ViewSubject };

/** Takes a `LiveTarget`, or an item of the owner tree. */
export const previewDeletionCommand = 'kubeOwnership.previewDeletion';

/** One row of the owner tree. Its texts are plain, and safe to show. */
export interface OwnerItem {
  /** The keys of the rows down to this one. They outlast changes in the cluster. */
  path: string[];
  label: string;
  description: string;
  tooltip: string;
  role: NonNullable<OutlineRow['role']> | 'object' | 'fold';
  tone: Tone;
  children: 'none' | 'closed' | 'open';
  target?: LiveTarget;
}

export interface ManifestPlace {
  uri: string;
  line: number;
  /** What is written there: the object asked for, or else its nearest owner that has a manifest. */
  title: string;
  /** The names agree only in part, as they do under a Kustomize prefix. */
  isGuess: boolean;
}

/** A deletion preview, ready to lay out. */
export interface DeletionPage {
  title: string;
  place: string;
  /** Each with the warnings that hold for it alone. */
  policies: Omit<PolicyPreview, 'objects'>[];
  rows: ComparisonRow[];
  warnings: string[];
}

/** Without an origin, a request is about the workspace's connection. Those with a token report progress. */
export interface OwnerRequests {
  /** Starts or redirects the tree's watches. `afresh` reads everything again. */
  'kubeOwnership/owners/show': {
    params: { origin?: Origin; subject: ViewSubject; afresh?: boolean; workDoneToken?: string };
    result: { source: string; notice?: string };
  };
  /** Ends them. */
  'kubeOwnership/owners/hide': { params: object; result: null };
  /** This and the next two are answered from memory. */
  'kubeOwnership/owners/children': { params: { path: string[] }; result: OwnerItem[] };
  'kubeOwnership/owners/objects': { params: object; result: { uid: string; label: string; namespace?: string }[] };
  'kubeOwnership/owners/pathTo': { params: { uid: string }; result: string[] };
  /** The one in use comes first, and is there even if namespaces may not be listed. */
  'kubeOwnership/owners/namespaces': { params: { origin?: Origin }; result: string[] };
  'kubeOwnership/owners/manifests': { params: { objects: ObjectId[] }; result: ManifestPlace[] };
  'kubeOwnership/owners/previewDeletion': { params: LiveTarget & { workDoneToken?: string }; result: DeletionPage };
}

export interface OwnerNotifications {
  /** A `notice` says what the tree may be missing. A tree `isClosed` when its connection is, and has to be shown again. */
  'kubeOwnership/owners/changed': { notice?: string; isClosed: boolean };
}
