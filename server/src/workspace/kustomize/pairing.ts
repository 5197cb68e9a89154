import { groupBy } from '../../core/maps';
import { groupKindOf, idOf, type KubeObject, type ObjectId } from '../../core/object';
import { wordAt } from '../cursor';
import type { Routes } from './origins';
import { keyOf, type Output } from './output';
import { anyField, type Resource } from './resource';
import { Scope } from './scope';
import type { Sources } from './sources';
import { Transformation } from './transformation';

/** A rendered object, and the resource that it came from. */
export interface Pair {
  object: KubeObject;
  resource: Resource;
}

const hashSuffix = /-[a-z0-9]{10}$/;

/** Where `routes` name an object's file, only the resources of that file come into question. */
export function pairUp(
  outputs: readonly Output[],
  routes: Routes,
  resources: readonly Resource[],
  sources: Sources,
): Pair[] {
  const named = matchNames(outputs, routes, resources);
  const claimed = new Set(named);
  const unclaimed = groupBy(
    resources.filter((resource) => !claimed.has(resource) && !resource.deletedBy),
    ({ route }) => route,
  );
  return outputs.map(({ object }, index) => ({
    object,
    resource:
      named[index] ?? renamed(object, unclaimed.get(routes.get(keyOf(object))) ?? []) ?? undeclared(object, sources),
  }));
}

/** Whether each object has the name that was retraced for a resource, and no two have the same resource. */
export function areNamesEnough(outputs: readonly Output[], resources: readonly Resource[]): boolean {
  const named = new Set(matchNames(outputs, new Map(), resources));
  return named.size === outputs.length && !named.has(undefined);
}

function matchNames(
  outputs: readonly Output[],
  routes: Routes,
  resources: readonly Resource[],
): (Resource | undefined)[] {
  const byName = groupBy(resources, ({ names }) => names.at(-1));
  return outputs.map(({ object }) => {
    const id = idOf(object);
    const route = routes.size > 0 ? routes.get(keyOf(object)) : undefined;
    const find = (name: string) =>
      byName.get(name)?.filter((one) => one.kind === id.kind && (route === undefined || one.route === route)) ?? [];
    const exact = find(id.name);
    return likeliest(exact.length > 0 ? exact : find(id.name.replace(hashSuffix, '')), id);
  });
}

/** Whether a resource would have come out as this object. */
export function wouldBe(resource: Resource, id: ObjectId): boolean {
  const namespace = resource.namespaces.at(-1);
  return (
    groupKindOf(resource) === groupKindOf(id) &&
    [id.name, id.name.replace(hashSuffix, '')].includes(resource.names.at(-1) ?? '') &&
    (!namespace || !id.namespace || namespace === id.namespace)
  );
}

function likeliest(namesakes: Resource[], { apiVersion, namespace = '' }: ObjectId): Resource | undefined {
  const fit = (one: Resource) =>
    4 * Number(!one.deletedBy) +
    2 * Number(one.apiVersion === apiVersion) +
    Number(one.namespaces.at(-1) === namespace);
  return namesakes.sort((a, b) => fit(b) - fit(a))[0];
}

/** For a name that a replacement or a transformer changed. `unclaimed` are what is left of the object's file. */
function renamed(object: KubeObject, unclaimed: readonly Resource[]): Resource | undefined {
  const sameKind = unclaimed.filter(({ kind }) => kind === object.kind);
  const kept = ({ names: [first = ''] }: Resource) => (idOf(object).name.includes(first) ? first.length : 0);
  return sameKind.sort((a, b) => kept(b) - kept(a))[0] ?? unclaimed[0];
}

/** An object from a remote base. The outermost kustomization's own patches can still be found. */
function undeclared(object: KubeObject, sources: Sources): Resource {
  const { top } = sources.tree;
  const { apiVersion, kind, name, namespace = '' } = idOf(object);
  const length = (field: string) => top.root?.get(field)?.string?.length ?? 0;
  const declaration = sources.remote?.at ?? top.root ?? wordAt(sources.at(top.file).source, 0, '');
  const setters = () => [{ to: [], line: declaration, entry: declaration }];
  const resource: Resource = {
    apiVersion,
    kind,
    names: [name.slice(length('namePrefix'), name.length - length('nameSuffix'))],
    namespaces: [namespace],
    declaration,
    route: undefined,
    files: [top.file],
    steps: [{ files: [declaration.source.file], effect: anyField, setters }],
    marks: undefined,
  };
  new Transformation(new Scope(top, sources), [resource], { targets: true, marks: true }).run();
  return resource;
}
