import { setImmediate as nextTurn } from 'node:timers/promises';
import { asFailure, Failure } from '../core/failure';
import { builtinResources, builtinShape, builtinVersion } from '../core/fields/builtin';
import { shapeFromCrd } from '../core/fields/crd';
import type { Shape } from '../core/fields/shape';
import { stringAt } from '../core/json';
import { entryOf } from '../core/maps';
import { groupKindOf, groupOf, idOf, type KubeObject, type ObjectId } from '../core/object';
import type { Resource } from '../core/resource';
import type { Capabilities } from '../core/sets/cluster-view';
import type { Address, Catalog, Cluster, Selection, WatchEvent } from './cluster';
import { oncePerKind, unknownKind, versionOf } from './kinds';
import { hasLabels, trimmed } from './selection';
import { type Kind, kindsIn } from './snapshot/kinds';
import { dumpCommand, loadShelves, type Shelves } from './snapshot/load';
import type { Shelf, Slot } from './snapshot/shelf';

const pageSize = 500;

/** A file or folder of `kubectl get -o yaml|json --show-managed-fields` output, in place of a cluster. */
export async function openSnapshot(path: string): Promise<Cluster> {
  return new Snapshot(path, await loadShelves(path));
}

class Snapshot implements Cluster {
  readonly kind = 'snapshot';
  readonly destination = {};
  readonly defaultNamespace: string;
  private readonly kinds: Kind[];
  private readonly shapes = new Map<Kind, Shape | undefined>();

  constructor(
    readonly name: string,
    private readonly shelves: Shelves,
  ) {
    this.kinds = kindsIn(shelves, builtinResources());
    const [only, ...more] = new Set([...shelves.values()].flatMap((shelf) => shelf.namespaces()));
    this.defaultNamespace = only && more.length === 0 ? only : 'default';
  }

  catalog(): Promise<Catalog> {
    return Promise.resolve({ resources: oncePerKind(this.resources()), unavailable: [] });
  }

  capabilities(): Promise<Capabilities> {
    const [major = '', minor = ''] = builtinVersion.slice(1).split('.');
    return Promise.resolve({ version: { major, minor, gitVersion: builtinVersion }, resources: this.resources() });
  }

  version(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  resource(apiVersion: string, kind: string): Promise<Resource> {
    const found = this.kindOf({ apiVersion, kind });
    if (found) return Promise.resolve(found.resource);
    return Promise.reject(
      unknownKind('The snapshot', { apiVersion, kind }, this.resources(), 'add its CRD to the snapshot'),
    );
  }

  shape({ apiVersion, kind }: Resource): Promise<Shape | undefined> {
    const found = this.kindOf({ apiVersion, kind });
    if (!found?.definition) return Promise.resolve(builtinShape(apiVersion, kind));
    const { definition } = found;
    return Promise.resolve(entryOf(this.shapes, found, () => shapeFromCrd(definition, versionOf(apiVersion))));
  }

  async get(address: Address, signal?: AbortSignal): Promise<KubeObject | undefined> {
    const namespace = address.namespace || this.defaultNamespace;
    for await (const [object] of this.list({ ...address, namespace }, signal)) if (object) return object;
    return undefined;
  }

  list(selection: Selection, signal?: AbortSignal): AsyncIterable<KubeObject[]> {
    // The owner tree lists whole objects for their status, and needs no managedFields.
    return this.pages(selection, selection.name !== undefined, signal);
  }

  watch(selection: Selection, listener: (event: WatchEvent) => void, signal: AbortSignal): void {
    const sync = async (): Promise<WatchEvent> => {
      const objects: KubeObject[] = [];
      for await (const page of this.pages(selection, true)) objects.push(...page);
      return { type: 'synced', objects };
    };
    void sync()
      .catch((error: unknown): WatchEvent => ({ type: 'interrupted', failure: asFailure(error) }))
      .then((event) => {
        if (!signal.aborted) listener(event);
      });
  }

  allows(): Promise<boolean> {
    return Promise.resolve(false);
  }

  dryRun(): Promise<never> {
    return Promise.reject(new Failure('snapshot', 'A snapshot cannot run a dry run. Connect to a cluster for that.'));
  }

  watchSchemas = nothingChanges;
  forget = nothingChanges;
  close = nothingChanges;

  private async *pages(selection: Selection, needsOwners: boolean, signal?: AbortSignal): AsyncGenerator<KubeObject[]> {
    const found = this.find(selection);
    for (let start = 0; start < found.length; start += pageSize) {
      if (start > 0) await nextTurn();
      signal?.throwIfAborted();
      yield found.slice(start, start + pageSize).flatMap(({ shelf, slot }) => {
        const object = selection.name === undefined ? shelf.copy(slot) : shelf.get(slot);
        if (!hasLabels(object, selection)) return [];
        if (selection.metadataOnly) return [trimmed(object, selection)];
        if (needsOwners && !slot.origin.hasManagedFields) throw noManagedFields(slot.origin.file);
        return [this.converted(object, selection.resource)];
      });
    }
  }

  /** Each object once: in the version asked for if it was dumped in that, or else in another. */
  private find({ resource, namespace, name }: Selection): { shelf: Shelf; slot: Slot }[] {
    const exact = this.shelves.of(resource);
    const others = [...this.shelves.values()].filter(
      (shelf) => shelf !== exact && groupKindOf(shelf) === groupKindOf(resource),
    );
    const shelves = exact ? [exact, ...others] : others;
    return shelves.flatMap((shelf, index) =>
      shelf
        .find(resource.namespaced ? namespace : undefined, name)
        .filter((slot) =>
          shelves.slice(0, index).every((earlier) => earlier.find(slot.namespace, slot.name).length === 0),
        )
        .map((slot) => ({ shelf, slot })),
    );
  }

  /** Without a webhook, the versions of a custom resource differ only in name. */
  private converted(object: KubeObject, resource: Resource): KubeObject {
    const { apiVersion, plural } = resource;
    if (object.apiVersion === apiVersion) return object;
    const definition = this.kindOf(resource)?.definition;
    if (definition && stringAt(definition, 'spec', 'conversion', 'strategy') !== 'Webhook')
      return { ...object, apiVersion };
    const command = dumpCommand(`${plural}.${versionOf(apiVersion)}.${groupOf(apiVersion)}`);
    throw new Failure(
      'snapshot',
      `The snapshot has ${object.kind} ${idOf(object).name} as ${object.apiVersion}, and only an API server can convert it to ${apiVersion}. Add it with: ${command}`,
    );
  }

  private kindOf({ apiVersion, kind }: Pick<ObjectId, 'apiVersion' | 'kind'>): Kind | undefined {
    return this.kinds.find(({ resource }) => resource.kind === kind && resource.apiVersion === apiVersion);
  }

  private resources(): Resource[] {
    return this.kinds.map(({ resource }) => resource);
  }
}

function noManagedFields(file: string): Failure {
  return new Failure(
    'snapshot',
    `Nothing in ${file} has managedFields, which kubectl leaves out unless it is given --show-managed-fields. Dump it again with: ${dumpCommand()}`,
  );
}

function nothingChanges(): void {
  // A snapshot is read once, and holds no connection.
}
