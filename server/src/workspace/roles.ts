import path from 'node:path';
import { findFiles, foldersAbove, isFile, isManifestName, type Unsaved } from './files';
import { chartField } from './helm';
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
}

/** What each file under a folder is for. It reads each thing once: drop it when files change. */
export class FolderIndex {
  private readonly reader: KustomizationReader;
  private readonly charts = new Map<string, Promise<string | undefined>>();
  private readonly reaches = new Map<string, Promise<ReadonlySet<string>>>();
  private listing?: Promise<string[]>;
  private users?: Promise<Map<string, string[]>>;

  constructor(
    private readonly root: string,
    private readonly unsaved?: Unsaved,
    private readonly depth = Infinity,
  ) {
    this.reader = new KustomizationReader(unsaved);
  }

  async roleOf(file: string): Promise<Role> {
    const chart = await this.chartAround(path.dirname(file));
    if (chart && /^(charts\/[^/]+\/)*templates\//.test(path.relative(chart, file).replaceAll(path.sep, '/')))
      return { kind: 'helm-template', chart };
    const overlays = (await (this.users ??= this.findUsers())).get(file) ?? (await this.usersAbove(file));
    if (overlays) return { kind: 'kustomize', overlays };
    return chart ? { kind: 'helm-other', chart } : { kind: 'plain' };
  }

  async plan(): Promise<FolderPlan> {
    const files: string[] = [];
    const kustomizations = new Set<string>();
    const charts = new Set<string>();
    for (const file of await this.list()) {
      const role = await this.roleOf(file);
      if (role.kind === 'plain') files.push(file);
      else if (role.kind === 'kustomize') for (const overlay of role.overlays) kustomizations.add(overlay);
      else charts.add(role.chart);
    }
    for (const chart of charts) if ((await chartField(chart, 'type')) === 'library') charts.delete(chart);
    return { files, kustomizations: [...kustomizations].sort(), charts: [...charts].sort() };
  }

  private list(): Promise<string[]> {
    return (this.listing ??= findFiles(
      this.root,
      (name) => isManifestName(name) || isKustomizationName(name),
      this.depth,
    ));
  }

  /** For each file that a kustomization uses, the outermost ones that do. */
  private async findUsers(): Promise<Map<string, string[]>> {
    const all = new Set<Kustomization>();
    for (const file of await this.list().catch(() => [])) {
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
    const reach = this.reaches.get(top.folder) ?? this.reader.reach(top).then((all) => new Set(all.flatMap(filesOf)));
    this.reaches.set(top.folder, reach);
    return reach;
  }

  private chartAround(folder: string): Promise<string | undefined> {
    const chart = this.charts.get(folder) ?? this.findChart(folder);
    this.charts.set(folder, chart);
    return chart;
  }

  /** A subchart is rendered with its parent. */
  private async findChart(folder: string): Promise<string | undefined> {
    const parent = path.dirname(folder);
    const outer = parent === folder ? undefined : await this.chartAround(parent);
    if (outer && path.relative(outer, folder).split(path.sep)[0] === 'charts') return outer;
    return (await isFile(path.join(folder, 'Chart.yaml'), this.unsaved)) ? folder : outer;
  }
}

/** For one file. A root can be huge, so all of it is searched only if a kustomization near the file uses the file. */
export async function roleOf(file: string, root: string, unsaved?: Unsaved): Promise<Role> {
  const folder = path.dirname(file);
  const neighbourhood = foldersAbove(folder).includes(root) ? path.dirname(folder) : folder;
  const role = await new FolderIndex(neighbourhood, unsaved, 3).roleOf(file);
  if (role.kind !== 'kustomize') return role;
  const wider = await new FolderIndex(root, unsaved).roleOf(file);
  return wider.kind === 'kustomize' ? wider : role;
}

/** What checking a folder takes. Every path in the plan is absolute. */
export function planFolder(folder: string, unsaved?: Unsaved): Promise<FolderPlan> {
  return new FolderIndex(path.resolve(folder), unsaved).plan();
}
