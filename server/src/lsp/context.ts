import type { Connection } from 'vscode-languageserver';
import type { OpenFiles } from './open-files';
import type { Session } from './session';

/** What every feature is given. */
export interface ServerContext {
  connection: Connection;
  session: Session;
  files: OpenFiles;
}
