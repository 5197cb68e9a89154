import type { Rejection } from '../apply/outcome';
import { startsWith } from '../fields/path';
import { traitsOf } from '../fields/shape';
import { builtinViolations } from './builtin';
import { type Attempt, rejectionOf } from './placement';
import type { Validator, Violation } from './validator';

/** The server's rejections, with ours in place of each that one of our rules explains. Ours know the file and the live object. */
export function reworded(
  fromServer: readonly Rejection[],
  attempt: Attempt,
  validators: readonly Validator[],
): Rejection[] {
  const placed = (violations: Violation[]): Rejection[] =>
    violations.map((violation) => rejectionOf(violation, attempt));
  // The server has refused, so it does not matter here whether every version would.
  const builtin = placed(builtinViolations(attempt));
  const all = placed(validators.flatMap((validate) => validate(attempt).violations));
  const told = fromServer.flatMap((rejection) => {
    const explanations = [
      ...builtin.filter((each) => explains(each, rejection)),
      ...all.filter((each) => isSamePublishedRule(each, rejection, attempt)),
    ];
    return explanations.length > 0 ? explanations : [rejection];
  });
  return [...new Set(told)];
}

function explains(ours: Rejection, { path, cause }: Rejection): boolean {
  // For these the server often names a field that no file has, such as spec.persistentvolumesource.
  if (cause?.type === 'immutable' || ours.cause?.type === 'immutable') return cause?.type === ours.cause?.type;
  if (!path?.length || cause) return false;
  return (ours.culprits ?? []).some((culprit) => startsWith(culprit.path, path) || startsWith(path, culprit.path));
}

/** A CRD's rule is known by its author's message, and a policy by its name. */
function isSamePublishedRule(ours: Rejection, { message, cause }: Rejection, { shape }: Attempt): boolean {
  if (ours.cause?.type === 'policy') return cause?.type === 'policy' && cause.policy === ours.cause.policy;
  return traitsOf(shape).custom && ours.path?.[0] !== 'f:metadata' && message.endsWith(`: ${ours.message}`);
}
