import path from 'node:path';
import { Failure } from '../core/failure';
import { lastAtOrBefore } from '../core/manifest/positions';
import { splitDocuments } from '../core/manifest/split';
import { type Cursor, documentsOf } from './cursor';
import type { FileReader } from './files';
import { explainHelm } from './helm-complaint';
import { findProgram, offline, type RunOptions, runProgram } from './program';

interface ChartOptions extends RunOptions {
  release?: string;
  namespace?: string;
  /** Paths of values files, later ones overriding earlier ones. */
  values?: readonly string[];
}

export interface RenderedChart {
  text: string;
  /** The template behind the document at an offset. Undefined inside a packed subchart. */
  templateAt(offset: number): string | undefined;
}

/** Runs `helm template` on the chart as it is saved. It contacts no cluster and fetches nothing. */
export async function renderChart(
  chart: string,
  files: FileReader,
  options: ChartOptions = {},
): Promise<RenderedChart> {
  const helm = await findProgram('helm', options.env);
  if (!helm) throw new Failure('render', 'helm is not on PATH. Install it to check this chart.');
  const folder = path.resolve(chart);
  const values = (options.values ?? []).map((file) => path.resolve(file));
  for (const file of [...(await files.find(folder, () => true)), ...values]) await files.note(file);
  const args = [
    'template',
    `--namespace=${options.namespace ?? 'default'}`,
    // Helm reads this flag as a line of CSV.
    ...values.map((file) => `--values="${file.replaceAll('"', '""')}"`),
  ];
  const run = (...flags: string[]) =>
    runProgram(helm, [...args, ...flags, '--', options.release ?? 'release-name', folder], {
      ...options,
      env: offline(options.env),
    });

  // Validating values downloads whatever a chart's schema refers to. Helm has had the flag since 3.16.
  let result = await run('--skip-schema-validation');
  if ('complaint' in result && result.complaint.includes('unknown flag')) result = await run();
  if ('output' in result) return withTemplates(result.output, folder, files);
  const cause = await explainHelm(result.complaint, folder, values);
  throw new Failure('render', `helm template failed: ${cause.replace(/[.!]?$/, '.')}`);
}

/** What Chart.yaml says, as far as it can be read. */
export async function readChart(chart: string, files: FileReader): Promise<Cursor | undefined> {
  const file = path.join(chart, 'Chart.yaml');
  const text = await files.text(file).catch(() => '');
  return documentsOf({ file, text })[0];
}

async function withTemplates(text: string, chart: string, files: FileReader): Promise<RenderedChart> {
  const documents = splitDocuments(text);
  const names = documents.map(({ start, end }) => /^# Source: [^/]+\/(.+)/m.exec(text.slice(start, end))?.[1]);
  const templates = new Map<string | undefined, string | undefined>();
  for (const name of new Set(names)) if (name) templates.set(name, await findTemplate(chart, name, files));
  return {
    text,
    templateAt: (offset) => templates.get(names[lastAtOrBefore(documents, offset, ({ start }) => start)]),
  };
}

/** Helm names a subchart by its alias, not by its folder. */
async function findTemplate(chart: string, name: string, files: FileReader): Promise<string | undefined> {
  const [, alias, rest] = /^charts\/([^/]+)\/(.+)/.exec(name) ?? [];
  if (alias === undefined || rest === undefined) {
    const file = path.join(chart, name);
    return !name.split('/').includes('..') && (await files.isFile(file)) ? file : undefined;
  }
  const dependencies = (await readChart(chart, files))?.items('dependencies');
  const real = dependencies?.find((one) => one.get('alias')?.string === alias)?.get('name')?.string;
  return findTemplate(path.join(chart, 'charts', path.basename(real ?? alias)), rest, files);
}
