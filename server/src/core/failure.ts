export type FailureReason =
  | 'not-connected'
  | 'kubeconfig'
  | 'credentials'
  | 'unreachable'
  | 'unauthorized'
  | 'forbidden'
  | 'server-error'
  | 'unknown-kind'
  | 'not-found'
  | 'snapshot'
  | 'config'
  | 'file'
  | 'render';

/** Something expected that stops the work. The message is for the user: what happened, then what to do. */
export class Failure extends Error {
  constructor(
    readonly reason: FailureReason,
    message: string,
  ) {
    super(message);
    this.name = 'Failure';
  }
}

/** For `promise.catch(asFailure)`: turns a Failure into a value and lets real faults through. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  throw error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
