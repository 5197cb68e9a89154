import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { entryOf } from '../../core/maps';
import type { Cursor } from '../cursor';
import type { FileReader } from '../files';
import { amended, type Amendment } from './amendment';
import {
  addressesIn,
  addressesInUnread,
  editsResources,
  hasUnread,
  type Named,
  namesIn,
  namesInBroken,
  namesInInlinePlugin,
  namesInPlugin,
  pluginsIn,
} from './names';
import { SourceFile } from './source-file';

export const kustomizationNames = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export function isKustomizationName(name: string): boolean {
  return kustomizationNames.includes(name);
}

/** Something that kustomize will load. */
export interface Reference extends Named {
  kind: 'file' | 'folder' | 'missing' | 'remote';
  /** Absolute, spelled by way of the folder that the user opened wherever that leads to the same place. */
  path: string;
}

export interface Kustomization {
  folder: string;
  /** `folder` with links resolved, which is where kustomize starts from. */
  realFolder: string;
  file: string;
  /** Finds keys in any letter case, as kustomize does. Undefined when the file is empty or broken. */
  root: Cursor | undefined;
  isComponent: boolean;
  references: Reference[];
  /** Set where a controller has written into it, so that `root` is not what its file has. */
  amendment?: Amendment;
}

/** Its own file and those that it names, whether or not they exist. */
export function filesOf({ file, references }: Kustomization): string[] {
  return [file, ...references.filter(({ kind }) => kind === 'file' || kind === 'missing').map(({ path }) => path)];
}

/** Reads each kustomization and each file once. */
export class KustomizationReader {
  private readonly kustomizations = new Map<string, Promise<Kustomization | undefined>>();
  private readonly opened = new Map<string, Promise<SourceFile>>();

  constructor(
    private readonly files: FileReader,
    private readonly open = async (file: string): Promise<SourceFile> =>
      new SourceFile(file, (await files.isFile(file)) ? await files.text(file).catch(() => '') : ''),
  ) {}

  read(folder: string): Promise<Kustomization | undefined> {
    return entryOf(this.kustomizations, folder, () => this.load(folder));
  }

  /** The folder needs no kustomization of its own. One that is broken stays as it is, for kustomize to refuse. */
  async amend(folder: string, amendment: Amendment): Promise<Kustomization> {
    const own = await this.read(folder);
    const file = own?.file ?? path.join(folder, 'kustomization.yaml');
    const { source, documents } = await this.sourceOf(file);
    if (own && hasUnread(source, documents)) return own;
    const root = amended(own?.root, amendment);
    return { ...(await this.withReferences(folder, file, root, namesIn(root))), amendment };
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
  private sourceOf(file: string): Promise<SourceFile> {
    return entryOf(this.opened, file, () => this.open(file));
  }

  private async load(folder: string): Promise<Kustomization | undefined> {
    const candidates = kustomizationNames.map((name) => path.join(folder, name));
    const exists = await Promise.all(candidates.map((file) => this.files.isFile(file)));
    const file = candidates[exists.indexOf(true)];
    if (!file) return undefined;
    const root = (await this.sourceOf(file)).documents[0]?.asStruct();
    return this.withReferences(folder, file, root, await this.namesInKustomization(file));
  }

  private async withReferences(
    folder: string,
    file: string,
    root: Cursor | undefined,
    named: Named[],
  ): Promise<Kustomization> {
    const realFolder = await realPathOf(folder);
    const resolve = (names: Named[]) => Promise.all(names.map((name) => this.resolve(name, folder, realFolder)));
    const references = await resolve(named);
    for (const entry of root ? pluginsIn(root) : []) {
      const reference = references.find(({ name }) => name === entry.string);
      const names = reference ? await this.namesInPluginsAt(reference.path, new Set()) : namesInInlinePlugin(entry);
      references.push(...(await resolve(names)));
    }
    return { folder, realFolder, file, root, isComponent: root?.get('kind')?.string === 'Component', references };
  }

  private async namesInKustomization(file: string): Promise<Named[]> {
    const { source, documents } = await this.sourceOf(file);
    return documents[0] ? [...namesIn(documents[0]), ...addressesInUnread(source, documents)] : namesInBroken(source);
  }

  /** What built-in plugins load, where they are configured by a file or by the resources of a folder. */
  private async namesInPluginsAt(target: string, seen: Set<string>): Promise<Named[]> {
    if (await this.files.isFile(target)) {
      const { source, documents: configs } = await this.sourceOf(target);
      return [...configs.flatMap(namesInPlugin), ...addressesInUnread(source, configs)];
    }
    const folder = await realPathOf(target);
    if (seen.has(folder)) return [];
    seen.add(folder);
    const names: Named[] = [];
    for (const file of kustomizationNames.map((name) => path.join(target, name))) {
      const parts = (await this.namesInKustomization(file)).map(({ name }) => path.resolve(folder, name));
      for (const part of parts) names.push(...(await this.namesInPluginsAt(part, seen)));
      // A patch or a replacement can put any address that is written here into a plugin's `path`.
      if ((await this.sourceOf(file)).documents.some(editsResources))
        for (const one of [file, ...parts]) names.push(...addressesIn((await this.sourceOf(one)).source));
    }
    return names;
  }

  private async resolve(named: Named, folder: string, realFolder: string): Promise<Reference> {
    const { name } = named;
    const [spelled, actual] = [path.resolve(folder, name), path.resolve(realFolder, name)];
    const isSame = spelled === actual || (await realPathOf(spelled)) === (await realPathOf(actual));
    const target = isSame || !name.includes('..') ? spelled : actual;
    const reference = { ...named, path: target };
    if (/^(git::)?[a-z][\w+.-]+:\/\//i.test(name)) return { ...reference, kind: 'remote' };
    if (await this.files.isFile(target)) return { ...reference, kind: 'file' };
    if (/^(git::|github\.com[/:]|[a-z][\w-]*@.*[/:])/i.test(name)) return { ...reference, kind: 'remote' };
    return { ...reference, kind: (await this.files.kindOf(target)) === 'folder' ? 'folder' : 'missing' };
  }
}

export function realPathOf(file: string): Promise<string> {
  return realpath(file).catch(() => file);
}
