import type { Rejection } from '../apply/outcome';
import { startsWith } from '../fields/path';
import { builtinViolations } from './builtin';
import { type Attempt, rejectionOf } from './placement';

/** The server's rejections, with ours in place of each that a built-in rule explains. Ours know the file and the live object. */
export function reworded(fromServer: readonly Rejection[], attempt: Attempt): Rejection[] {
  const ours = builtinViolations(attempt).map((violation) => rejectionOf(violation, attempt));
  const told = fromServer.flatMap((rejection) => {
    const explanations = ours.filter((each) => explains(each, rejection));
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
