import type { ComparisonRow, Notice } from '../core/owners/comparison';
import type { OutlineRow, ViewSubject } from '../core/owners/outline';
import type { PolicyPreview } from '../core/owners/preview';
import type { Tone } from '../core/owners/row-marks';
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
  narrow?: NarrowRow;
  /** It is under a set that it is a member of, and not under an owner. */
  isMember?: boolean;
  isSet?: boolean;
  /** A set that has no live YAML, and one that is known only by its members' marks. */
  isStandIn?: boolean;
  isAbsent?: boolean;
}

/** A row's texts for a narrow view, with what matters first. */
export interface NarrowRow {
  label: string;
  description: string;
  /** Further lines, for an answer that does not fit on one. */
  lines: string[];
}

export interface ManifestPlace {
  uri: string;
  line: number;
  /** What is written there: the object asked for, or else its nearest owner that has a manifest. */
  title: string;
  /** It has a like name, but no set that is meant for this cluster renders the object from it. */
  isGuess: boolean;
}

/** A deletion preview, ready to lay out. */
export interface DeletionPage {
  title: string;
  place: string;
  /** Each with the warnings that hold for it alone. */
  policies: Omit<PolicyPreview, 'objects' | 'caveats'>[];
  /** They come to the same end. */
  policiesAgree: boolean;
  rows: ComparisonRow[];
  warnings: string[];
  /** All the warnings, the policies' own included, and the caveats, in the order to show them. */
  notices: Notice[];
}

/** How far a real deletion of a previewed object has come. */
export type DeletionProgress = 'not-begun' | 'terminating' | 'deleted';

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
  'kubeOwnership/owners/manifests': { params: { objects: ObjectId[]; origin?: Origin }; result: ManifestPlace[] };
  /** With `follow`, any text of the client's, the target is watched until the next such preview or `closePreview`. */
  'kubeOwnership/owners/previewDeletion': {
    params: LiveTarget & { follow?: string; workDoneToken?: string };
    result: DeletionPage;
  };
  'kubeOwnership/owners/closePreview': { params: object; result: null };
}

export interface OwnerNotifications {
  /** A `notice` says what the tree may be missing. A tree `isClosed` when its connection is, and has to be shown again. */
  'kubeOwnership/owners/changed': { notice?: string; isClosed: boolean };
  'kubeOwnership/owners/deletionChanged': { follow: string; progress: DeletionProgress };
}
