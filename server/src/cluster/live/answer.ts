import { Failure } from '../../core/failure';
import { isMap, type Json, type JsonObject, stringAt } from '../../core/json';
import { plainText } from '../../core/text/escape';
import { truncate } from '../../core/text/phrases';

export interface Answer {
  code: number;
  /** Nothing unless it is a JSON object. */
  body?: JsonObject;
  warnings: string[];
  /** In milliseconds. */
  retryAfter?: number;
}

export function parseJson(text: string): JsonObject | undefined {
  try {
    const value = JSON.parse(text) as Json;
    return isMap(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The API server's own account of an error. A proxy's error page has none. */
export function statusOf({ body }: Answer): JsonObject | undefined {
  return body?.kind === 'Status' ? body : undefined;
}

/** The body of a successful answer. `action` completes "could not …". */
export function bodyOf(answer: Answer, context: string, action: string): JsonObject {
  if (answer.code < 300 && answer.body) return answer.body;
  throw failureOf(answer, context, action);
}

export function failureOf(answer: Answer, context: string, action: string): Failure {
  const { code } = answer;
  const message = stringAt(statusOf(answer), 'message')?.replace(/\.$/, '');
  const detail = message ? `${code}: ${plainText(truncate(message, 400))}` : `HTTP ${code}`;
  if (code === 403)
    return new Failure(
      'forbidden',
      `Context "${context}" may not ${action} (${detail}). Ask for that right, or use another context or a snapshot.`,
    );
  if (code === 429)
    return new Failure(
      'server-error',
      `The API server of "${context}" is too busy to ${action} (${detail}). Try again shortly.`,
    );
  const advice =
    message || code >= 500
      ? 'Try again shortly.'
      : 'Check that the server URL in the kubeconfig is that of an API server.';
  return new Failure('server-error', `The API server of "${context}" could not ${action} (${detail}). ${advice}`);
}
