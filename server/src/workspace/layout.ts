import path from 'node:path';
import { readManifests } from '../core/manifest/read';
import { entryOf } from '../core/maps';
import { isAtOrBelow, isBelow, isManifestName } from './disk';
import type { FileReader } from './files';
import { readChart } from './helm/chart';
import { type ChartRole, Charts } from './helm/charts';
import { isKustomizationName } from './kustomize/kustomization';
import { KustomizationUsers } from './kustomize/users';

export type Role =
  | { kind: 'plain' }
  /** `overlays` is empty for the files of a Component that nothing includes: there is nothing to render. */
  | { kind: 'kustomize'; overlays: string[] }
  | ChartRole;

/** What checking a folder takes. */
export interface FolderContents {
  /** The files that are applied as they are. */
  files: string[];
  /** The outermost kustomizations that use its files. */
  overlays: string[];
  /** The kustomizations in it that those build on. */
  bases: string[];
  charts: string[];
  /** The kustomization files of Components that nothing includes. */
  unusedComponents: string[];
}

/** What each file under a root is for. It reads each thing once, so it lasts only until one of its inputs changes. */
export class Layout {
  private readonly users: KustomizationUsers;
  private readonly charts: Charts;
  private readonly roles = new Map<string, Promise<Role>>();
  private readonly plainFiles = new Map<string, Promise<string[]>>();

  constructor(
    private readonly root: string,
    private readonly files: FileReader,
  ) {
    this.users = new KustomizationUsers(root, files);
    this.charts = new Charts(files);
  }

  roleOf(file: string): Promise<Role> {
    return entryOf(this.roles, file, () => this.roleWith(file, () => this.users.overlaysOf(file)));
  }

  /** Unlike `roleOf`, it looks only at the folders above. */
  chartRoleOf(file: string): Promise<ChartRole | undefined> {
    return this.charts.roleOf(file);
  }

  /** The kustomizations between a file and its overlays. */
  basesOf(file: string, overlays: readonly string[]): Promise<string[]> {
    return this.users.basesOf(overlays, (used) => used === file);
  }

  filesUsedBy(overlay: string): Promise<string[]> {
    return this.users.filesUsedBy(overlay);
  }

  /** The files directly in a folder that no kustomization uses and no chart renders. */
  plainFilesIn(folder: string): Promise<string[]> {
    return entryOf(this.plainFiles, folder, async () => {
      const listing = await this.files.filesIn(folder, isManifestName);
      const roles = await Promise.all(listing.map((file) => this.roleOf(file)));
      return listing.filter((_, index) => roles[index]?.kind === 'plain' || roles[index]?.kind === 'helm-other');
    });
  }

  /** Bases and Components in the folder give way to the overlays under the root that use them. */
  async contentsOf(folder: string = this.root): Promise<FolderContents> {
    const listing = await this.files.find(folder, (name) => isManifestName(name) || isKustomizationName(name));
    const overlaysOf = await this.users.overlaysWithin(folder, listing);
    const files: string[] = [];
    const overlays = new Set<string>();
    const charts = new Set<string>();
    const unusedComponents: string[] = [];
    for (const file of listing) {
      const role = await this.roleWith(file, () => overlaysOf(file));
      if (role.kind === 'plain') files.push(file);
      else if (role.kind === 'helm-other' && (await this.standsAlone(file, role.chart, folder))) files.push(file);
      else if (role.kind !== 'kustomize') charts.add(role.chart);
      else if (role.overlays.length > 0) for (const overlay of role.overlays) overlays.add(overlay);
      else if (isKustomizationName(path.basename(file))) unusedComponents.push(file);
    }
    for (const chart of charts)
      if ((await readChart(chart, this.files))?.get('type')?.string === 'library') charts.delete(chart);

    const bases = (await this.users.basesOf([...overlays], () => true)).filter((base) => isAtOrBelow(base, folder));
    return { files, overlays: [...overlays].sort(), bases, charts: [...charts].sort(), unusedComponents };
  }

  /** Whether a file below a Chart.yaml is checked for itself, when `searched` is the folder that is being checked. */
  private async standsAlone(file: string, chart: string, searched: string): Promise<boolean> {
    const [top, ...rest] = path.relative(chart, file).split(path.sep);
    // Helm installs crds/ once and never upgrades them, so they count only where the user points at them.
    if (top === 'crds') return isBelow(searched, chart);
    if (top === 'charts') return false;
    if (rest.length > 0) return true;
    return readManifests(await this.files.textIfManifest(file).catch(() => '')).manifests.length > 0;
  }

  private async roleWith(file: string, findOverlays: () => Promise<string[] | undefined>): Promise<Role> {
    const inChart = await this.charts.roleOf(file);
    if (inChart?.kind === 'helm-template') return inChart;
    const overlays = await findOverlays();
    return overlays ? { kind: 'kustomize', overlays } : (inChart ?? { kind: 'plain' });
  }
}
