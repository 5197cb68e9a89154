import { expect, it } from 'vitest';
import { FieldSet } from '../../../server/src/core/fields/field-set';
import { formatPath } from '../../../server/src/core/fields/path';

const nested = (depth) => Array.from({ length: depth }).reduce((beneath) => ({ 'f:a': beneath }), {});

it('reads fieldsV1 that is deeper than any manifest', () => {
  expect(FieldSet.fromFieldsV1(nested(400)).paths()).toMatchObject([{ length: 400 }]);
});

it('passes over a branch that is deep enough to overflow the stack, and keeps the rest', () => {
  const fields = FieldSet.fromFieldsV1({ 'f:deep': nested(100_000), 'f:spec': { 'f:replicas': {} } });
  expect(fields.paths().map(formatPath)).toEqual(['.spec.replicas']);
});
