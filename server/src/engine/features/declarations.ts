import path from 'node:path';
import { type LineIndex, lineIndex } from '../../core/manifest/positions';
import { entryOf } from '../../core/maps';
import { groupKindOf, idOf, type ObjectId } from '../../core/object';
import { Inputs } from '../../core/revisions';
import { declares } from '../../core/sets/identity';
import type { Workspace } from '../../workspace/workspace';

export interface Declaration {
  id: ObjectId;
  file: string;
  line: number;
  /** The written name is only a part of the live one, as under a Kustomize prefix. */
  isGuess: boolean;
}

/** Where the first of some objects that has a manifest in the workspace is declared. Exact matches outrank guesses. */
export async function findDeclarations(objects: readonly ObjectId[], workspace: Workspace): Promise<Declaration[]> {
  const kinds = [...new Set(objects.map(({ kind }) => kind))];
  const search = {
    name: `any of ${kinds.join()}`,
    mayMatch: (text: string) => kinds.some((kind) => text.includes(kind)),
  };
  const inputs = new Inputs();
  const open = workspace.files.openFilesMatching(search, inputs).filter((file) => path.isAbsolute(file));
  const { objects: found } = await workspace.manifests.search(search, workspace.roots(), inputs, open);
  const indexes = new Map<string, LineIndex>();
  const declared = found.map((rendered) => {
    const { file, text, anchor } = rendered.locate(['metadata', 'name']);
    const { line } = entryOf(indexes, file, () => lineIndex(text)).positionAt(anchor.start);
    return { id: idOf(rendered.object), file, line };
  });

  for (const isGuess of [false, true]) {
    for (const object of objects) {
      const matches = declared.filter(({ id }) => mayDeclare(id, object) && (isGuess || declares(id, object)));
      if (matches.length > 0) return matches.map((match) => ({ ...match, isGuess }));
    }
  }
  return [];
}

function mayDeclare(written: ObjectId, live: ObjectId): boolean {
  return groupKindOf(written) === groupKindOf(live) && written.name !== '' && live.name.includes(written.name);
}
