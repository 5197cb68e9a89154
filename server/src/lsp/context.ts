import type { Connection } from 'vscode-languageserver';
import type { Engine } from '../engine';
import type { OpenFiles } from './open-files';

/** What every feature is given. */
export interface ServerContext {
  connection: Connection;
  engine: Engine;
  files: OpenFiles;
  /** The editor shows our status, and implements our commands itself. */
  hasOwnInterface: boolean;
  /** The editor can be told to ask for hints and lenses again. */
  asksAgain: boolean;
}
