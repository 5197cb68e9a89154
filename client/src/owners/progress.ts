import { randomUUID } from 'node:crypto';
import type { Server } from '../server';

/** Runs a request that takes a work-done token, and passes on what the server says of its progress. */
export async function reporting<T>(
  server: Server,
  onMessage: (message: string) => void,
  send: (workDoneToken: string) => Promise<T>,
): Promise<T> {
  const [client, { WorkDoneProgress }] = await Promise.all([server.client(), import('vscode-languageclient/node')]);
  const token = randomUUID();
  const listener = client.onProgress(WorkDoneProgress.type, token, ({ message = '' }) => onMessage(message));
  return send(token).finally(() => void listener.dispose());
}
