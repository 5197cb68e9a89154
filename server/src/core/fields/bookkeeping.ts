import { lastAppliedAnnotation } from '../object';
import { FieldSet } from './field-set';
import { fieldPath } from './path';

const serverMetadata = ['managedFields', 'resourceVersion', 'generation', 'uid', 'creationTimestamp', 'selfLink'];

/** What the server and kubectl keep up by themselves. A change in it is no news to anybody. */
export const serverBookkeeping: FieldSet = FieldSet.of([
  fieldPath('status'),
  fieldPath('metadata', 'annotations', lastAppliedAnnotation),
  ...serverMetadata.map((name) => fieldPath('metadata', name)),
]);
