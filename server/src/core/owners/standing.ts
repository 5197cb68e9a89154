import type { Pointer } from '../json';
import type { OwnerReference } from '../object';
import type { OwnerNode } from './node';

/** What the cluster says to a reference that is written in a manifest. */
export type Standing =
  | { state: 'valid'; owner: OwnerNode }
  /** An object of that name is there, with another uid. */
  | { state: 'other-uid'; owner: OwnerNode }
  /** The uid is that of an object with another name, or in another namespace. */
  | { state: 'other-name' | 'other-namespace'; owner: OwnerNode }
  | { state: 'missing' | 'unserved' | 'wrong-scope' }
  | { state: 'unread'; why: string };

export interface CheckedReference {
  reference: OwnerReference;
  pointer: Pointer;
  standing: Standing;
}
