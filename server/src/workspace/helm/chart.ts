import path from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { decodeText } from '../../core/manifest/decode';
import { maxFileSize } from '../../core/manifest/limits';
import type { PackedChart } from '../../core/tools/helm/release';
import { type Cursor, documentsOf } from '../cursor';
import type { FileReader } from '../files';

/** A chart's templates, as far as they can be read without running them. */
export interface ChartCode {
  /** The texts of those that are not packed, by their path in the chart. */
  templates: ReadonlyMap<string, string>;
  /** All that stands between `{{` and `}}`, in packed subcharts too. */
  actions: string;
}

/** A chart, or a subchart that is not packed. */
export interface ChartFolder {
  folder: string;
  /** The keys under which the outermost chart's values reach it. */
  prefix: readonly string[];
}

/** What Chart.yaml says, as far as it can be read. */
export async function readChart(chart: string, files: FileReader): Promise<Cursor | undefined> {
  const file = path.join(chart, 'Chart.yaml');
  const text = await files.text(file).catch(() => '');
  return documentsOf({ file, text })[0];
}

export async function chartName(chart: string, files: FileReader): Promise<string> {
  return (await readChart(chart, files))?.get('name')?.string ?? path.basename(chart);
}

/** Helm knows a subchart by its alias, if it has one. */
export async function dependenciesOf(chart: string, files: FileReader): Promise<{ name: string; alias: string }[]> {
  return ((await readChart(chart, files))?.items('dependencies') ?? []).map((dependency) => {
    const name = path.basename(dependency.get('name')?.string ?? '');
    return { name, alias: dependency.get('alias')?.string ?? name };
  });
}

/** Subcharts come before the chart that overrides their values. */
export async function chartFolders(folder: string, files: FileReader, prefix: string[] = []): Promise<ChartFolder[]> {
  const subcharts = path.join(folder, 'charts');
  const charts = await files.find(subcharts, (name) => name === 'Chart.yaml', 1).catch(() => []);
  const dependencies = await dependenciesOf(folder, files);
  const below: ChartFolder[] = [];
  for (const subchart of charts.map((file) => path.dirname(file)).filter((each) => each !== subcharts)) {
    const name = await chartName(subchart, files);
    const aliases = dependencies.filter((each) => each.name === name).map(({ alias }) => alias);
    for (const alias of aliases.length > 0 ? aliases : [name])
      below.push(...(await chartFolders(subchart, files, [...prefix, alias])));
  }
  return [...below, { folder, prefix }];
}

/** The file behind one of Helm's `# Source:` lines. None inside a packed subchart. */
export async function templateFile(
  template: string,
  folders: readonly ChartFolder[],
  files: FileReader,
): Promise<string | undefined> {
  for (const { folder, prefix } of folders) {
    const lead = prefix.map((alias) => `charts/${alias}/`).join('');
    if (!template.startsWith(`${lead}templates/`) || template.split('/').includes('..')) continue;
    const file = path.join(folder, template.slice(lead.length));
    if (await files.isFile(file)) return file;
  }
  return undefined;
}

export function isTemplatePath(pathInChart: string): boolean {
  return /^(charts\/[^/]+\/)*templates\//.test(pathInChart);
}

/** Its defaults, and the values of its tests and examples. */
export function isChartsOwn(chart: string, file: string): boolean {
  return /^(values\.yaml$|(ci|tests?|examples?)\/)/.test(pathIn(chart, file));
}

export function pathIn(chart: string, file: string): string {
  return path.relative(chart, file).replaceAll(path.sep, '/');
}

export async function readCode(chart: string, files: FileReader): Promise<ChartCode> {
  const templates = new Map<string, string>();
  const packed: string[] = [];
  for (const file of await files.find(chart, () => true)) {
    const name = pathIn(chart, file);
    if (isTemplatePath(name)) templates.set(name, await files.text(file).catch(() => ''));
    else if (/^charts\/.*\.tgz$/.test(name)) packed.push(await unpacked(file, files).catch(() => ''));
  }
  return { templates, actions: actionsIn([...templates.values(), ...packed]) };
}

export function codeOfPacked({ files }: PackedChart): ChartCode {
  const templates = new Map(
    [...files].filter(([name]) => isTemplatePath(name)).map(([name, bytes]) => [name, decodeText(bytes)]),
  );
  return { templates, actions: actionsIn([...templates.values()]) };
}

function actionsIn(texts: readonly string[]): string {
  return texts.flatMap((text) => text.match(/\{\{.*?(?:\}\}|$)/gs) ?? []).join('\n');
}

/** A tar archive holds its files' texts as they are, which is enough for a search. */
async function unpacked(file: string, files: FileReader): Promise<string> {
  return (await promisify(gunzip)(await files.savedBytes(file), { maxOutputLength: maxFileSize })).toString();
}
