import type { V1APIResource } from '@kubernetes/client-node/dist/gen/models/V1APIResource.js';

/** A kind in one API version, as discovery describes it. */
export interface Resource extends Required<Pick<V1APIResource, 'kind' | 'namespaced' | 'shortNames' | 'verbs'>> {
  apiVersion: string;
  plural: string;
  singular: string;
}
