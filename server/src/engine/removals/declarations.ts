import { withoutCommentLines } from '../../core/manifest/comments';
import type { ObjectId } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import type { Matches } from '../../workspace/manifests';
import type { Services } from '../services';

/** The objects in the repository that may be the missing ones. */
export async function declarationsNear(
  missing: readonly ObjectId[],
  folder: string,
  { workspace }: Services,
  inputs: Inputs,
): Promise<Matches> {
  const words = missing.map(({ kind, name }) => [kind, name]);
  const mentions = (text: string): boolean => words.some((both) => both.every((word) => text.includes(word)));
  const mayMatch = (text: string): boolean => mentions(text) && mentions(withoutCommentLines(text));
  const top = await workspace.topOf(folder, inputs);
  return workspace.manifests.search({ name: JSON.stringify(words), mayMatch }, [top], inputs);
}
