import path from 'node:path';
import { entryOf } from '../../core/maps';
import { foldersAbove, isBelow } from '../disk';
import type { FileReader } from '../files';
import { filesOf, isKustomizationName, type Kustomization, KustomizationReader } from './kustomization';

/** For each file that a kustomization uses, the folders of the outermost ones that do. */
type Users = Map<string, string[]>;

const neighbourhoodDepth = 3;

/** Which kustomizations under a root use which files. An overlay is one that no other builds on. */
export class KustomizationUsers {
  private readonly reader: KustomizationReader;
  private readonly reaches = new Map<string, Promise<ReadonlySet<string>>>();
  private readonly usersNear = new Map<string, Promise<Users>>();
  private usersUnderRoot?: Promise<Users>;

  constructor(
    private readonly root: string,
    private readonly files: FileReader,
  ) {
    this.reader = new KustomizationReader(files);
  }

  /** A root can be huge, so all of it is searched only once a kustomization near the file is seen to use the file. */
  async overlaysOf(file: string): Promise<string[] | undefined> {
    const folder = path.dirname(file);
    const around = isBelow(folder, this.root) ? path.dirname(folder) : folder;
    const users = await entryOf(this.usersNear, around, () => this.usersUnder(around, neighbourhoodDepth));
    const near = users.get(file) ?? (await this.usersAbove(file));
    return near && ((await this.allUsers()).get(file) ?? near);
  }

  /** The same for each file of a folder that is checked as a whole. `listing` is what the folder holds. */
  async overlaysWithin(folder: string, listing: string[]): Promise<(file: string) => Promise<string[] | undefined>> {
    const users = await this.usersAmong(listing);
    return async (file) => this.widened(file, users.get(file) ?? (await this.usersAbove(file)), folder);
  }

  /** The kustomizations that some overlays build on, and that use a wanted file. */
  async basesOf(overlays: readonly string[], isWanted: (file: string) => boolean): Promise<string[]> {
    const bases = new Set<string>();
    for (const overlay of overlays) {
      const top = await this.reader.read(overlay);
      for (const part of top ? await this.reader.reach(top) : []) {
        if (part.isComponent || overlays.includes(part.folder) || bases.has(part.folder)) continue;
        if ([...(await this.reachOf(part))].some(isWanted)) bases.add(part.folder);
      }
    }
    return [...bases];
  }

  async filesUsedBy(folder: string): Promise<string[]> {
    const top = await this.reader.read(folder);
    return top ? [...(await this.reachOf(top))] : [];
  }

  /** A kustomization that builds on one outside the folder is an overlay, which the user asked for by name. */
  private async widened(file: string, users: string[] | undefined, folder: string): Promise<string[] | undefined> {
    if (!users || folder === this.root) return users;
    for (const user of users) {
      const top = await this.reader.read(user);
      const parts = top ? await this.reader.reach(top) : [];
      const isOutside = (part: Kustomization) => !isBelow(part.file, user) && !isBelow(part.file, folder);
      if (parts.some((part) => !part.isComponent && isOutside(part))) return users;
    }
    return (await this.allUsers()).get(file) ?? users;
  }

  private allUsers(): Promise<Users> {
    return (this.usersUnderRoot ??= this.usersUnder(this.root));
  }

  private async usersUnder(folder: string, depth?: number): Promise<Users> {
    return this.usersAmong(await this.files.find(folder, isKustomizationName, depth).catch(() => []));
  }

  private async usersAmong(listing: string[]): Promise<Users> {
    const all = new Set<Kustomization>();
    for (const file of listing) {
      const found = isKustomizationName(path.basename(file)) && (await this.reader.read(path.dirname(file)));
      if (found) all.add(found);
    }
    const included = new Set([...all].flatMap(({ references }) => references.map((reference) => reference.path)));
    const rank = ({ folder, isComponent }: Kustomization) => (isComponent ? 2 : Number(included.has(folder)));
    const users = new Map<string, string[]>();
    for (const top of [...all].sort((a, b) => rank(a) - rank(b))) {
      // An included kustomization that no outermost one reached is part of a cycle, which rendering will report.
      if (rank(top) > 0 && users.has(top.file)) continue;
      for (const file of await this.reachOf(top))
        users.set(file, [...(users.get(file) ?? []), ...(top.isComponent ? [] : [top.folder])]);
    }
    return users;
  }

  /** A patch is still a patch when its kustomization lies outside the root. */
  private async usersAbove(file: string): Promise<string[] | undefined> {
    for (const folder of foldersAbove(file)) {
      const found = await this.reader.read(folder);
      if (found && (await this.reachOf(found)).has(file)) return found.isComponent ? [] : [folder];
    }
    return undefined;
  }

  private reachOf(top: Kustomization): Promise<ReadonlySet<string>> {
    return entryOf(this.reaches, top.folder, async () => new Set((await this.reader.reach(top)).flatMap(filesOf)));
  }
}
