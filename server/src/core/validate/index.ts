import type { Outcome } from '../apply/outcome';
import { followPointer } from '../fields/navigate';
import type { Validator, Write } from './validator';

/** The outcome of a write, once the validators have seen its result. */
export function validated(
  outcome: Outcome,
  { live, shape }: Omit<Write, 'object'>,
  validators: readonly Validator[],
): Outcome {
  const { result: object } = outcome;
  if (!object || validators.length === 0) return outcome;
  const validations = validators.map((validate) => validate({ object, live, shape }));
  const rejections = validations
    .flatMap(({ violations }) => violations)
    .map(({ at, ...violation }) => ({ ...violation, path: followPointer(object, shape, at).path }));
  return {
    ...outcome,
    rejections,
    result: rejections.length > 0 ? undefined : object,
    warnings: validations.flatMap(({ warnings = [] }) => warnings),
    skipped: validations.flatMap(({ skipped = [] }) => skipped),
  };
}
