import { createConnection } from 'vscode-languageserver/node';
import { serve } from './server';

/** Serves on standard input and output, unless the editor has asked for Node's IPC channel. */
export function serveEditor(): void {
  serve(
    process.argv.includes('--node-ipc') ? createConnection() : createConnection(process.stdin, process.stdout),
    process.env,
  );
}
