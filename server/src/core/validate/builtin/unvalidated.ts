import type { Versions } from './rule';

/**
 * Fields, by type, beneath which the server does not apply the usual rules: `always`, or outside the given versions.
 * Also the enums that OpenAPI publishes and the server does not enforce, or that are still growing.
 */
export const unvalidated: ReadonlyMap<string, Versions | 'always'> = new Map<string, Versions | 'always'>([
  ['apps.v1.StatefulSetSpec.template', { since: 34 }],
  ['apps.v1.StatefulSetSpec.volumeClaimTemplates', { since: 34 }],
  ['storage.v1.StorageClass.reclaimPolicy', 'always'],
  ['autoscaling.v2.MetricIdentifier.selector', 'always'],
  ['core.v1.Toleration.operator', { until: 34 }],
]);
