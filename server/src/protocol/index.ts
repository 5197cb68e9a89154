import type { ChangeNotifications, ChangeRequests } from './changes';
import type { BlameLine, ChartTarget, FileStatus, ObjectId, PreviewTarget, Provenance } from './documents';
import type { OwnerNotifications, OwnerRequests } from './owners';

export * from './changes';
export * from './documents';
export * from './owners';
export * from './settings';

/** Every custom request, from the editor to the server. One that cannot be answered fails with a message for the user. */
export interface Requests extends OwnerRequests, ChangeRequests {
  /** Reads the kubeconfig, and contacts nothing. */
  'kubeOwnership/contexts': {
    params: object;
    result: { current?: string; contexts: readonly { name: string; server: string; namespace?: string }[] };
  };
  /** The text of a document in one of `schemes`. */
  'kubeOwnership/content': { params: { uri: string }; result: string };
  'kubeOwnership/objectAt': { params: { uri: string; line: number }; result: ObjectId | null };
  /** Also for an object that has left the file's set. `action` is as in `diff`. */
  'kubeOwnership/preview': {
    params: PreviewTarget;
    result: {
      action: string;
      refused: boolean;
      before: string;
      after: string;
      afterLabel: string;
      provenance?: Provenance;
    };
  };
  /** `withParents` adds the owners of a map or a list item itself, on its first line. */
  'kubeOwnership/blame': { params: { uri: string; withParents?: boolean }; result: BlameLine[] };
  /** The chart that a file belongs to, with the release that the file is checked as. */
  'kubeOwnership/chartOf': { params: { uri: string }; result: ChartTarget };
  /** Publishes diagnostics for every manifest in the workspace. Takes a work-done token, and can be cancelled. */
  'kubeOwnership/checkWorkspace': {
    params: { workDoneToken?: string };
    result: { objects: number; findings: number; unchecked: number; notDeployed?: number };
  };
  /** Drops every connection and cache. */
  'kubeOwnership/reconnect': { params: object; result: null };
}

/** Every custom notification, from the server to the editor. */
export interface Notifications extends OwnerNotifications, ChangeNotifications {
  'kubeOwnership/status': FileStatus;
  'kubeOwnership/contentChanged': { uri: string };
}
