import { Failure } from '../../core/failure';
import { type JsonObject, mapAt } from '../../core/json';
import type { ManifestFile } from '../../core/manifest/manifest';
import { readManifests } from '../../core/manifest/read';
import type { KubeObject, ObjectId } from '../../core/object';
import type { Resource } from '../../core/resource';
import { Inputs } from '../../core/revisions';
import { isSecret } from '../../core/secrets';
import type { Lookup } from '../../core/sets/cluster-view';
import { chartObjectsIn } from '../../core/tools/helm/output';
import type { ChartObject } from '../../core/tools/helm/release';
import { merged } from '../../core/values/leaves';
import type { HelmStep } from '../apply-set';
import type { FileReader } from '../files';
import { type ChartCode, type ChartFolder, chartFolders } from './chart';
import { preludeOf } from './prelude';
import { type HelmAnswer, type HelmRun, runHelm } from './run';
import type { Upgrade } from './upgrade';
import { readValues, type Values } from './values';

/** One state of a chart and its values, ready to be rendered any number of times. */
export interface Job {
  step: HelmStep;
  upgrade: Upgrade;
  code: ChartCode;
  folders: readonly ChartFolder[];
  values: Values;
  unsaved: ReadonlyMap<string, string>;
  runner: Runner;
}

export interface Runner {
  env: NodeJS.ProcessEnv;
  /** Aborts when the job has been superseded. */
  signal?: AbortSignal;
  /** Waits for the job's turn. */
  inTurn<T>(work: () => Promise<T>): Promise<T>;
}

/** How one render differs from the job's own. */
export interface Variation {
  overrides?: JsonObject;
  asInstall?: boolean;
  /** What a lookup finds if the cluster cannot answer it. By default, nothing. */
  standIns?: (lookup: Lookup) => KubeObject[];
  /** Changes each Secret that a lookup finds. */
  disguise?: (secret: KubeObject) => KubeObject;
  /** An earlier render, whose unchanged objects keep their identity. */
  earlier?: Output;
  /** Notes the live objects that are looked up. */
  inputs?: Inputs;
}

export interface Output {
  syntax: ManifestFile;
  /** One for each of the syntax's manifests. */
  objects: readonly ChartObject[];
  asInstall: boolean;
  unanswered: readonly { lookup: Lookup; failure: Failure }[];
  /** The data of each Secret that was looked up. */
  secretData: readonly JsonObject[];
  /** The kinds that it holds and the cluster does not serve. */
  missingKinds: readonly Pick<ObjectId, 'apiVersion' | 'kind'>[];
}

/** Each round can bring in objects that a template writes only where the kinds of the round before are served. */
const mostRounds = 4;

export async function prepareJob(
  step: HelmStep,
  upgrade: Upgrade,
  code: ChartCode,
  files: FileReader,
  runner: Runner,
): Promise<Job> {
  const isPacked = upgrade.declared?.packed !== undefined;
  const unsaved = new Map<string, string>();
  const reading = [...(isPacked ? [] : await files.find(step.chart, () => true)), ...step.values].map(async (file) => {
    await files.note(file);
    const text = files.isOpen(file) ? await files.unsavedText(file) : undefined;
    if (text !== undefined) unsaved.set(file, text);
  });
  const [folders] = await Promise.all([isPacked ? [] : chartFolders(step.chart, files), ...reading]);
  return { step, upgrade, code, folders, unsaved, runner, values: await readValues(step, folders, upgrade, files) };
}

/** Many charts refuse to upgrade unless `lookup` finds their password. Where it cannot, they are rendered as an install. */
export async function renderJob(job: Job, variation: Variation = {}): Promise<Output> {
  const { asInstall = job.upgrade.isFirstInstall, standIns, earlier, inputs = new Inputs() } = variation;
  const { cluster } = job.upgrade;
  const unanswered: Output['unanswered'][number][] = [];
  const secretData: JsonObject[] = [];
  const missingKinds: Output['missingKinds'][number][] = [];

  async function find(lookup: Lookup): Promise<KubeObject[]> {
    const found = (await cluster?.find(lookup, inputs)) ?? [];
    if (found instanceof Failure) {
      unanswered.push({ lookup, failure: found });
      return standIns?.(lookup) ?? [];
    }
    secretData.push(...found.filter(isSecret).map((secret) => mapAt(secret, 'data')));
    return found.map((object) => (isSecret(object) && variation.disguise ? variation.disguise(object) : object));
  }

  function run(): Promise<HelmAnswer> {
    const given = runOf(job, variation.overrides ?? {}, asInstall);
    if (!cluster) return runHelm(given);
    const { version, resources, subresources = [] } = cluster.capabilities;
    const view = { version, resources: [...resources, ...subresources, ...missingKinds.map(madeUpResource)], find };
    return cluster.relay(view, (server) => runHelm({ ...given, server }));
  }

  try {
    for (let round = 0; round < mostRounds; round++) {
      const answer = await job.runner.inTurn(run);
      if ('text' in answer) {
        const syntax = readManifests(answer.text, earlier?.syntax);
        return { syntax, objects: chartObjectsIn(syntax), asInstall, unanswered, secretData, missingKinds };
      }
      missingKinds.push(...answer.missingKinds);
    }
  } catch (error) {
    if (!(error instanceof Failure) || unanswered.length === 0 || variation.asInstall !== undefined) throw error;
    return renderJob(job, { ...variation, asInstall: true });
  }
  throw new Failure('render', 'helm template failed: the chart has kinds that the cluster does not serve.');
}

function runOf(job: Job, overrides: JsonObject, asInstall: boolean): HelmRun {
  const { step, code, values, unsaved, runner } = job;
  const { chart, release, namespace, assignments } = step;
  const { declared } = job.upgrade;
  return {
    ...{ chart, release, namespace, assignments, unsaved },
    values: step.values,
    packed: declared?.packed?.files,
    flags: declared?.flags,
    input: merged(...(declared?.layers ?? []).map((layer) => layer.values), values.kept, overrides),
    prelude: preludeOf(job.upgrade.release, asInstall, values.kept, code.actions),
    actions: code.actions,
    env: runner.env,
    signal: runner.signal,
  };
}

/** Lets Helm get past a kind, so that the rest of the chart can be checked. */
function madeUpResource({ apiVersion, kind }: Output['missingKinds'][number]): Resource {
  const singular = kind.toLowerCase();
  return { apiVersion, kind, singular, plural: `${singular}s`, namespaced: true, shortNames: [], verbs: ['get'] };
}
