import path from 'node:path';
import { equal, type JsonObject } from '../../core/json';
import { Cache, type Inputs, type Revision } from '../../core/revisions';
import type { ValuesFile } from '../../core/values/sources';
import { isAtOrBelow, isBelow } from '../disk';
import type { Files } from '../files';
import { pastVersions, repositoryOf } from '../git';
import { dependenciesOf, isChartsOwn, readChart, readCode } from './chart';
import { valuesIn } from './values';

/** Longer YAML is data. */
const longestValuesFile = 1024 * 1024;

export interface History extends ValuesFile {
  /** Set for a file of a Git checkout that does not hold its past. */
  isCutShort: boolean;
}

/** Finds the charts below a folder, and the files that may hold values for them. It runs no Helm and asks no cluster. */
export class ValuesFiles {
  private readonly charts = new Cache<Promise<string[]>>();
  private readonly vocabularies = new Cache<Promise<Set<string>>>();
  private readonly outlines = new Cache<Promise<string[]>>();
  private readonly histories = new Cache<Promise<History>>();

  /** A commit changes no file that we read, so Git is asked again when `revision` advances. */
  constructor(
    private readonly files: Files,
    private readonly env: NodeJS.ProcessEnv,
    private readonly revision: Revision,
  ) {}

  /** Those that can be installed: neither libraries nor subcharts. */
  chartsIn(top: string, inputs: Inputs): Promise<string[]> {
    return this.charts.get(top, inputs, async (own) => {
      const reader = this.files.reader(own, 'saved');
      const found = await reader.find(top, (name) => name === 'Chart.yaml').catch(() => []);
      const all = found.map((file) => path.dirname(file));
      const charts: string[] = [];
      for (const chart of all.filter((each) => !all.some((outer) => isBelow(each, path.join(outer, 'charts')))))
        if ((await readChart(chart, reader))?.get('type')?.string !== 'library') charts.push(chart);
      return charts;
    });
  }

  /** The charts that read at least half of a file's top-level keys, as it is edited or as it is saved. */
  async chartsReading(file: string, top: string, inputs: Inputs): Promise<string[]> {
    const charts = await this.chartsIn(top, inputs);
    if (charts.length === 0) return [];
    const edited = topKeysOf(
      await this.files
        .reader(inputs)
        .textIfManifest(file)
        .catch(() => ''),
    );
    const outlines = [edited, await this.savedOutline(file, inputs)];
    const around = charts.findLast((chart) => isBelow(file, chart));
    const reading: string[] = [];
    for (const chart of around ? [around] : charts) {
      const known = await this.vocabularyOf(chart, inputs);
      if (outlines.some((keys) => fits(keys, known))) reading.push(chart);
    }
    return reading;
  }

  /** The files that can have given some of a release's stored values, with what each has held. */
  async candidatesFor(chart: string, stored: JsonObject, top: string, inputs: Inputs): Promise<History[]> {
    const storedKeys = new Set(Object.keys(stored));
    if (storedKeys.size === 0) return [];
    const candidates = (await this.filesAround(chart, top, inputs)).map(async (file) => {
      const keys = await this.savedOutline(file, inputs);
      // A file that has been emptied may have held anything.
      const mayFit =
        keys.some((key) => storedKeys.has(key)) || (keys.length === 0 && (await this.isBlank(file, inputs)));
      return mayFit ? [await this.historyOf(file, inputs)] : [];
    });
    return (await Promise.all(candidates)).flat();
  }

  /** The files whose keys a chart reads, less its own defaults and the values of its tests. */
  async readBy(chart: string, top: string, inputs: Inputs): Promise<string[]> {
    const known = await this.vocabularyOf(chart, inputs);
    const files: string[] = [];
    for (const file of await this.filesAround(chart, top, inputs)) {
      if (!isChartsOwn(chart, file) && fits(await this.savedOutline(file, inputs), known)) files.push(file);
    }
    return files;
  }

  /** All YAML and JSON but for templates, and what lies in other charts. */
  private async filesAround(chart: string, top: string, inputs: Inputs): Promise<string[]> {
    const others = (await this.chartsIn(top, inputs)).filter((other) => !isAtOrBelow(chart, other));
    const excluded = [...others, path.join(chart, 'charts'), path.join(chart, 'templates')];
    const listing = await this.files
      .reader(inputs, 'saved')
      .find(top, isValuesName)
      .catch(() => []);
    return listing.filter((file) => !excluded.some((folder) => isBelow(file, folder)));
  }

  historyOf(file: string, inputs: Inputs): Promise<History> {
    return this.histories.get(file, inputs, async (own) => {
      own.add(this.revision);
      const reader = this.files.reader(own, 'saved');
      const repository = await repositoryOf(path.dirname(file), reader);
      const past = repository ? await pastVersions(file, this.env) : [];
      const isShallow = repository !== undefined && (await reader.isFile(path.join(repository, '.git', 'shallow')));
      const hasHistory = past.length > 0 && !isShallow;
      const saved = await reader.text(file).catch(() => '');
      const versions = [...past, saved].map((text) => {
        let values: JsonObject | undefined;
        return () => (values ??= valuesIn(text));
      });
      return { file, versions, hasHistory, isCutShort: repository !== undefined && !hasHistory };
    });
  }

  /** Whether a file's values differ from HEAD's. */
  async hasUncommitted(file: string, inputs: Inputs): Promise<boolean> {
    const { versions } = await this.historyOf(file, inputs);
    return !equal(versions[0]?.(), versions.at(-1)?.());
  }

  private savedOutline(file: string, inputs: Inputs): Promise<string[]> {
    return this.outlines.get(file, inputs, async (own) =>
      topKeysOf(
        await this.files
          .reader(own, 'saved')
          .textIfManifest(file)
          .catch(() => ''),
      ),
    );
  }

  private async isBlank(file: string, inputs: Inputs): Promise<boolean> {
    const text = await this.files
      .reader(inputs, 'saved')
      .textIfManifest(file)
      .catch(() => 'unread');
    return /^[\s{}-]*$/.test(text.replace(/#.*/g, ''));
  }

  /** The top-level keys that a chart has defaults for, or that its templates name. */
  private vocabularyOf(chart: string, inputs: Inputs): Promise<Set<string>> {
    return this.vocabularies.get(chart, inputs, async (own) => {
      const reader = this.files.reader(own, 'saved');
      const { actions } = await readCode(chart, reader);
      return new Set([
        'global',
        'tags',
        ...(await this.savedOutline(path.join(chart, 'values.yaml'), own)),
        ...(await dependenciesOf(chart, reader)).map(({ alias }) => alias),
        ...Array.from(actions.matchAll(/\.Values\.(\w+)/g), ([, key = '']) => key),
      ]);
    });
  }
}

function isValuesName(name: string): boolean {
  return /\.(ya?ml|json)$/i.test(name) && !/^(Chart\.yaml|package(-lock)?\.json|.*\.schema\.json)$/.test(name);
}

function fits(keys: readonly string[], known: ReadonlySet<string>): boolean {
  return keys.length > 0 && keys.filter((key) => known.has(key)).length * 2 >= keys.length;
}

/** It does not parse block style, so it is quick and stands a half-typed line. A manifest has none. */
function topKeysOf(text: string): string[] {
  if (text.length > longestValuesFile) return [];
  const keys = /^\s*\{/.test(text)
    ? Object.keys(valuesIn(text))
    : Array.from(text.matchAll(/^["']?([\w.-]+)["']?[ \t]*:(?=\s|$)/gm), ([, key = '']) => key);
  return keys.includes('apiVersion') && keys.includes('kind') ? [] : keys;
}
