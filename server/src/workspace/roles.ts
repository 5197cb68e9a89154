import path from 'node:path';
import { entryOf } from '../core/maps';
import { findFiles, foldersAbove, isFile, isManifestName, type Unsaved } from './files';
import { readChart } from './helm';
import { filesOf, isKustomizationName, type Kustomization, KustomizationReader } from './kustomize/kustomization';

export type Role =
  | { kind: 'plain' }
  /** `overlays` is empty for the files of a Component that nothing includes: there is nothing to render. */
  | { kind: 'kustomize'; overlays: string[] }
  | { kind: 'helm-template'; chart: string }
  | { kind: 'helm-other'; chart: string };

export interface FolderPlan {
  /** The files that belong to no kustomization and no chart. */
  files: string[];
  kustomizations: string[];
  charts: string[];
  /** The kustomization files of Components that nothing includes. */
  unusedComponents: string[];
}

/** For each file that a kustomization uses, the folders of the outermost ones that do. */
type Users = Map<string, string[]>;

const neighbourhoodDepth = 3;

/** What each file under a folder is for. It reads each thing once: drop it when files change. */
export class FolderIndex {
  private readonly reader: KustomizationReader;
  private readonly charts = new Map<string, Promise<string | undefined>>();
  private readonly reaches = new Map<string, Promise<ReadonlySet<string>>>();
  private readonly usersNear = new Map<string, Promise<Users>>();
  private usersUnderRoot?: Promise<Users>;

  constructor(
    private readonly root: string,
    private readonly unsaved?: Unsaved,
  ) {
    this.reader = new KustomizationReader(unsaved);
  }

  /** A root can be huge, so all of it is searched only once a kustomization near the file is seen to use the file. */
  roleOf(file: string): Promise<Role> {
    return this.roleWith(file, async () => {
      const folder = path.dirname(file);
      const around = foldersAbove(folder).includes(this.root) ? path.dirname(folder) : folder;
      const users = await entryOf(this.usersNear, around, () => this.usersUnder(around, neighbourhoodDepth));
      const near = users.get(file) ?? (await this.usersAbove(file));
      return near && ((await this.allUsers()).get(file) ?? near);
    });
  }

  /** What checking a folder takes. Bases and Components in it give way to the overlays under the root that use them. */
  async plan(folder: string = this.root): Promise<FolderPlan> {
    const listing = await findFiles(folder, (name) => isManifestName(name) || isKustomizationName(name));
    const users = await this.usersAmong(listing);
    const files: string[] = [];
    const kustomizations = new Set<string>();
    const charts = new Set<string>();
    const unusedComponents: string[] = [];
    for (const file of listing) {
      const role = await this.roleWith(file, async () =>
        this.widened(file, users.get(file) ?? (await this.usersAbove(file)), folder),
      );
      if (role.kind === 'plain') files.push(file);
      else if (role.kind !== 'kustomize') charts.add(role.chart);
      else if (role.overlays.length > 0) for (const overlay of role.overlays) kustomizations.add(overlay);
      else if (isKustomizationName(path.basename(file))) unusedComponents.push(file);
    }
    for (const chart of charts) if ((await readChart(chart))?.get('type')?.string === 'library') charts.delete(chart);
    return { files, kustomizations: [...kustomizations].sort(), charts: [...charts].sort(), unusedComponents };
  }

  /** A kustomization that builds on one outside the folder is an overlay, which the user asked for by name. */
  private async widened(file: string, users: string[] | undefined, folder: string): Promise<string[] | undefined> {
    if (!users || folder === this.root) return users;
    for (const user of users) {
      const top = await this.reader.read(user);
      const parts = top ? await this.reader.reach(top) : [];
      const isOutside = (part: Kustomization) => ![user, folder].some((own) => foldersAbove(part.file).includes(own));
      if (parts.some((part) => !part.isComponent && isOutside(part))) return users;
    }
    return (await this.allUsers()).get(file) ?? users;
  }

  private allUsers(): Promise<Users> {
    return (this.usersUnderRoot ??= this.usersUnder(this.root));
  }

  private async roleWith(file: string, findOverlays: () => Promise<string[] | undefined>): Promise<Role> {
    const chart = await this.chartAround(path.dirname(file));
    if (chart && /^(charts\/[^/]+\/)*templates\//.test(path.relative(chart, file).replaceAll(path.sep, '/')))
      return { kind: 'helm-template', chart };
    const overlays = await findOverlays();
    if (overlays) return { kind: 'kustomize', overlays };
    return chart ? { kind: 'helm-other', chart } : { kind: 'plain' };
  }

  private async usersUnder(folder: string, depth?: number): Promise<Users> {
    return this.usersAmong(await findFiles(folder, isKustomizationName, depth).catch(() => []));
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

  private chartAround(folder: string): Promise<string | undefined> {
    return entryOf(this.charts, folder, () => this.findChart(folder));
  }

  /** A subchart is rendered with its parent. */
  private async findChart(folder: string): Promise<string | undefined> {
    const parent = path.dirname(folder);
    const outer = parent === folder ? undefined : await this.chartAround(parent);
    if (outer && path.relative(outer, folder).split(path.sep)[0] === 'charts') return outer;
    return (await isFile(path.join(folder, 'Chart.yaml'), this.unsaved)) ? folder : outer;
  }
}
