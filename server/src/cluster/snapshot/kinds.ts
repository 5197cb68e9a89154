import { child, listAt, stringAt } from '../../core/json';
import type { KubeObject } from '../../core/object';
import type { Resource } from '../../core/resource';
import type { Shelf } from './shelf';
import type { Shelves } from './load';

/** A kind, and the CRD that defines it if the snapshot has one. */
export interface Kind {
  resource: Resource;
  definition?: KubeObject;
}

const verbs = ['get', 'list', 'watch'];

/** The built-in kinds, those of the snapshot's CRDs, and those that merely occur. Versions with objects come first. */
export function kindsIn(shelves: Shelves, builtin: readonly Resource[]): Kind[] {
  const crds = shelves.of({ apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' });
  const defined = crds?.find(undefined).flatMap((slot) => definedBy(crds.copy(slot))) ?? [];
  const known: Kind[] = [...builtin.map((resource) => ({ resource })), ...defined];
  const described = new Set(known.map(({ resource }) => shelves.of(resource)));
  const others = [...shelves.values()].filter((shelf) => !described.has(shelf));
  return [
    ...known.filter(({ resource }) => shelves.of(resource)),
    ...others.map((shelf) => ({ resource: guessResource(shelf) })),
    ...known.filter(({ resource }) => !shelves.of(resource)),
  ];
}

function definedBy(definition: KubeObject): Kind[] {
  const name = (key: string) => stringAt(definition, 'spec', 'names', key);
  const [group, kind, plural] = [stringAt(definition, 'spec', 'group'), name('kind'), name('plural')];
  if (!group || !kind || !plural) return [];
  const names = {
    kind,
    plural,
    singular: name('singular') ?? kind.toLowerCase(),
    shortNames: listAt(definition, 'spec', 'names', 'shortNames').filter((item) => typeof item === 'string'),
    namespaced: stringAt(definition, 'spec', 'scope') === 'Namespaced',
  };
  return listAt(definition, 'spec', 'versions')
    .filter((version) => child(version, 'served') !== false)
    .map((version) => ({
      resource: { apiVersion: `${group}/${stringAt(version, 'name') ?? ''}`, ...names, verbs },
      definition,
    }));
}

function guessResource(shelf: Shelf): Resource {
  const { apiVersion, kind } = shelf;
  const singular = kind.toLowerCase();
  const plural = `${singular.replace(/(?<![aeiou])y$/, 'ie').replace(/(s|x|ch|sh)$/, '$1e')}s`;
  return { apiVersion, kind, plural, singular, shortNames: [], namespaced: shelf.namespaces().length > 0, verbs };
}
