import { Failure } from '../../core/failure';
import { isMap, type Json, type JsonObject, listAt, stringAt } from '../../core/json';
import type { KubeObject } from '../../core/object';
import type { Address, Selection } from '../cluster';
import { hasLabels, trimmed } from '../selection';
import { type Answer, bodyOf, statusOf } from './answer';
import { collectionPath, isPathSegment, objectPath, type Query, type Request } from './requests';
import type { Transport } from './transport';

export interface Page {
  objects: KubeObject[];
  /** Earlier pages, if there were any, belong to a list that expired. */
  first: boolean;
  /** Where a watch can take over. None if the objects did not come from a list. */
  resourceVersion?: string;
}

const pageSize = { whole: 500, metadata: 2000 };
const mostRestarts = 3;

export class Reader {
  constructor(
    private readonly transport: Transport,
    private readonly onKindGone: () => void,
  ) {}

  async get(address: Address, signal?: AbortSignal): Promise<KubeObject | undefined> {
    const { resource, namespace, name } = address;
    if (!canMatch({ resource, namespace, name })) return undefined;
    const action = `get ${describe(address)}`;
    const answer = await this.transport.send({ type: 'get', path: objectPath(address) }, action, signal);
    if (answer.code === 404 && stringAt(statusOf(answer), 'details', 'name')) return undefined;
    return objectOf(this.bodyOf(answer, address, action), { resource });
  }

  /** A list that starts again sends its first pages again. Callers have those already. */
  async *list(selection: Selection, signal?: AbortSignal): AsyncGenerator<KubeObject[]> {
    const delivered = new Set<string>();
    for await (const { objects } of this.pages(selection, signal)) {
      const fresh = objects.filter((object) => !delivered.has(fullNameOf(object)));
      for (const object of fresh) delivered.add(fullNameOf(object));
      yield fresh;
    }
  }

  async *pages(selection: Selection, signal?: AbortSignal): AsyncGenerator<Page> {
    if (!canMatch(selection)) return;
    const action = `list ${describe(selection)}`;
    const limit = String(selection.metadataOnly ? pageSize.metadata : pageSize.whole);
    let token: string | undefined;
    for (let restarts = 0; ;) {
      const request = selecting(selection, 'PartialObjectMetadataList', { limit, continue: token });
      const answer = await this.transport.send(request, action, signal);
      if (answer.code === 410 && restarts++ < mostRestarts) {
        token = undefined;
        continue;
      }
      if (answer.code === 403 && isAddress(selection)) {
        const object = await this.get(selection, signal);
        yield { objects: object && hasLabels(object, selection) ? [trimmed(object, selection)] : [], first: true };
        return;
      }
      const body = this.bodyOf(answer, selection, action);
      const objects = listAt(body, 'items').flatMap((item) => objectOf(item, selection) ?? []);
      yield { objects, first: !token, resourceVersion: stringAt(body, 'metadata', 'resourceVersion') };
      token = stringAt(body, 'metadata', 'continue');
      if (!token) return;
    }
  }

  private bodyOf(answer: Answer, { resource }: Selection, action: string): JsonObject {
    const { context } = this.transport;
    if (answer.code !== 404) return bodyOf(answer, context, action);
    this.onKindGone();
    throw new Failure(
      'unknown-kind',
      `Cluster "${context}" no longer has the kind ${resource.kind} in ${resource.apiVersion}. Check its CRD.`,
    );
  }
}

/** The request that lists or watches a selection. `metadataKind` is what the server calls its metadata-only form. */
export function selecting(selection: Selection, metadataKind: string, query: Query): Request & { type: 'get' } {
  const { name, labels = {}, metadataOnly } = selection;
  const fieldSelector = name && `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`;
  const labelSelector = Object.entries(labels)
    .map((label) => label.join('='))
    .join(',');
  return {
    type: 'get',
    path: collectionPath(selection),
    query: { fieldSelector, labelSelector, ...query },
    accept: metadataOnly ? `application/json;as=${metadataKind};g=meta.k8s.io;v=v1,application/json` : undefined,
  };
}

/** The items of a list come without their apiVersion and kind. */
export function objectOf(item: Json | undefined, selection: Selection): KubeObject | undefined {
  if (!isMap(item) || !isMap(item.metadata)) return undefined;
  const { apiVersion, kind } = selection.resource;
  return trimmed({ apiVersion, kind, ...item } as KubeObject, selection);
}

export function describe({ resource, namespace, name }: Selection): string {
  const what = name ? `${resource.kind} ${name}` : resource.plural;
  if (!resource.namespaced) return what;
  return `${what} in ${namespace ? `namespace ${namespace}` : 'all namespaces'}`;
}

/** Nothing has a name or label that the API forbids, and sending one could ask for something else. */
function canMatch({ resource, namespace, name, labels = {} }: Selection): boolean {
  return (
    (name === undefined || isPathSegment(name)) &&
    (!resource.namespaced || !namespace || isPathSegment(namespace)) &&
    Object.entries(labels).every(
      ([key, value]) => /^[\w./-]+$/.test(key) && /^(?![_.-])[\w.-]{0,63}(?<![_.-])$/.test(value),
    )
  );
}

function isAddress(selection: Selection): selection is Selection & Address {
  return selection.name !== undefined && (!selection.resource.namespaced || Boolean(selection.namespace));
}

function fullNameOf({ metadata: { namespace = '', name = '' } }: KubeObject): string {
  return `${namespace}/${name}`;
}
