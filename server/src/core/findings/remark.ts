import type { Basis } from '../apply/outcome';
import type { Path } from '../fields/path';
import type { Json, Pointer } from '../json';
import type { Fix } from './fix';

export type Severity = 'error' | 'warning' | 'information';

/** A finding without its code, which the registry adds. */
export interface Remark {
  /** Plain text that reads like a colleague's remark: what will happen, why, what to do. Adapters escape it. */
  message: string;
  /** Where it belongs in the manifest. */
  pointer: Pointer;
  /** Set where it is lower than the code's usual one. */
  severity?: Severity;
  path?: Path;
  /** The other managers involved. */
  managers?: string[];
  live?: Json;
  after?: Json;
  /** `local`, unless it says otherwise. */
  basis?: Basis;
  /** Safest first. */
  fixes?: Fix[];
}
