import type { Manager } from '../fields/managers';
import type { Manifest } from '../manifest/manifest';
import type { LineIndex } from '../manifest/positions';
import { type Attribution, leavesOf } from './attribution';

/** The owners of what is written on each line, by zero-based line. A value's owners cover all its lines. */
export function ownersByLine(attribution: Attribution, manifest: Manifest, lines: LineIndex): Map<number, Manager[]> {
  const owners = new Map<number, Manager[]>();
  for (const leaf of leavesOf(attribution)) {
    const { anchor, value } = manifest.locate(leaf.pointer);
    const first = lines.positionAt(anchor.start).line;
    const last = lines.positionAt(Math.max(anchor.start, value.end - 1)).line;
    for (let line = first; line <= last; line++)
      owners.set(line, [...new Set([...(owners.get(line) ?? []), ...leaf.owners])]);
  }
  return owners;
}
