import path from 'node:path';
import { Failure } from '../../core/failure';
import type { Amendment } from './amendment';
import {
  filesOf,
  type Kustomization,
  kustomizationNames,
  type KustomizationReader,
  type Reference,
} from './kustomization';

/** An overlay's kustomization, and all that it includes. */
export interface Tree {
  top: Kustomization;
  all: readonly Kustomization[];
  /** Through links, one kustomization can be reached under several folders. */
  byFolder: ReadonlyMap<string, Kustomization>;
  references: readonly Reference[];
  /** Every file that kustomize reads or looks for. */
  files: readonly string[];
  /** Differs where a name has come to stand for something else, though no text has changed. */
  shape: string;
}

export async function readTree(folder: string, reader: KustomizationReader, amendment?: Amendment): Promise<Tree> {
  const top = await (amendment ? reader.amend(folder, amendment) : reader.read(folder));
  if (!top) throw new Failure('render', `${folder} has no kustomization.yaml.`);
  const byFolder = new Map<string, Kustomization>();

  async function visit(kustomization: Kustomization, ancestors: readonly string[]): Promise<void> {
    if (byFolder.has(kustomization.folder) || ancestors.includes(kustomization.realFolder)) return;
    byFolder.set(kustomization.folder, kustomization);
    for (const reference of kustomization.references) {
      const inner = reference.kind === 'folder' && (await reader.read(reference.path));
      if (inner) await visit(inner, [...ancestors, kustomization.realFolder]);
    }
  }
  await visit(top, []);

  const all = await reader.reach(top);
  const references = all.flatMap((one) => one.references);
  const files = [...byFolder.values()].flatMap((one) => [
    ...filesOf(one),
    // A second kustomization file in a folder makes kustomize fail.
    ...kustomizationNames.map((name) => path.join(one.folder, name)),
  ]);
  const shape = JSON.stringify([
    all.map(({ realFolder }) => realFolder),
    references.map(({ kind }) => kind),
    amendment?.stamp,
  ]);
  return { top, all, byFolder, references, files: [...new Set(files)], shape };
}
