import pLimit from 'p-limit';
import { lineIndex } from '../../core/manifest/positions';
import { readManifests } from '../../core/manifest/read';
import { groupKindOf, idOf, type ObjectId } from '../../core/object';
import { findManifestFiles, readText, type Unsaved } from '../../workspace/files';

export interface Declaration {
  id: ObjectId;
  file: string;
  line: number;
  /** The written name is only a part of the live one, as under a Kustomize prefix. */
  isGuess: boolean;
}

/** Where the first of some objects that has a manifest in the workspace is declared. Exact matches outrank guesses. */
export async function findDeclarations(
  objects: ObjectId[],
  roots: readonly string[],
  unsaved: Unsaved,
): Promise<Declaration[]> {
  const files = (await Promise.all(roots.map((root) => findManifestFiles(root).catch(() => [])))).flat();
  const kinds = [...new Set(objects.map(({ kind }) => kind))];
  const limit = pLimit(16);
  const declared = await Promise.all(
    [...new Set([...unsaved.keys(), ...files])].map((file) =>
      limit(async () => {
        const text = await readText(file, unsaved).catch(() => '');
        if (!kinds.some((kind) => text.includes(kind))) return [];
        const lines = lineIndex(text);
        // An object with a uid was dumped from a cluster, and is nobody's source.
        const manifests = readManifests(text).manifests.filter(({ object }) => !object.metadata.uid);
        return manifests.map((manifest) => ({
          id: idOf(manifest.object),
          file,
          line: lines.positionAt(manifest.locate(['metadata', 'name']).anchor.start).line,
        }));
      }),
    ),
  ).then((found) => found.flat());

  for (const isGuess of [false, true]) {
    for (const object of objects) {
      const matches = declared.filter(({ id }) => (isGuess ? mayDeclare(id, object) : declares(id, object)));
      if (matches.length > 0) return matches.map((match) => ({ ...match, isGuess }));
    }
  }
  return [];
}

function declares(written: ObjectId, live: ObjectId): boolean {
  return (
    mayDeclare(written, live) &&
    written.name === live.name &&
    (!written.namespace || !live.namespace || written.namespace === live.namespace)
  );
}

function mayDeclare(written: ObjectId, live: ObjectId): boolean {
  return groupKindOf(written) === groupKindOf(live) && written.name !== '' && live.name.includes(written.name);
}
