import type { V1SelfSubjectAccessReview } from '@kubernetes/client-node/dist/gen/models/V1SelfSubjectAccessReview.js';
import type { Json } from '../../core/json';
import { groupOf } from '../../core/object';
import type { Wire } from '../../core/wire';
import type { Address, Collection, DryRunRequest } from '../cluster';
import { versionOf } from '../kinds';

/** Everything that can be sent. No caller chooses a method or writes a URL, so no caller can write to a cluster. */
export type Request =
  | { type: 'get'; path: readonly string[]; query?: Query; accept?: string }
  | { type: 'access-review'; verb: string; subject: Collection & { name?: string } }
  | { type: 'dry-run'; address: Address; change: DryRunRequest };

export type Query = Record<string, string | undefined>;

interface Message {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH';
  /** With the query. */
  path: string;
  headers: Record<string, string>;
  /** Bytes, because Node encodes the headers differently when a string follows them. */
  body?: Buffer;
}

const dryRuns = {
  apply: ['PATCH', 'application/apply-patch+yaml'],
  'strategic-merge-patch': ['PATCH', 'application/strategic-merge-patch+json'],
  'merge-patch': ['PATCH', 'application/merge-patch+json'],
  'json-patch': ['PATCH', 'application/json-patch+json'],
  create: ['POST', 'application/json'],
  replace: ['PUT', 'application/json'],
} as const;

export function encode(request: Request): Message {
  switch (request.type) {
    case 'get':
      return {
        method: 'GET',
        path: urlOf(request.path, request.query),
        headers: { accept: request.accept ?? 'application/json' },
      };
    case 'access-review': {
      const { resource, namespace, name } = request.subject;
      const group = groupOf(resource.apiVersion);
      const resourceAttributes = { verb: request.verb, group, resource: resource.plural, namespace, name };
      const apiVersion = 'authorization.k8s.io/v1';
      const review: Wire<V1SelfSubjectAccessReview> = {
        apiVersion,
        kind: 'SelfSubjectAccessReview',
        spec: { resourceAttributes },
      };
      return withBody('POST', `/apis/${apiVersion}/selfsubjectaccessreviews`, 'application/json', review);
    }
    case 'dry-run': {
      const { address, change } = request;
      const [method, contentType] = dryRuns[change.type];
      const path = urlOf(change.type === 'create' ? collectionPath(address) : objectPath(address), {
        dryRun: 'All',
        fieldManager: change.manager,
        fieldValidation: 'Strict',
        force: change.type === 'apply' ? String(change.force) : undefined,
      });
      return withBody(method, path, contentType, change.body);
    }
  }
}

export function versionPath(apiVersion: string): string[] {
  const group = groupOf(apiVersion);
  return group ? ['apis', group, versionOf(apiVersion)] : ['api', apiVersion];
}

export function collectionPath({ resource, namespace }: Collection): string[] {
  const scope = resource.namespaced && namespace ? ['namespaces', namespace] : [];
  return [...versionPath(resource.apiVersion), ...scope, resource.plural];
}

export function objectPath(address: Address): string[] {
  return [...collectionPath(address), address.name];
}

/** The API's own rule for every name. It matters here because servers decode `%2F` and resolve `..` before routing. */
export function isPathSegment(name: string): boolean {
  return !/^\.{0,2}$|[/%\p{Surrogate}]/u.test(name);
}

function urlOf(path: readonly string[], query: Query = {}): string {
  if (!path.every(isPathSegment)) throw new Error(`Not a path in the API: ${JSON.stringify(path)}`);
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  const search = given.length > 0 ? `?${new URLSearchParams(given).toString()}` : '';
  return `/${path.map(encodeURIComponent).join('/')}${search}`;
}

function withBody(method: Message['method'], path: string, contentType: string, body: Json | object): Message {
  const headers = { accept: 'application/json', 'content-type': contentType };
  return { method, path, headers, body: Buffer.from(JSON.stringify(body)) };
}
