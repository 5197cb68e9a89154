import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Json } from '../../core/json';
import { perRevision, Revision } from '../../core/revisions';
import { truncate } from '../../core/text/phrases';

/** Argo CD allows one second. Our jq is slower, and shares the machine. */
const limitSeconds = 2;
const compileErrorStatus = 3;

export interface JqFault {
  fault: 'compile' | 'run' | 'limit';
  /** After a `run` fault, it can quote the input. */
  message: string;
}

type Answer = { output: string } | JqFault;

/** The real jq, in a thread that starts on first use and is ended when an expression takes too long. */
export class Jq {
  private readonly answers = new LRUCache<string, Promise<Answer>>({ max: 2000 });
  /** One runaway expression must not cost the time limit again for each object. */
  private readonly runaways: () => Map<string, JqFault>;
  private readonly inTurn = pLimit(1);
  private worker?: Worker;

  /** An expression that ran out of time gets another chance once `revision` has advanced. */
  constructor(
    private readonly closing: AbortSignal,
    revision = new Revision(),
  ) {
    this.runaways = perRevision(revision, () => new Map());
    closing.addEventListener('abort', () => this.stop());
  }

  /** The paths that `del(expression)` would delete, whether or not they exist. */
  async paths(expression: string, input: Json): Promise<Json[][] | JqFault> {
    // Argo CD pastes the expression into `del(…)` as text, so one can close that and open another.
    const paths = expression.split(/\)\s*\|\s*del\(/).map((each) => `path(${each})`);
    const answer = await this.run(`[${paths.join()}]`, JSON.stringify(input));
    if ('fault' in answer) return answer;
    return pathsIn(answer.output) ?? { fault: 'run', message: 'it is not a path expression' };
  }

  async compileError(expression: string): Promise<string | undefined> {
    const answer = await this.run(`empty | del(${expression})`, 'null');
    return 'fault' in answer && answer.fault === 'compile' ? answer.message : undefined;
  }

  private async run(program: string, input: string): Promise<Answer> {
    const key = createHash('sha256').update(input).digest('base64') + program;
    const pending =
      this.answers.get(key) ?? this.inTurn(() => this.runaways().get(program) ?? this.ask(program, input));
    this.answers.set(key, pending);
    const answer = await pending;
    if (this.runaways().has(program)) this.answers.delete(key);
    return answer;
  }

  private async ask(program: string, input: string): Promise<Answer> {
    if (this.closing.aborted) return { fault: 'limit', message: 'the connection was closed' };
    const worker = this.worker ?? (await this.start());
    const limit = new AbortController();
    // If it was this thread that was busy, the answer is already waiting, and gets its turn first.
    const timer = setTimeout(() => setImmediate(() => limit.abort()), limitSeconds * 1000);
    try {
      worker.postMessage({ input, program });
      const [reply] = (await once(worker, 'message', { signal: limit.signal })) as [
        { stdout: string; stderr: string; exitCode: number },
      ];
      if (reply.exitCode === 0) return { output: reply.stdout };
      return { fault: reply.exitCode === compileErrorStatus ? 'compile' : 'run', message: complaintIn(reply.stderr) };
    } catch {
      const fault = { fault: 'limit', message: `it needs more than ${limitSeconds} s, or too much memory` } as const;
      this.runaways().set(program, fault);
      this.stop();
      return fault;
    } finally {
      clearTimeout(timer);
      worker.unref();
    }
  }

  private async start(): Promise<Worker> {
    const worker = new Worker(new URL('jq-worker.js', import.meta.url), { execArgv: [], env: {} });
    this.worker = worker.on('error', () => undefined);
    await once(worker, 'message');
    return worker;
  }

  private stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}

function pathsIn(output: string): Json[][] | undefined {
  try {
    const paths = JSON.parse(output) as Json;
    return Array.isArray(paths) && paths.every((path) => Array.isArray(path)) ? paths : undefined;
  } catch {
    return undefined;
  }
}

/** jq's first line, less its own name and the position, which is in our program and not in the user's expression. */
function complaintIn(stderr: string): string {
  const [line = ''] = stderr.split('\n', 1);
  return truncate(line, 200).replace(/^jq: error(?: \(at [^)]*\))?: | at <top-level>.*/g, '');
}
