import path from 'node:path';
import { entryOf } from '../../core/maps';
import type { FileReader } from '../files';
import { isTemplatePath, pathIn } from './chart';

export type ChartRole = { kind: 'helm-template'; chart: string } | { kind: 'helm-other'; chart: string };

/** Finds the chart that a file lies in. */
export class Charts {
  private readonly byFolder = new Map<string, Promise<string | undefined>>();

  constructor(private readonly files: FileReader) {}

  async roleOf(file: string): Promise<ChartRole | undefined> {
    const chart = await this.around(path.dirname(file));
    if (!chart) return undefined;
    return { kind: isTemplatePath(pathIn(chart, file)) ? 'helm-template' : 'helm-other', chart };
  }

  private around(folder: string): Promise<string | undefined> {
    return entryOf(this.byFolder, folder, () => this.find(folder));
  }

  /** A subchart is rendered with its parent. */
  private async find(folder: string): Promise<string | undefined> {
    const parent = path.dirname(folder);
    const outer = parent === folder ? undefined : await this.around(parent);
    if (outer && path.relative(outer, folder).split(path.sep)[0] === 'charts') return outer;
    return (await this.files.isFile(path.join(folder, 'Chart.yaml'))) ? folder : outer;
  }
}
