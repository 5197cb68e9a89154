import path from 'node:path';
import { asFailure, Failure } from '../../core/failure';
import { type JsonObject, omit, type Pointer } from '../../core/json';
import { Inputs } from '../../core/revisions';
import { wholeOf } from '../../core/sets/rendered';
import type { ChartObject, Release } from '../../core/tools/helm/release';
import { changedValues, merged } from '../../core/values/leaves';
import { type FileReader, Files } from '../files';
import { committedVersions } from '../git';
import { dependenciesOf, readCode } from './chart';
import { type Job, prepareJob, renderJob } from './job';
import { layerAt } from './values';

/** What a release was before the user's changes: as its record has it, or failing that, as its files were committed. */
export interface Baseline {
  objects: readonly ChartObject[];
  values: JsonObject;
  templates: ReadonlyMap<string, string>;
}

/** How a job differs from its baseline. */
export interface Changes {
  baseline: Baseline;
  values: readonly Pointer[];
  hasSameTemplates: boolean;
}

export function recordedBaseline({ objects, defaults, storedValues, templates }: Release, job: Job): Baseline {
  return { objects, templates, values: merged(job.values.ofSubcharts, defaults, storedValues) };
}

/** Outside Git, the files count as they are saved. None where they do not render. */
export async function committedBaseline(now: Job): Promise<Baseline | undefined> {
  const { step, runner } = now;
  const { declared } = now.upgrade;
  const layers = [layerAt(wholeOf(''), declared?.formerValues ?? {})];
  const upgrade = { ...now.upgrade, declared: declared && { ...declared, layers } };
  const before = new Files();
  for (const folder of new Set([step.chart, ...step.values.map((file) => path.dirname(file))])) {
    const isWanted = (name: string): boolean => folder === step.chart || step.values.includes(path.join(folder, name));
    for (const [name, text] of await committedVersions(folder, isWanted, runner.env))
      before.setText(path.join(folder, name), text);
  }
  const files = before.reader(new Inputs());
  const code = declared?.packed ? now.code : await readCode(step.chart, files);
  const job = await prepareJob(step, upgrade, code, files, { ...runner, signal: undefined });
  // A file that has been deleted since is in no listing.
  const output = await renderJob({ ...job, unsaved: before.openTexts }).catch(asFailure);
  if (output instanceof Failure) return undefined;
  return { objects: output.objects, values: job.values.all, templates: code.templates };
}

export async function changesSince(
  baseline: Baseline,
  { step, code, values }: Job,
  files: FileReader,
): Promise<Changes> {
  // A record holds the defaults of packed subcharts, which are in no file that we read.
  const subcharts = ['global', ...(await dependenciesOf(step.chart, files)).map(({ alias }) => alias)];
  const ofPacked = omit(baseline.values, ...Object.keys(baseline.values).filter((key) => !subcharts.includes(key)));
  const own = [...code.templates.keys(), ...baseline.templates.keys()].filter((name) => name.startsWith('templates/'));
  return {
    baseline,
    values: changedValues(baseline.values, values.all).filter(
      (pointer) => !(String(pointer[0]) in ofPacked) || values.locate(pointer) !== undefined,
    ),
    hasSameTemplates: own.every((name) => code.templates.get(name) === baseline.templates.get(name)),
  };
}
