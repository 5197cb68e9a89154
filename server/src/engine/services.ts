import type { Refreshes } from '../core/revisions';
import type { Workspace } from '../workspace/workspace';
import type { Connections } from './connections';
import type { Policy } from './policy';

/** What every check draws on. */
export interface Services {
  workspace: Workspace;
  policy: Policy;
  connections: Connections;
  refreshes: Refreshes;
}
