import { mkdir, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { wholeOf } from '../../core/sets/rendered';
import { foldersAbove, readBytes } from '../disk';
import { Fault, nameOfPlace, placeOf } from './faults';
import { type Kustomization, realPathOf } from './kustomization';
import type { Sources } from './sources';

type CopyOf = (file: string) => string;

/** Copies the kustomizations' files, as edited, below `folder`. Gives the folder of the outermost one. */
export async function mirror(sources: Sources, folder: string, signal?: AbortSignal): Promise<string> {
  const { top, all } = sources.tree;
  const copyOf: CopyOf = (file) => path.join(folder, file.replace(/^([a-z]):/i, '$1'));
  for (const kustomization of all) await copyFiles(kustomization, copyOf, sources, signal);
  for (const kustomization of all) await copyFolders(kustomization, copyOf);
  return copyOf(top.realFolder);
}

async function copyFiles(
  { file, realFolder, references, root, amendment }: Kustomization,
  copyOf: CopyOf,
  sources: Sources,
  signal?: AbortSignal,
) {
  const { loadsFrom } = sources.tree.top.amendment ?? {};
  const bound = loadsFrom ? await realPathOf(loadsFrom) : realFolder;
  const absolute = loadsFrom && references.find(({ name }) => path.isAbsolute(name));
  if (absolute) throw new Fault(`kustomize failed: ${absolute.name} is not in the repository.`, placeOf(absolute.at));
  const own = { name: path.basename(file), path: file, at: undefined };
  for (const { name, path: source, at } of [own, ...references.filter(({ kind }) => kind === 'file')]) {
    signal?.throwIfAborted();
    const target = path.resolve(realFolder, name);
    // A copy would hide from kustomize that a link leads out of the folder.
    if (!foldersAbove(await realPathOf(target)).includes(bound)) {
      const place = at ? placeOf(at) : wholeOf(file);
      const cause = `${name} is not in ${loadsFrom ? 'the repository' : "or below its kustomization's folder"}`;
      throw new Fault(`kustomize failed: ${nameOfPlace(place, sources.tree.top)}: ${cause}.`, place);
    }
    await mkdir(path.dirname(copyOf(target)), { recursive: true });
    const rewritten = amendment && !at ? JSON.stringify(root?.value) : undefined;
    await writeFile(copyOf(target), rewritten ?? sources.unsavedText(source) ?? (await readBytes(source)));
  }
}

async function copyFolders({ realFolder, references }: Kustomization, copyOf: CopyOf) {
  for (const { name } of references.filter(({ kind }) => kind === 'folder')) {
    const written = path.resolve(realFolder, name);
    const real = await realPathOf(written);
    await mkdir(copyOf(real), { recursive: true });
    if (real === written) continue;
    await mkdir(path.dirname(copyOf(written)), { recursive: true });
    // It is there already when two kustomizations name the same link.
    await symlink(copyOf(real), copyOf(written), 'junction').catch(() => undefined);
  }
}
