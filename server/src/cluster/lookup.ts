import type { Address, Cluster } from './cluster';
import { Failure } from '../core/failure';
import { groupOf, type KubeObject } from '../core/object';
import type { Resource } from '../core/resource';

/** Resolves `KIND/NAME` as kubectl does: `deploy/web`, `deployments.apps/web`, `Deployment.v1.apps/web`. */
export async function addressOfReference(
  cluster: Cluster,
  reference: string,
  namespace: string | undefined,
): Promise<Address> {
  const [, word, name] = /^([^/]+)\/([^/]+)$/.exec(reference) ?? [];
  if (!word || !name)
    throw new Failure('not-found', `"${reference}" does not name an object. Write KIND/NAME, such as deployment/web.`);
  const { resources } = await cluster.catalog();
  const resource = [isNamed, isShortNamed]
    .map((matches) => resources.find((each) => matches(each, word.toLowerCase())))
    .find(Boolean);
  if (!resource) throw new Failure('unknown-kind', `${cluster.name} has no kind called "${word}". Check the spelling.`);
  return { resource, name, namespace: resource.namespaced ? namespace || cluster.defaultNamespace : undefined };
}

export async function getExisting(cluster: Cluster, address: Address): Promise<KubeObject> {
  const object = await cluster.get(address);
  if (!object) throw notFound(cluster, address);
  return object;
}

export function notFound(cluster: Pick<Cluster, 'name'>, { resource, namespace, name }: Address): Failure {
  const place = namespace ? `namespace ${namespace} of ${cluster.name}` : cluster.name;
  return new Failure('not-found', `There is no ${resource.kind} ${name} in ${place}.`);
}

function isNamed(resource: Resource, word: string): boolean {
  return spellings(resource, [resource.kind.toLowerCase(), resource.plural, resource.singular]).includes(word);
}

function isShortNamed(resource: Resource, word: string): boolean {
  return spellings(resource, resource.shortNames).includes(word);
}

function spellings({ apiVersion }: Resource, names: readonly string[]): string[] {
  const group = groupOf(apiVersion);
  const version = apiVersion.slice(apiVersion.indexOf('/') + 1);
  return names.flatMap((name) => [name, `${name}.${group}`, `${name}.${version}.${group}`]);
}
