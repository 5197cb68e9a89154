import type { IncomingMessage } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { asFailure, Failure } from '../../core/failure';
import { type JsonObject, mapAt, stringAt } from '../../core/json';
import type { KubeObject } from '../../core/object';
import type { Selection, WatchEvent } from '../cluster';
import { failureOf, parseJson } from './answer';
import { describe, objectOf, type Reader, selecting } from './reader';
import { backoff, pause, type Timing } from './timing';
import type { Transport } from './transport';

interface Listing {
  /** By uid, so that an object deleted and recreated is two objects. */
  objects: Map<string, KubeObject>;
  resourceVersion?: string;
}

/** Streams that end as soon as they begin, this many times in a row, mean that something on the way forbids them. */
const mostShortStreams = 3;

/** Where lists work and streams keep failing, polling is steadier than being interrupted again and again. */
const mostFruitlessTries = 3;

/** Follows one selection: list, watch from there, and list again whenever the thread is lost. */
export class Watch {
  private failures = 0;
  private fruitlessTries = 0;
  private reported?: Failure;

  constructor(
    private readonly transport: Transport,
    private readonly reader: Reader,
    private readonly timing: Timing,
    private readonly selection: Selection,
    private readonly listener: (event: WatchEvent) => void,
    private readonly signal: AbortSignal,
  ) {}

  async run(): Promise<void> {
    while (!this.isOver()) {
      try {
        await this.follow();
      } catch (error) {
        if (this.isOver()) return;
        this.report(asFailure(error));
        await pause(backoff(++this.failures, this.timing), this.signal);
      }
    }
  }

  /** Returns when the server no longer has the history to go on from. */
  private async follow(): Promise<void> {
    let listing = await this.list();
    this.reported = undefined;
    this.failures = 0;
    this.emit({ type: 'synced', objects: [...listing.objects.values()] });
    for (;;) {
      const { resourceVersion } = listing;
      const worthTrying = resourceVersion && this.fruitlessTries++ < mostFruitlessTries;
      if (worthTrying && (await this.stream(resourceVersion, listing.objects)) === 'expired') return;
      listing = await this.poll(listing.objects);
      this.fruitlessTries = 0;
    }
  }

  private async list(): Promise<Listing> {
    const listing: Listing = { objects: new Map() };
    for await (const { objects, first, resourceVersion } of this.reader.pages(this.selection, this.signal)) {
      if (first) listing.objects.clear();
      for (const object of objects) listing.objects.set(keyOf(object), object);
      listing.resourceVersion = resourceVersion;
    }
    return listing;
  }

  private async poll(known: Listing['objects']): Promise<Listing> {
    const until = Date.now() + this.timing.rewatch;
    for (;;) {
      await pause(this.timing.poll, this.signal);
      this.signal.throwIfAborted();
      const listing = await this.list();
      for (const [key, object] of known) if (!listing.objects.has(key)) this.emit({ type: 'deleted', object });
      for (const [key, object] of listing.objects) {
        const before = known.get(key);
        if (!before || before.metadata.resourceVersion !== object.metadata.resourceVersion)
          this.emit({ type: 'changed', object });
      }
      if (Date.now() > until) return listing;
      known = listing.objects;
    }
  }

  /** Opens one stream after another, each from where the last ended. `known` is kept current for a poller to take over. */
  private async stream(resourceVersion: string, known: Listing['objects']): Promise<'expired' | 'refused'> {
    const { transport, selection, timing, signal } = this;
    const action = `watch ${describe(selection)}`;
    const timeoutSeconds = String(Math.ceil(timing.watch / 1000));
    for (let shortStreams = 0; shortStreams < mostShortStreams;) {
      const query = { watch: 'true', allowWatchBookmarks: 'true', resourceVersion, timeoutSeconds };
      const answer = await transport.open(selecting(selection, 'PartialObjectMetadata', query), action, signal);
      if (answer.code === 410 || answer.code === 404) return 'expired';
      if (!answer.stream) return 'refused';

      const opened = Date.now();
      for await (const event of this.eventsOf(answer.stream)) {
        const body = mapAt(event, 'object');
        if (event.type === 'ERROR') {
          if (body.code === 410) return 'expired';
          throw failureOf({ code: Number(body.code) || 500, body, warnings: [] }, transport.context, action);
        }
        resourceVersion = stringAt(body, 'metadata', 'resourceVersion') ?? resourceVersion;
        const object = event.type === 'BOOKMARK' ? undefined : objectOf(body, selection);
        if (!object) continue;
        if (event.type === 'DELETED') known.delete(keyOf(object));
        else known.set(keyOf(object), object);
        this.emit({ type: event.type === 'DELETED' ? 'deleted' : 'changed', object });
      }
      if (Date.now() - opened > timing.firstBackoff) this.fruitlessTries = shortStreams = 0;
      else await pause(backoff(shortStreams++, timing), signal);
    }
    return 'refused';
  }

  /** Ends quietly if the connection drops, since the next stream misses nothing. */
  private async *eventsOf(response: IncomingMessage): AsyncGenerator<JsonObject> {
    const isZipped = response.headers['content-encoding'] === 'gzip';
    const text: Readable = isZipped ? pipeline(response, createGunzip(), () => undefined) : response;
    let unfinished = '';
    try {
      for await (const chunk of text.setEncoding('utf8') as AsyncIterable<string>) {
        const [head = '', ...rest] = chunk.split('\n');
        const lines = [unfinished + head, ...rest];
        unfinished = lines.pop() ?? '';
        yield* lines.map(parseJson).filter((event) => event !== undefined);
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ETIMEDOUT') return;
      const what = `The watch on ${describe(this.selection)} in "${this.transport.context}"`;
      throw new Failure('unreachable', `${what} has gone silent. Check your network or VPN.`);
    }
  }

  /** Once for an outage, however many tries it takes. */
  private report(failure: Failure): void {
    if (this.reported?.reason !== failure.reason) this.emit({ type: 'interrupted', failure });
    this.reported = failure;
  }

  private emit(event: WatchEvent): void {
    if (!this.isOver()) this.listener(event);
  }

  private isOver(): boolean {
    return this.signal.aborted;
  }
}

function keyOf({ metadata }: KubeObject): string {
  return metadata.uid ?? `${metadata.namespace ?? ''}/${metadata.name ?? ''}`;
}
