import { Optional } from '@marcbachmann/cel-js';
import type { Functions } from '../run';
import type { Value } from '../values';

export const optionals: Functions = {
  'optional_of(dyn)': (value: Value) => Optional.of(value),
  'optional_none()': () => Optional.none(),
  'list.first()': (items: Value[]) => Optional.of(items[0]),
  'list.last()': (items: Value[]) => Optional.of(items.at(-1)),
};
