import { type CancellationToken, type Connection, LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import { asFailure } from '../core/failure';
import type { Notifications, Requests } from '../protocol';

/** Answers a custom request. `signal` aborts when the editor cancels it. */
export function onRequest<M extends keyof Requests>(
  connection: Connection,
  method: M,
  handler: (
    params: Requests[M]['params'],
    signal: AbortSignal,
  ) => Promise<Requests[M]['result']> | Requests[M]['result'],
): void {
  connection.onRequest(method, async (params: Requests[M]['params'], token: CancellationToken) => {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    try {
      return await handler(params, cancellation.signal);
    } catch (error) {
      if (cancellation.signal.aborted) return new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
      return new ResponseError(LSPErrorCodes.RequestFailed, asFailure(error).message);
    }
  });
}

export function notify<M extends keyof Notifications>(
  connection: Connection,
  method: M,
  params: Notifications[M],
): void {
  void connection.sendNotification(method, params);
}
