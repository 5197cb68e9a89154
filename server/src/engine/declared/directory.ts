import { Failure } from '../../core/failure';
import { equal, mapAt } from '../../core/json';
import { groupBy } from '../../core/maps';
import { groupKindOf, idOf, type KubeObject } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { identityOf } from '../../core/sets/identity';
import type { RenderedObject } from '../../core/sets/rendered';
import { declarationKindOf, declarationKinds } from '../../core/tools/declarations';
import { controllerOf } from './controllers';
import type { Reach } from './declaration';
import { cachePerSite, type Site } from './site';
import { nameOfId, namesakesAmong, writtenAt } from './written';

/** A declaration that reads some of the checkout: as the cluster has it, or as a file spells it. */
export interface Entry {
  object: KubeObject;
  reach: Reach;
  written?: RenderedObject;
}

/** Which declarations read which files. Nothing is rendered to find out. */
export interface Directory {
  live: readonly Entry[];
  /** Those of the files that read something else than their live namesake, or have none. */
  written: readonly Entry[];
  /** All declarations in the files, whatever they read. */
  allWritten: readonly RenderedObject[];
  byFile: ReadonlyMap<string, readonly Entry[]>;
  /** The kinds that the files declare, and of which the cluster's could not be read. */
  unread: readonly string[];
  /** The cluster's version of a declaration that a file spells. */
  namesakesOf(written: RenderedObject): readonly KubeObject[];
}

const directories = cachePerSite<Promise<Directory | undefined>>();
const reaches = cachePerSite<Promise<Reach>>();

/** None where the cluster runs neither Flux nor Argo CD. */
export function directoryOf(site: Site, inputs: Inputs): Promise<Directory | undefined> {
  return directories(site).get([...site.remotes].join(), inputs, async (own) => {
    const { kinds } = site.cluster;
    const groupKinds = Object.values<string>(declarationKinds);
    const lists = await Promise.all(groupKinds.map((groupKind) => kinds.list(groupKind, own)));
    if (!lists.some(Boolean)) return undefined;
    const listOf = (object: KubeObject) => lists[groupKinds.indexOf(groupKindOf(object))];

    const allWritten = (await writtenAt(site, own)).filter(({ object }) => declarationKindOf(object) && listOf(object));
    const unlisted = allWritten.filter(({ object }) => listOf(object)?.isPartial && object.metadata.namespace);
    const got = await Promise.all(unlisted.map(({ object }) => kinds.get(groupKindOf(object), idOf(object), own)));
    const found = [...lists.flatMap((list) => list?.objects ?? []), ...got].flatMap((each) =>
      !each || each instanceof Failure ? [] : [each],
    );
    const inCluster = [...new Map(found.map((object) => [identityOf(idOf(object)), object])).values()];
    const pairs = inCluster.flatMap((object) =>
      namesakesAmong(allWritten, nameOfId(idOf(object))).map((written) => ({ written, object })),
    );
    const byWritten = groupBy(pairs, ({ written }) => written);
    const namesakesOf = (written: RenderedObject): KubeObject[] =>
      byWritten.get(written)?.map(({ object }) => object) ?? [];

    const entryOf = async (object: KubeObject, written?: RenderedObject): Promise<Entry[]> => {
      const reach = await reachOf(object, site, own);
      return reach.folders.length + reach.files.length > 0 ? [{ object, reach, written }] : [];
    };
    const live = (await Promise.all(inCluster.map((object) => entryOf(object)))).flat();
    const differing = allWritten.filter(
      (each) => !namesakesOf(each).some((object) => equal(placesOf(object), placesOf(each.object))),
    );
    const written = (await Promise.all(differing.map((each) => entryOf(each.object, each)))).flat();
    const uses = [...live, ...written].flatMap((entry) => entry.reach.files.map((file) => ({ file, entry })));
    const byFile = new Map(
      [...groupBy(uses, ({ file }) => file)].map(([file, group]) => [file, group.map(({ entry }) => entry)]),
    );
    const unread = [
      ...new Set(unlisted.filter((_, index) => got[index] instanceof Failure).map(({ object }) => object.kind)),
    ];
    return { live, written, unread, allWritten, byFile, namesakesOf };
  });
}

/** The part of a spec that decides which files are read. */
export function placesOf(declaration: KubeObject): KubeObject[string] {
  const { path = null, components = null, source = null, sources = null } = mapAt(declaration, 'spec');
  const { chart = null, valuesFiles = null } = mapAt(declaration, 'spec', 'chart', 'spec');
  return { path, components, source, sources, chart, valuesFiles };
}

function reachOf(object: KubeObject, site: Site, inputs: Inputs): Promise<Reach> {
  const { sourceRef, chart } = mapAt(object, 'spec');
  const key = JSON.stringify([idOf(object), placesOf(object), sourceRef, chart, [...site.remotes]]);
  return reaches(site).get(key, inputs, (own) => controllerOf(object).reachOf(object, site, own));
}
