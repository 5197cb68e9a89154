import pLimit, { type LimitFunction } from 'p-limit';
import { entryOf } from '../../core/maps';
import { Cache, Inputs, type Revision } from '../../core/revisions';
import type { HelmStep } from '../apply-set';
import type { Files } from '../files';
import { type Baseline, changesSince, committedBaseline, recordedBaseline } from './baseline';
import { type ChartCode, codeOfPacked, readCode } from './chart';
import { instabilityOf } from './instability';
import { type Job, prepareJob, renderJob, type Runner } from './job';
import { type Analysis, type RenderedChart, renderedChart } from './rendered';
import { secretsIn } from './secret-values';
import { Tracer } from './tracer';
import type { Upgrade } from './upgrade';

export interface ChartSurroundings {
  files: Files;
  env: NodeJS.ProcessEnv;
  /** Bounds the programs that run at once, for all releases together. */
  running: LimitFunction;
  /** When it advances, a failed render is tried again and Git is asked again. */
  retry: Revision;
  onChange: () => void;
}

/** The renders of one release, which take turns. */
interface Lane {
  turns: LimitFunction;
  /** Each aborts what a render is still doing, tracing included, once its inputs have changed. */
  started: { inputs: Inputs; controller: AbortController }[];
  /** The latest that succeeded, which the next builds on. */
  last?: WeakRef<Analysis>;
}

/** Renders charts as their upgrades will. For each release, one Helm runs at a time, and only on the latest texts. */
export class ChartRenderer {
  private readonly renders = new Cache<Promise<RenderedChart>>();
  private readonly codes = new Cache<Promise<ChartCode>>();
  private readonly baselines = new Cache<Promise<Baseline | undefined>>();
  private readonly lanes = new Map<string, Lane>();

  constructor(private readonly around: ChartSurroundings) {}

  /** Rejects with a Failure where the chart does not render. */
  render(step: HelmStep, upgrade: Upgrade, inputs: Inputs): Promise<RenderedChart> {
    const { env, running, retry, files } = this.around;
    const name = JSON.stringify([step.chart, step.release, step.namespace]);
    const lane = entryOf(this.lanes, name, (): Lane => ({ turns: pLimit(1), started: [] }));
    return this.renders.get(keyOf(step, upgrade.stamp), inputs, async (own) => {
      const { signal } = join(lane, own);
      const runner: Runner = { env, signal, inTurn: (work) => lane.turns(() => running(work)) };
      try {
        const analysis = await this.analyse(step, upgrade, runner, lane.last?.deref(), own);
        lane.last = new WeakRef(analysis);
        return await renderedChart(analysis, files.reader(own));
      } catch (error) {
        // Whoever waits for a superseded render gets the one that took its place.
        if (signal.aborted) return this.render(step, upgrade, new Inputs());
        own.add(retry);
        throw error;
      }
    });
  }

  private async analyse(
    step: HelmStep,
    upgrade: Upgrade,
    runner: Runner,
    earlier: Analysis | undefined,
    inputs: Inputs,
  ): Promise<Analysis> {
    const { files, onChange } = this.around;
    const packed = upgrade.declared?.packed;
    const code = packed
      ? codeOfPacked(packed)
      : await this.codes.get(step.chart, inputs, (own) => readCode(step.chart, files.reader(own)));
    const job = await prepareJob(step, upgrade, code, files.reader(inputs), runner);
    const output = await renderJob(job, { earlier: earlier?.output, inputs });
    const instability = await instabilityOf(job, output, earlier?.instability.fields.size === 0);
    const baseline = await this.baselineOf(job, inputs);
    const changes = baseline && (await changesSince(baseline, job, files.reader(inputs)));
    const tracer = new Tracer(job, output, instability, changes, earlier?.tracer, onChange);
    const secrets = await secretsIn(job, output, instability, earlier?.secrets);
    return { job, output, instability, changes, tracer, secrets };
  }

  private async baselineOf(job: Job, inputs: Inputs): Promise<Baseline | undefined> {
    const { step, upgrade } = job;
    if (upgrade.release) return recordedBaseline(upgrade.release, job);
    if (upgrade.declared ? !upgrade.declared.formerValues : upgrade.isFirstInstall) return undefined;
    return this.baselines.get(
      keyOf(step, upgrade.declared ? JSON.stringify(upgrade.declared.formerValues) : upgrade.stamp),
      inputs,
      (own) => {
        own.add(this.around.retry);
        return committedBaseline(job);
      },
    );
  }
}

/** A document that shows a render shares it with the files. */
function keyOf({ chart, release, namespace, values, assignments }: HelmStep, stamp: string): string {
  return JSON.stringify([chart, release, namespace, values, assignments, stamp]);
}

function join(lane: Lane, inputs: Inputs): AbortController {
  const outdated = lane.started.filter((each) => each.inputs.haveChanged);
  for (const { controller } of outdated) controller.abort();
  const controller = new AbortController();
  // Those that are current although a later one has started are for an earlier state of the cluster, and soon end.
  lane.started = [...lane.started.filter((each) => !outdated.includes(each)).slice(-1), { inputs, controller }];
  return controller;
}
