import type { Status } from '../core/apply/refusal';
import type { Destination } from '../core/destination';
import type { Failure } from '../core/failure';
import type { Shape } from '../core/fields/shape';
import type { Json } from '../core/json';
import type { KubeObject } from '../core/object';
import type { Resource } from '../core/resource';
import type { Capabilities } from '../core/sets/cluster-view';

/** Objects of one kind: in one namespace, or without one, everywhere. */
export interface Collection {
  resource: Resource;
  namespace?: string;
}

export interface Address extends Collection {
  name: string;
}

export interface Selection extends Collection {
  name?: string;
  /** Equality on each label. */
  labels?: Record<string, string>;
  /** Only apiVersion, kind and metadata, without the last-applied annotation. */
  metadataOnly?: boolean;
}

export interface Catalog {
  /** Each kind once, in its preferred version. */
  resources: readonly Resource[];
  /** API groups that did not answer, such as a dead aggregated API. */
  unavailable: readonly { apiVersion: string; message: string }[];
}

export type WatchEvent =
  /** Everything that is there: first, and again after each recovery. */
  | { type: 'synced'; objects: KubeObject[] }
  | { type: 'changed' | 'deleted'; object: KubeObject }
  /** What was delivered is stale until the next `synced`. The watch retries by itself. */
  | { type: 'interrupted'; failure: Failure };

export type DryRunRequest =
  | { type: 'apply'; body: KubeObject; manager: string; force: boolean }
  | { type: 'strategic-merge-patch' | 'merge-patch' | 'json-patch'; body: Json; manager: string }
  | { type: 'create' | 'replace'; body: KubeObject; manager: string };

export interface Refusal extends Status {
  reason?: string;
  /** What was not found, for a 404. */
  kind?: string;
  /** Set where the server turned down the dry run as such, and so said nothing of the object. */
  isUnsupported?: boolean;
}

export type DryRunAnswer = { warnings: string[] } & ({ object: KubeObject } | { refusal: Refusal });

/**
 * A source of live objects: an API server or a snapshot of one. Nothing here can write.
 * Every promise rejects with a `Failure` when it has no answer, and every object carries its apiVersion and kind.
 * A call whose `signal` aborts rejects with the signal's reason instead.
 */
export interface Cluster {
  readonly kind: 'live' | 'snapshot';
  /** The context's name, or the snapshot's path. */
  readonly name: string;
  readonly defaultNamespace: string;
  readonly destination: Destination;

  catalog(): Promise<Catalog>;
  /** A snapshot has no version of its own, and gives that of the bundled schemas. */
  capabilities(): Promise<Capabilities>;
  /** The server's version alone, which needs no discovery. A snapshot has none. */
  version(): Promise<Capabilities['version'] | undefined>;
  /** Rejects with `unknown-kind` if the kind is not served in that version. */
  resource(apiVersion: string, kind: string): Promise<Resource>;
  /** The same `Shape`, by identity, until the schema changes. None where no schema is published. */
  shape(resource: Resource): Promise<Shape | undefined>;
  /** Until `signal` aborts, looks now and then for kinds installed and schemas changed, and says when there are any. */
  watchSchemas(listener: () => void, signal: AbortSignal): void;

  get(address: Address, signal?: AbortSignal): Promise<KubeObject | undefined>;
  /** Page by page, so that callers can keep less than they are sent. No object comes twice, and a page can be empty. */
  list(selection: Selection, signal?: AbortSignal): AsyncIterable<KubeObject[]>;
  /** Follows a selection until `signal` aborts. Without the right to watch, it polls. */
  watch(selection: Selection, listener: (event: WatchEvent) => void, signal: AbortSignal): void;

  /** Asks an access review; cached. A snapshot allows nothing. */
  allows(verb: 'patch' | 'create' | 'update', address: Address): Promise<boolean>;
  /** Sends the request with `dryRun=All`. The server's verdict on the object is an answer, not a Failure. */
  dryRun(address: Address, request: DryRunRequest, signal?: AbortSignal): Promise<DryRunAnswer>;

  /** Drops cached discovery, schemas and access reviews. */
  forget(): void;
  close(): void;
}
