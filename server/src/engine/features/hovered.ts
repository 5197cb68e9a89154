import type { Declared } from '../../core/sets/declared';
import type { Field } from '../../core/sets/rendered';
import type { ConnectedCluster } from '../connected-cluster';
import type { Document } from '../documents';
import type { ObjectResult } from '../results';

/** What is under the cursor. */
export interface Hovered extends Pick<Field, 'pointer' | 'span'> {
  document: Document;
  offset: number;
  result: ObjectResult;
  cluster?: ConnectedCluster;
  declared: Declared;
}
