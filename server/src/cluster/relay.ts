import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Json } from '../core/json';
import { groupBy } from '../core/maps';
import { groupOf } from '../core/object';
import type { Resource } from '../core/resource';
import type { ClusterView, Lookup } from '../core/sets/cluster-view';
import { versionOf } from './kinds';

/**
 * Stands in for an API server while a program runs, so that the program gets neither credentials nor a way to write.
 * It listens on loopback, and answers only below a path that nobody else on the machine can guess.
 */
export async function withRelay<T>(view: ClusterView, use: (url: string) => Promise<T>): Promise<T> {
  const secret = randomUUID();
  const server = createServer((request, response) => {
    const [, first, ...path] = (request.url ?? '').replace(/\?.*/, '').split('/');
    const answering = first === secret && request.method === 'GET' ? answer(path, view) : Promise.resolve(undefined);
    answering.then(
      (body) => {
        response.writeHead(body ? 200 : 404, { 'content-type': 'application/json' });
        response.end(JSON.stringify(body ?? notFound));
      },
      () => response.writeHead(500).end(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}`);
  } finally {
    server.close().closeAllConnections();
  }
}

const notFound = { apiVersion: 'v1', kind: 'Status', status: 'Failure', reason: 'NotFound', code: 404 };

async function answer(path: readonly string[], view: ClusterView): Promise<Json | undefined> {
  const [root, ...below] = path.map(decodeURIComponent);
  if (root === 'version') return view.version;
  if (root !== 'api' && root !== 'apis') return undefined;
  if (below.length === 0) return root === 'api' ? { kind: 'APIVersions', versions: ['v1'] } : groupList(view.resources);

  const apiVersion = below.splice(0, root === 'api' ? 1 : 2).join('/');
  const resources = view.resources.filter((resource) => resource.apiVersion === apiVersion);
  if (resources.length === 0) return undefined;
  if (below.length === 0) return resourceList(apiVersion, resources);

  const lookup = lookupOf(below, resources);
  if (!lookup) return undefined;
  const items = await view.find(lookup);
  return lookup.name ? items[0] : { apiVersion, kind: `${lookup.resource.kind}List`, metadata: {}, items };
}

function lookupOf(path: readonly string[], resources: readonly Resource[]): Lookup | undefined {
  const namespace = path[0] === 'namespaces' && path.length > 2 ? path[1] : undefined;
  const [plural, name, subresource] = path.slice(namespace ? 2 : 0);
  const resource = resources.find((each) => each.plural === plural);
  return resource && !subresource ? { resource, namespace, name } : undefined;
}

function groupList(resources: readonly Resource[]): Json {
  const apiVersions = new Set(resources.map(({ apiVersion }) => apiVersion).filter(groupOf));
  const groups = [...groupBy(apiVersions, groupOf)].map(([name, group]) => {
    const versions = group.map((groupVersion) => ({ groupVersion, version: versionOf(groupVersion) }));
    return { name, versions, preferredVersion: versions[0] ?? null };
  });
  return { apiVersion: 'v1', kind: 'APIGroupList', groups };
}

function resourceList(groupVersion: string, resources: readonly Resource[]): Json {
  const entries = resources.map(({ plural, singular, kind, namespaced, verbs }) => ({
    name: plural,
    singularName: singular,
    kind,
    namespaced,
    verbs,
  }));
  return { apiVersion: 'v1', kind: 'APIResourceList', groupVersion, resources: entries };
}
