import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { entryOf } from '../../core/maps';
import { type Cursor, documentsOf } from '../cursor';
import { isFile, readText, statOf, type Unsaved } from '../files';
import { type Named, namesIn, namesInBroken, namesInPlugin, pluginFields } from './names';

const fileNames = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export function isKustomizationName(name: string): boolean {
  return fileNames.includes(name);
}

/** Something that kustomize will load. */
interface Reference extends Named {
  kind: 'file' | 'folder' | 'missing' | 'remote';
  /** Absolute, spelled by way of the folder that the user opened wherever that leads to the same place. */
  path: string;
}

export interface Kustomization {
  folder: string;
  /** `folder` with links resolved, which is where kustomize starts from. */
  realFolder: string;
  file: string;
  /** Undefined when the file is empty or broken. */
  root: Cursor | undefined;
  isComponent: boolean;
  references: Reference[];
}

/** Its own file and those that it names, whether or not they exist. */
export function filesOf({ file, references }: Kustomization): string[] {
  return [file, ...references.filter(({ kind }) => kind === 'file' || kind === 'missing').map(({ path }) => path)];
}

/** Reads each kustomization and each file once. */
export class KustomizationReader {
  private readonly kustomizations = new Map<string, Promise<Kustomization | undefined>>();
  private readonly texts = new Map<string, Promise<string>>();
  private readonly parsed = new Map<string, Promise<Cursor[]>>();

  constructor(private readonly unsaved?: Unsaved) {}

  read(folder: string): Promise<Kustomization | undefined> {
    return entryOf(this.kustomizations, folder, () => this.load(folder));
  }

  /** A kustomization and all that it includes, at any depth. */
  async reach(top: Kustomization): Promise<Kustomization[]> {
    const found = new Map([[top.realFolder, top]]);
    for (const { references } of found.values())
      for (const reference of references) {
        const next = reference.kind === 'folder' && (await this.read(reference.path));
        if (next && !found.has(next.realFolder)) found.set(next.realFolder, next);
      }
    return [...found.values()];
  }

  /** Empty for a file that cannot be read: rendering reports that. */
  text(file: string): Promise<string> {
    return entryOf(this.texts, file, async () =>
      (await isFile(file, this.unsaved)) ? readText(file, this.unsaved).catch(() => '') : '',
    );
  }

  documents(file: string): Promise<Cursor[]> {
    return entryOf(this.parsed, file, async () => documentsOf({ file, text: await this.text(file) }));
  }

  private async load(folder: string): Promise<Kustomization | undefined> {
    const candidates = fileNames.map((name) => path.join(folder, name));
    const exists = await Promise.all(candidates.map((file) => isFile(file, this.unsaved)));
    const file = candidates[exists.indexOf(true)];
    if (!file) return undefined;
    const [root] = await this.documents(file);
    const realFolder = await realPathOf(folder);
    const resolve = (names: Named[]) => Promise.all(names.map((name) => this.resolve(name, folder, realFolder)));
    const references = await resolve(root ? namesIn(root) : namesInBroken({ file, text: await this.text(file) }));
    for (const entry of pluginFields.flatMap((field) => root?.items(field) ?? [])) {
      const configs = await this.configsOf(entry, references);
      references.push(...(await resolve(configs.flatMap(namesInPlugin))));
    }
    return { folder, realFolder, file, root, isComponent: root?.get('kind')?.string === 'Component', references };
  }

  /** The configurations of built-in plugins: inline, in a file, or the resources of a folder. */
  private async configsOf(entry: Cursor, references: Reference[]): Promise<Cursor[]> {
    const reference = references.find(({ name }) => name === entry.string);
    if (!reference) return entry.embedded();
    return reference.kind === 'remote' ? [] : this.resourcesAt(reference.path, new Set());
  }

  private async resourcesAt(target: string, seen: Set<string>): Promise<Cursor[]> {
    if (await isFile(target, this.unsaved)) return this.documents(target);
    const folder = await realPathOf(target);
    if (seen.has(folder)) return [];
    seen.add(folder);
    const roots = await Promise.all(fileNames.map((name) => this.documents(path.join(target, name))));
    const found = roots
      .flat()
      .flatMap(namesIn)
      .map(({ name }) => this.resourcesAt(path.resolve(target, name), seen));
    return (await Promise.all(found)).flat();
  }

  private async resolve({ name, at }: Named, folder: string, realFolder: string): Promise<Reference> {
    const [spelled, actual] = [path.resolve(folder, name), path.resolve(realFolder, name)];
    const isSame = spelled === actual || (await realPathOf(spelled)) === (await realPathOf(actual));
    const target = isSame || !name.includes('..') ? spelled : actual;
    const reference = { name, at, path: target };
    if (/^(git::)?[a-z][\w+.-]+:\/\//i.test(name)) return { ...reference, kind: 'remote' };
    if (await isFile(target, this.unsaved)) return { ...reference, kind: 'file' };
    if (/^(git::|github\.com[/:]|[a-z][\w-]*@)/i.test(name)) return { ...reference, kind: 'remote' };
    return { ...reference, kind: (await statOf(target))?.isDirectory() ? 'folder' : 'missing' };
  }
}

export function realPathOf(file: string): Promise<string> {
  return realpath(file).catch(() => file);
}
