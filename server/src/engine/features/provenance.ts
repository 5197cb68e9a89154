import type { Origin } from '../../core/origin';
import { type Provenance, provenance } from '../../core/provenance';
import type { DocumentResult } from '../check-document';
import { liveOf, type ObjectResult } from '../results';

/** None where the document is checked against nothing. */
export function provenanceOf({ link, objects, otherResults }: DocumentResult): Provenance | undefined {
  const all = [...objects, ...otherResults.flatMap((set) => set.objects)];
  return link?.origin && provenanceOfObjects(link.origin, all);
}

/** They are as old as the oldest of them. */
export function provenanceOfObjects(origin: Origin, objects: readonly ObjectResult[]): Provenance {
  const [oldest] = objects.flatMap((result) => liveOf(result)?.stale ?? []).sort((a, b) => a.since - b.since);
  return provenance(origin, oldest && { age: Date.now() - oldest.since, reason: oldest.failure.message });
}
