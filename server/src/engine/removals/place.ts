import type { KubeObject } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { type Location, wholeOf } from '../../core/sets/rendered';
import { declarationOf } from '../../workspace/apply-set';
import type { ObservedSet } from '../observe-set';
import type { Services } from '../services';
import type { Departed } from './certainty';

/** The line that leaves it out; else the file that had it; else an object that still names it; else the declaration. */
export async function placeOfDeparted(
  { id, formerFile }: Departed,
  namedBy: readonly KubeObject[],
  { set, rendered, members, declaration, folders }: ObservedSet,
  { workspace }: Services,
  inputs: Inputs,
): Promise<Location> {
  const omission = rendered.omissionOf?.(id, formerFile);
  if (omission) return omission;
  const files = workspace.files.reader(inputs);
  const neighbour = members.find((member) => member.rendered.file === formerFile);
  if (neighbour) return topOf(neighbour.rendered.locate([]));
  if (formerFile && (await files.isFile(formerFile))) return wholeOf(formerFile);
  const user = members.find(({ manifest }) => namedBy.includes(manifest));
  if (!user && declaration?.written) return topOf(declaration.written.locate([]));
  const nearest = (user ?? members[0])?.rendered;
  return nearest ? topOf(nearest.locate([])) : wholeOf(folders?.[0] ?? (await declarationOf(set, files)));
}

/** The first line of an object stands for its file. Its `kind` is where findings on the object itself go. */
export function topOf({ file, text, anchor, manifest }: Location): Location {
  return { file, text, anchor: manifest?.locate(['apiVersion']).anchor ?? anchor };
}
