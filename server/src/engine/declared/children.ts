import { Failure } from '../../core/failure';
import { dig, equal, listAt, stringAt } from '../../core/json';
import { groupKindOf, idOf, type KubeObject } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { differences } from '../../core/sets/differences';
import type { RenderedObject } from '../../core/sets/rendered';
import { declarationKindOf, declarationKinds } from '../../core/tools/declarations';
import { namedFilesOf } from '../../workspace/apply-set';
import type { LoadedSet } from '../load-set';
import type { Scope } from '../scope';
import type { Services } from '../services';
import { directoryOf } from './directory';
import { Finder } from './finder';
import { declaredScope } from './scopes';
import { type Site, siteAt } from './site';

/** The sets that a set declares. Under a focus, those that its files declare, change or give values to. */
export async function declaredIn(parent: LoadedSet, services: Services, inputs: Inputs): Promise<Scope[]> {
  const { workspace, policy } = services;
  const declarations = parent.rendered.objects.filter(
    ({ object }) => declarationKindOf(object) && object.metadata.name,
  );
  if (declarations.length === 0 || !policy.isTrusted || parent.set.steps.some(({ type }) => type === 'text')) return [];
  const top = await workspace.topOf(parent.set.path, inputs);
  const context = parent.context ?? (await workspace.rulesFor(parent.ruledBy, inputs)).context;
  const site = await siteAt({ top, context }, services, inputs);
  if (!site) return [];

  const inFocus = new Set(parent.inFocus);
  const named = parent.focus ?? namedFilesOf(parent.set);
  const ofNamed = named.flatMap((file) => parent.rendered.objectsFrom(file));
  const children = declarations.map(async (written): Promise<Scope[]> => {
    const { object } = written;
    const namespace = object.metadata.namespace ?? parent.settings.namespace ?? site.cluster.info.defaultNamespace;
    const id = { ...idOf(object), namespace };
    if (object.metadata.uid || !(await site.cluster.kinds.serves(groupKindOf(id)))) return [];
    const isNamed = named.includes(written.file) || readsAny(object, ofNamed);
    const isWanted =
      !parent.focus || isNamed || (inFocus.has(written) && (await isRespecified(written, namespace, site, inputs)));
    return isWanted ? [{ ...declaredScope(site, id, parent), isNamed: isNamed && parent.isNamed }] : [];
  });
  return (await Promise.all(children)).flat();
}

/** The sets, wherever they are declared, that take variables or values from a ConfigMap which this one changes. */
export async function readersOf({ declaration, inFocus }: LoadedSet, inputs: Inputs): Promise<Scope[]> {
  const configMaps = inFocus.filter(({ object }) => object.kind === 'ConfigMap');
  if (declaration?.id.kind !== 'Kustomization' || configMaps.length === 0) return [];
  const { site } = declaration;
  const { kinds } = site.cluster;
  const lists = await Promise.all(
    [declarationKinds.Kustomization, declarationKinds.HelmRelease].map((kind) => kinds.list(kind, inputs)),
  );
  const readers = new Set<KubeObject>();
  for (const written of configMaps) {
    const { object } = written;
    const own = lists
      .flatMap((list) => list?.objects ?? [])
      .filter((each) => each.metadata.namespace === object.metadata.namespace && readsAny(each, [written]));
    const live = own.length > 0 ? await kinds.get('ConfigMap', idOf(object), inputs) : undefined;
    if (live instanceof Failure || !equal(live?.data, object.data)) for (const reader of own) readers.add(reader);
  }
  const directory = readers.size > 0 ? await directoryOf(site, inputs) : undefined;
  const finder = directory && new Finder(directory, site, inputs);
  return finder ? Promise.all([...readers].map((reader) => finder.scopeOfLive(reader))) : [];
}

function readsAny(declaration: KubeObject, objects: readonly RenderedObject[]): boolean {
  const references = [
    ...listAt(declaration, 'spec', 'valuesFrom'),
    ...listAt(declaration, 'spec', 'postBuild', 'substituteFrom'),
    dig(declaration, 'spec', 'chartRef'),
  ];
  return objects.some(({ object: { kind, metadata } }) =>
    references.some((each) => stringAt(each, 'kind') === kind && stringAt(each, 'name') === metadata.name),
  );
}

/** A scalar that only the live object has is as a rule one that the API server has filled in. */
async function isRespecified({ object }: RenderedObject, namespace: string, site: Site, inputs: Inputs) {
  const live = await site.cluster.kinds.get(groupKindOf(object), { ...idOf(object), namespace }, inputs);
  if (!live || live instanceof Failure) return true;
  return differences(object.spec, live.spec, ['spec']).some(
    (pointer) =>
      dig(object, ...pointer) !== undefined || typeof dig(live, ...pointer) === 'object' || pointer[1] === 'values',
  );
}
