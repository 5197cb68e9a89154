import { setFlagsFromString } from 'node:v8';
import { createConnection } from 'vscode-languageserver/node';
import { messageOf } from '../core/failure';
import { serve } from './server';

/** Serves on standard input and output, unless the editor has asked for Node's IPC channel. */
export function serveEditor(): void {
  // By default V8 lets a server's heap grow to several times what it holds. This costs a quarter of a millisecond an edit.
  setFlagsFromString('--optimize-for-size');
  const connection = process.argv.includes('--node-ipc')
    ? createConnection()
    : createConnection(process.stdin, process.stdout);
  // A fault in work that nobody waits for, such as a refresh, is no reason to take all results away.
  process.on('unhandledRejection', (error) => connection.console.error(`Internal error: ${messageOf(error)}`));
  serve(connection, process.env);
}
