import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { Revision } from '../../core/revisions';
import { notRendered, type Rendered } from '../../core/sets/rendered';
import type { FileReader } from '../files';
import type { Amendment } from './amendment';
import { Fault } from './faults';
import { shortcut } from './shortcut';
import type { Sources } from './sources';
import { trace, type Trace } from './trace';

/** What an overlay needs from outside. */
export interface Services {
  read(files: FileReader, amendment: Amendment | undefined): Promise<Sources>;
  renderForReal(sources: Sources, last: Trace | undefined, signal: AbortSignal): Promise<Trace>;
  onChange(): void;
}

/** The work on one version of the files. */
interface Job {
  sources: Sources;
  stopping: AbortController;
  /** Undefined once it has failed for a cause that may pass, such as a missing program. */
  result?: Promise<Rendered> | undefined;
}

/** How long typing must pause before kustomize runs. Where the shortcut has given an answer, nobody waits for it. */
const pauseMilliseconds = { beforeRender: 200, beforeConfirming: 600 };

/** Renders one kustomization again and again, with no more than one program running for it. */
export class Overlay {
  /** Advances when kustomize contradicts the shortcut. */
  private readonly corrections = new Revision();
  private readonly oneAtATime = pLimit(1);
  private requests = 0;
  private newestAnswer!: Promise<Rendered>;
  private job: Job | undefined;
  /** The last render that gave objects. */
  private last: { trace: Trace; standing: 'confirmed' | 'expected' | 'refused' } | undefined;

  constructor(private readonly services: Services) {}

  render(files: FileReader, amendment?: Amendment): Promise<Rendered> {
    files.inputs.add(this.corrections);
    this.newestAnswer = this.answer(files, amendment, ++this.requests);
    return this.newestAnswer;
  }

  /** Its last render, if kustomize gave that for the same files. */
  builtFrom(sources: Sources): Trace | undefined {
    const { last } = this;
    return last?.standing === 'confirmed' && last.trace.sources.isSameAs(sources) ? last.trace : undefined;
  }

  private async answer(files: FileReader, amendment: Amendment | undefined, request: number): Promise<Rendered> {
    const sources = await this.services.read(files, amendment);
    if (request !== this.requests) return this.newestAnswer;
    const before = this.job;
    if (before?.result && before.sources.isSameAs(sources)) {
      // The same texts may now be saved, or no longer.
      before.sources = sources;
      return before.result;
    }

    before?.stopping.abort();
    const job: Job = { sources, stopping: new AbortController() };
    this.job = job;
    const known = this.withoutProgram(job);
    const changed = before ? sources.changedSince(before.sources) : [];
    const isTyping = changed.some((file) => sources.unsavedText(file) !== undefined);
    const pause = isTyping ? pauseMilliseconds.beforeRender : 0;
    job.result = known ? Promise.resolve(known) : this.resultOf(job, this.run(job, pause));
    return job.result;
  }

  private withoutProgram(job: Job): Rendered | undefined {
    if (!this.last || this.last.standing === 'refused') return undefined;
    if (!job.sources.isSameAs(this.last.trace.sources)) {
      const outputs = shortcut(this.last.trace, job.sources);
      if (!outputs) return undefined;
      this.last = { trace: trace(job.sources, outputs, this.last.trace.routes), standing: 'expected' };
    }
    if (this.last.standing === 'expected') void this.confirm(job, this.last.trace);
    return this.last.trace.rendered;
  }

  private async confirm(job: Job, expected: Trace): Promise<void> {
    const real = this.run(job, pauseMilliseconds.beforeConfirming);
    const outputs = await real.then(({ outputs }) => outputs).catch(() => undefined);
    const agrees =
      outputs?.length === expected.outputs.length &&
      outputs.every(({ object }, index) => object === expected.outputs[index]?.object);
    if (agrees || job.stopping.signal.aborted) return;

    // What kustomize has refused is no ground for another shortcut.
    if (!outputs) this.last = { trace: expected, standing: 'refused' };
    job.result = this.resultOf(job, real);
    // A failure is for the next request to report, and there may be none.
    await job.result.catch(() => undefined);
    this.corrections.advance();
    this.services.onChange();
  }

  private async run(job: Job, pause: number): Promise<Trace> {
    const { signal } = job.stopping;
    if (pause > 0) await sleep(pause, undefined, { signal, ref: false });
    const real = await this.oneAtATime(() => this.services.renderForReal(job.sources, this.last?.trace, signal));
    signal.throwIfAborted();
    this.last = { trace: real, standing: 'confirmed' };
    return real;
  }

  private async resultOf(job: Job, run: Promise<Trace>): Promise<Rendered> {
    try {
      return (await run).rendered;
    } catch (error) {
      if (job.stopping.signal.aborted) return this.newestAnswer;
      if (!(error instanceof Fault) || job.sources.remote) job.result = undefined;
      if (!(error instanceof Fault) || !error.place) throw error;
      const { file, text, anchor } = error.place;
      return notRendered([{ message: error.message, file, text, anchor }]);
    }
  }
}
