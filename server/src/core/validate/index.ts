import type { Outcome } from '../apply/outcome';
import { type Attempt, rejectionOf } from './placement';
import type { Validator } from './validator';

/** The outcome of a write, once the validators have seen its result. */
export function validated(
  outcome: Outcome,
  { live, sent, shape }: Omit<Attempt, 'object'>,
  validators: readonly Validator[],
): Outcome {
  const { result: object } = outcome;
  if (!object || validators.length === 0) return outcome;
  const attempt = { object, live, sent, shape };
  const validations = validators.map((validate) => validate(attempt));
  const rejections = validations.flatMap(({ violations }) => violations.map((each) => rejectionOf(each, attempt)));
  return {
    ...outcome,
    rejections,
    result: rejections.length > 0 ? undefined : object,
    warnings: validations.flatMap(({ warnings = [] }) => warnings),
    skipped: validations.flatMap(({ skipped = [] }) => skipped),
  };
}
