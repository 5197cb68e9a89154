import { countOf, listOf } from '../text/phrases';
import { groupBy } from './walk';

/** A kind that could not be read, or, without `kind`, an API group that did not say which kinds it has. */
export interface Unsearched {
  apiVersion: string;
  kind?: string;
  reason: 'forbidden' | 'unavailable';
  message: string;
}

export function nameOfUnsearched({ apiVersion, kind }: Unsearched): string {
  return kind ?? apiVersion;
}

/** "2 kinds were not searched, so there may be more: Secret (forbidden); metrics.k8s.io/v1beta1 (unavailable)." */
export function describeUnsearched(unsearched: readonly Unsearched[]): string {
  const parts = [...groupBy(unsearched, ({ reason }) => reason)].map(
    ([reason, kinds]) => `${listOf(kinds.map(nameOfUnsearched))} (${reason})`,
  );
  const count = countOf(unsearched.length, 'kind was', 'kinds were');
  return `${count} not searched, so there may be more: ${parts.join('; ')}.`;
}
