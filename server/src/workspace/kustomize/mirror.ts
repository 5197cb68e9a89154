import { mkdir, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Failure } from '../../core/failure';
import { foldersAbove, readBytes } from '../disk';
import type { FileReader } from '../files';
import { filesOf, type Kustomization, realPathOf } from './kustomization';

type CopyOf = (file: string) => string;

/** The editor's text of files that differ from the disk, by absolute path. */
type Unsaved = ReadonlyMap<string, string>;

/** The editor's texts of the kustomizations' files, where they differ from the disk. */
export async function editsIn(all: Kustomization[], files: FileReader): Promise<Unsaved> {
  const edits = new Map<string, string>();
  for (const file of all.flatMap(filesOf)) {
    const text = await files.unsavedText(file);
    if (text !== undefined) edits.set(file, text);
  }
  return edits;
}

/** Copies the kustomizations' files, as edited, below `scratch`. Gives the folder of the outermost one. */
export async function mirror(
  top: Kustomization,
  all: Kustomization[],
  edits: Unsaved,
  scratch: string,
): Promise<string> {
  const copyOf: CopyOf = (file) => path.join(scratch, file.replace(/^([a-z]):/i, '$1'));
  for (const kustomization of all) await copyFiles(kustomization, copyOf, edits);
  for (const kustomization of all) await copyFolders(kustomization, copyOf);
  return copyOf(top.realFolder);
}

async function copyFiles({ file, realFolder, references }: Kustomization, copyOf: CopyOf, edits: Unsaved) {
  const files = references.filter(({ kind }) => kind === 'file');
  for (const { name, path: source } of [{ name: path.basename(file), path: file }, ...files]) {
    const target = path.resolve(realFolder, name);
    // A copy would hide from kustomize that a link leads out of the folder.
    if (!foldersAbove(await realPathOf(target)).includes(realFolder))
      throw new Failure('render', `kustomize does not load ${name}: it is not in or below the folder of ${file}.`);
    await mkdir(path.dirname(copyOf(target)), { recursive: true });
    await writeFile(copyOf(target), edits.get(source) ?? (await readBytes(source)));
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
