import type { ObjectId } from './documents';

/** In a `PreviewTarget`, it stands for the list of changes in place of a file. */
export const changesUri = 'kube-ownership-changes:';

/** What the uncommitted changes of the workspace will do. */
export interface Changes {
  /** As in a `Provenance`'s label. None where no cluster has been read. */
  source?: string;
  sets: ChangedSet[];
  /** What could not be checked, and other sentences on the whole. */
  notes: string[];
  /** Set where connecting would tell more. */
  isDisconnected: boolean;
}

export interface ChangedSet {
  key: string;
  name: string;
  /** "2 change, 1 deleted on merge". */
  summary: string;
  /** Those that change, are refused or have findings. */
  objects: ChangedObject[];
  /** Those that are about no object. */
  findings: ChangeFinding[];
}

export interface ChangedObject {
  object: ObjectId;
  /** As in `diff`. None where it could not be checked. */
  action?: string;
  refused: boolean;
  restarts: boolean;
  /** Whether the same would happen without the changes. */
  drift: boolean;
  findings: ChangeFinding[];
}

export interface ChangeFinding {
  code: string;
  severity: 'error' | 'warning' | 'information';
  message: string;
  uri: string;
  /** From 0. */
  line: number;
}

export interface ChangeRequests {
  /** While they are followed, `kubeOwnership/changes` is sent whenever they may be different. */
  'kubeOwnership/changes/follow': { params: { isShown: boolean }; result: null };
}

export interface ChangeNotifications {
  /** Null while the first result, or the first under new settings, is being worked out. */
  'kubeOwnership/changes': { changes: Changes | null };
}
