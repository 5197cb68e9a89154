import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import pLimit from 'p-limit';
import { Failure } from '../../core/failure';
import { stringAt } from '../../core/json';
import { entryOf } from '../../core/maps';
import type { Target } from '../kubeconfig';
import { type Answer, failureOf, statusOf } from './answer';
import { Breaker } from './breaker';
import { readAnswer } from './exchange';
import { collectionPath, type Request } from './requests';
import { type Call, Session } from './session';
import { backoff, pause, type Timing } from './timing';

/** For reads, and again for dry runs, so that slow webhooks never hold up a hover. */
const mostAtOnce = 16;
const mostRetries = 3;
const toleratedServerErrors = 8;

/** An answer, and for a watch that was accepted, its events still to be read. */
type Opened = Answer & { stream?: IncomingMessage };

/** A dead aggregated API or webhook fails one part of the API, and must not shut off the rest. */
interface Part {
  breaker: Breaker;
  /** After a fault, nobody asks again until the time that the server named, or a short while. */
  hold?: { failure: Failure; until: number };
}

/** Sends requests considerately: a bounded number at once, retried with back-off, and hardly any to a failing server. */
export class Transport {
  readonly context: string;
  private readonly closing = new AbortController();
  private readonly session: Session;
  private readonly reads = pLimit(mostAtOnce);
  private readonly dryRuns = pLimit(mostAtOnce);
  private readonly server: Breaker;
  private readonly parts = new Map<string, Part>();

  constructor(
    target: Target,
    env: NodeJS.ProcessEnv,
    private readonly timing: Timing,
  ) {
    this.context = target.name;
    setMaxListeners(0, this.closing.signal);
    this.session = new Session(target, env, timing, this.closing.signal);
    this.server = new Breaker(timing, ['unreachable', 'unauthorized', 'credentials']);
  }

  /** Any answer but a 401, a 429 or a server's fault. `action` completes "could not …". */
  send(request: Request, action: string, signal?: AbortSignal): Promise<Answer> {
    const silence = this.timing.silence * (request.type === 'dry-run' ? 2 : 1);
    return unlessAborted(this.persist({ request, receive: readAnswer, silence, signal }, action), signal);
  }

  /** Like `send`, but leaves the body of a success to the caller. */
  open(request: Request & { type: 'get' }, action: string, signal: AbortSignal): Promise<Opened> {
    const { watch, silence } = this.timing;
    const receive = async (stream: IncomingMessage): Promise<Opened> => {
      if (stream.statusCode !== 200) return readAnswer(stream);
      stream.socket.setTimeout(watch + silence / 2);
      return { code: 200, warnings: [], stream };
    };
    return this.persist({ request, receive, silence, signal }, action);
  }

  /** A signal that aborts with the given one, or when the transport closes. */
  until(signal: AbortSignal): AbortSignal {
    const either = new AbortController();
    for (const source of [signal, this.closing.signal]) {
      setMaxListeners(0, source);
      if (source.aborted) either.abort();
      else source.addEventListener('abort', () => either.abort(), { signal: either.signal });
    }
    return either.signal;
  }

  forget(): void {
    this.session.forget();
    this.server.reset();
    this.parts.clear();
  }

  close(): void {
    this.closing.abort(new Failure('not-connected', `The connection to "${this.context}" was closed.`));
  }

  private async persist<T extends Answer>(call: Call<T>, action: string): Promise<T> {
    const { request, signal } = call;
    if (signal) setMaxListeners(0, signal);
    const limit = request.type === 'dry-run' ? this.dryRuns : this.reads;
    const part: Part = entryOf(this.parts, partOf(request), () => ({
      breaker: new Breaker(this.timing, ['server-error'], toleratedServerErrors),
    }));
    const timeOnHold = () => (part.hold?.until ?? 0) - Date.now();

    let retriesEarned = 0;
    const attempt = async (): Promise<T> => {
      const sent = Date.now();
      const answer = await this.server.run(() => this.session.send(call));
      if (!isFault(request, answer)) return answer;
      const failure = failureOf(answer, this.context, action);
      part.hold = { failure, until: Date.now() + (answer.retryAfter ?? backoff(retriesEarned + 1, this.timing) / 4) };
      // A fault that took long, such as a webhook's time-out, would take as long again.
      if (retriesEarned < mostRetries && Date.now() - sent < this.timing.silence / 4) retriesEarned++;
      throw failure;
    };

    for (let retries = 0; ;) {
      try {
        const answer = await limit(() => {
          signal?.throwIfAborted();
          this.closing.signal.throwIfAborted();
          return timeOnHold() > 0 ? undefined : part.breaker.run(attempt);
        });
        if (answer) return answer;
      } catch (error) {
        if (++retries > retriesEarned) throw error;
      }
      if (part.hold && timeOnHold() > this.timing.silence) throw part.hold.failure;
      await pause(Math.max(0, timeOnHold()), signal ?? this.closing.signal);
    }
  }
}

/** A cancelled caller does not wait for its turn in the queue, nor for a credential plugin that others still need. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason as Error);
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

function partOf(request: Request): string {
  if (request.type === 'dry-run') return `dry-run ${collectionPath(request.address).join('/')}`;
  return request.type === 'get' ? request.path.slice(0, 3).join('/') : request.type;
}

/** The server also answers 500, with no reason, to an object that does not fit its schema. That is a verdict. */
function isFault(request: Request, answer: Answer): boolean {
  if (answer.code !== 500 || request.type !== 'dry-run') return answer.code === 429 || answer.code >= 500;
  const status = statusOf(answer);
  const storageFailed = /^(etcdserver|rpc error|context deadline)/.test(stringAt(status, 'message') ?? '');
  return !status || Boolean(status.reason) || storageFailed;
}
