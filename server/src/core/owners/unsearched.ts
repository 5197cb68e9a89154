import { groupBy } from '../maps';
import { countOf, listOf } from '../text/phrases';

/** A kind that could not be read, or, without `kind`, an API group that did not say which kinds it has. */
export interface Unsearched {
  apiVersion: string;
  kind?: string;
  reason: 'forbidden' | 'unavailable';
  message: string;
}

export interface Coverage {
  unsearched: Unsearched[];
  fromSnapshot: boolean;
}

export function nameOfUnsearched({ apiVersion, kind }: Unsearched): string {
  return kind ?? apiVersion;
}

/** What a search left out, in sentences. */
export function describeCoverage({ unsearched, fromSnapshot }: Coverage): string[] {
  const parts = [...groupBy(unsearched, ({ reason }) => reason)].map(
    ([reason, kinds]) => `${listOf(kinds.map(nameOfUnsearched))} (${reason})`,
  );
  const count = countOf(unsearched.length, 'kind was', 'kinds were');
  return [
    ...(parts.length > 0 ? [`${count} not searched, so there may be more: ${parts.join('; ')}.`] : []),
    ...(fromSnapshot ? ['Only what is in the snapshot was searched.'] : []),
  ];
}
