import { isDeepStrictEqual } from 'node:util';
import { asFailure } from '../../core/failure';
import { shapeFromOpenApi } from '../../core/fields/openapi';
import type { Shape } from '../../core/fields/shape';
import { type JsonObject, mapAt, stringAt } from '../../core/json';
import { entryOf } from '../../core/maps';
import type { Resource } from '../../core/resource';
import { bodyOf } from './answer';
import { versionPath } from './requests';
import { Shared } from './shared';
import type { Timing } from './timing';
import type { Transport } from './transport';

/** For each document's path, a URL that changes with its content. */
type Index = Map<string, string | undefined>;

interface Document {
  /** What the index said of it when it was read. */
  stamp?: string;
  content?: JsonObject;
}

/** The cluster's OpenAPI v3, read one API version at a time and kept current behind the callers' backs. */
export class Schemas {
  private readonly documents = new Map<string, Shared<Document>>();
  private readonly listeners = new Set<() => void>();
  private readonly index = new Shared(() => this.readIndex());
  /** The index that the listeners last heard of. */
  private announced?: Index;
  private checkedAt = Date.now();

  constructor(
    private readonly transport: Transport,
    private readonly timing: Timing,
    onChange: () => void,
  ) {
    this.listeners.add(onChange);
  }

  async shape({ apiVersion, kind }: Resource): Promise<Shape | undefined> {
    const document = entryOf(this.documents, apiVersion, () => new Shared(() => this.readDocument(apiVersion)));
    if (document.last) void this.revalidate(this.timing.schemas);
    const { content } = await document.get();
    const known = content && shapeFromOpenApi(content, apiVersion, kind);
    // A kind that is served but not described is most likely a CRD installed a moment ago.
    if (!known) void this.revalidate(this.timing.rediscovery);
    return known;
  }

  watch(listener: () => void, signal: AbortSignal): void {
    if (signal.aborted) return;
    const notify = () => listener();
    const timer = setInterval(() => void this.revalidate(this.timing.schemas / 2), this.timing.schemas).unref();
    this.listeners.add(notify);
    void this.index.get().catch(asFailure);
    signal.addEventListener('abort', () => {
      clearInterval(timer);
      this.listeners.delete(notify);
    });
  }

  forget(): void {
    this.documents.clear();
  }

  /** A failure leaves the schemas as they were: the caller learns of an outage from its own requests. */
  private async revalidate(maxAge: number): Promise<void> {
    if (Date.now() - this.checkedAt < maxAge) return;
    this.checkedAt = Date.now();
    if ((await this.refresh().catch(asFailure)) === true) this.listeners.forEach((listener) => listener());
  }

  private async refresh(): Promise<boolean> {
    const index = await this.index.get(0);
    const outdated = [...this.documents].filter(
      ([apiVersion, { last }]) => last && last.stamp !== stampOf(index, apiVersion),
    );
    await Promise.all(outdated.map(([, document]) => document.get(0)));
    const hasChanged = outdated.length > 0 || !isDeepStrictEqual(this.announced, index);
    this.announced = index;
    return hasChanged;
  }

  private async readIndex(): Promise<Index> {
    const paths = Object.entries(mapAt(await this.read([]), 'paths'));
    const index = new Map(paths.map(([path, entry]) => [path, stringAt(entry, 'serverRelativeURL')]));
    this.announced ??= index;
    return index;
  }

  /** The index comes first, so that a stamp is never newer than its document. */
  private async readDocument(apiVersion: string): Promise<Document> {
    const stamp = stampOf(await this.index.get(this.timing.schemas), apiVersion);
    const content = await this.read(versionPath(apiVersion));
    return { stamp, content };
  }

  private async read(path: string[]): Promise<JsonObject | undefined> {
    const action = 'read the OpenAPI schemas';
    const answer = await this.transport.send({ type: 'get', path: ['openapi', 'v3', ...path] }, action);
    return answer.code === 404 ? undefined : bodyOf(answer, this.transport.context, action);
  }
}

function stampOf(index: Index, apiVersion: string): string | undefined {
  return index.get(versionPath(apiVersion).join('/'));
}
