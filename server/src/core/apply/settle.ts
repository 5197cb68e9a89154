import { type Shape, traitsOf } from '../fields/shape';
import type { KubeObject } from '../object';
import { decodeBuiltin } from './decode-builtin';
import { withoutUnknown, withSchemaDefaults } from './decode-custom';
import { withServerValues } from './server-values';

/** An object as the server would store it over `live`: defaulted, normalised, and with what the server keeps. */
export function settle(object: KubeObject, shape: Shape, live?: KubeObject): KubeObject {
  return withServerValues(decode(object, shape, live), shape, live);
}

/** The first half of settling. An Update owns what this adds, but not what the server keeps or allocates later. */
export function decode(object: KubeObject, shape: Shape, live: KubeObject | undefined): KubeObject {
  const decoded = traitsOf(shape).custom
    ? withSchemaDefaults(withoutUnknown(object, shape), shape)
    : decodeBuiltin(object, shape, live);
  return decoded as KubeObject;
}
