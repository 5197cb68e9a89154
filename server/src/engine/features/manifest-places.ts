import path from 'node:path';
import { lineIndex } from '../../core/manifest/positions';
import { entryOf, groupBy } from '../../core/maps';
import { groupKindOf, idOf, type ObjectId } from '../../core/object';
import { recordedSetAt } from '../../core/owners/stand-ins';
import { Inputs } from '../../core/revisions';
import { declares } from '../../core/sets/identity';
import type { RenderedObject } from '../../core/sets/rendered';
import { declarationOf } from '../../workspace/apply-set';
import type { ConnectedCluster } from '../connected-cluster';
import { type LoadedSet, loadSet } from '../load-set';
import { loneFileScope } from '../scope';
import type { Services } from '../services';
import { type Candidate, setsOf } from '../sets';
import { generatorsOf, writtenLike } from './similar-files';

/** Where a live object is written. */
export interface ManifestPlace {
  id: ObjectId;
  file: string;
  line: number;
  /** No set that is meant for this cluster renders the object from it. It only has a like name. */
  isGuess: boolean;
}

/** An object as one set renders it. */
interface Version {
  rendered: RenderedObject;
  /** Without a namespace where nothing in the repository gives one. */
  id: ObjectId;
  isForThisCluster: boolean;
  isOfBase: boolean;
}

/** The manifest of the first of some objects that has one. Sure places outrank guesses. */
export async function findManifests(
  objects: readonly ObjectId[],
  cluster: ConnectedCluster | undefined,
  services: Services,
): Promise<ManifestPlace[]> {
  const search = new Search(cluster, services);
  const guesses: ManifestPlace[][] = [];
  for (const object of objects) {
    const ofItsSets = await search.inSetsOf(object);
    if (ofItsSets.length > 0) return ofItsSets;
    const { sure, unsure } = await search.byName(object);
    if (sure.length > 0) return sure;
    guesses.push(unsure);
  }
  return guesses.find((places) => places.length > 0) ?? [];
}

class Search {
  private readonly inputs = new Inputs();
  private readonly loads = new Map<string, Promise<LoadedSet>>();
  private everySet?: Promise<Candidate[]>;

  constructor(
    private readonly cluster: ConnectedCluster | undefined,
    private readonly services: Services,
  ) {}

  /** A chart spells no name that a search could find, so the live object's marks say which set to render. */
  async inSetsOf(object: ObjectId): Promise<ManifestPlace[]> {
    const { cluster, services, inputs } = this;
    const itself = recordedSetAt(object);
    const nearest = itself ? undefined : (await cluster?.owners.setsAbove(object))?.[0];
    const names = itself ? [itself.name] : (nearest?.set?.names ?? []);
    if (names.length === 0 || !services.policy.isTrusted) return [];
    const all = await (this.everySet ??= this.setsAt(services.workspace.roots(inputs)));
    // A set that has not changed is traced to its templates only if it is named.
    const own = all.flatMap((each) =>
      each.set.id && names.includes(each.set.id.name) ? { ...each, isNamed: true } : [],
    );
    if (!itself) return placesOf(matching(object, await this.versionsIn(own)));

    const sets = own.filter(({ set, declaredBy }) => !declaredBy && set.id?.namespace === itself.namespace);
    const files = await Promise.all(sets.map(({ set }) => declarationOf(set, services.workspace.files.reader(inputs))));
    return files.map((file) => ({ id: object, file, line: 0, isGuess: false }));
  }

  /** Renders the sets that use a file with a like name, and sees which of them give the object. */
  async byName(object: ObjectId): Promise<{ sure: ManifestPlace[]; unsure: ManifestPlace[] }> {
    const { workspace } = this.services;
    const written = await writtenLike(object, workspace, this.inputs);
    const files = [...written.map(({ file }) => file), ...(await generatorsOf(object, workspace, this.inputs))];
    const versions = files.length > 0 ? await this.versionsIn(await this.setsAt(files)) : [];
    const byFile = groupBy(versions, ({ rendered }) => rendered.file);
    const mayBeHere = ({ id, isForThisCluster }: Pick<Version, 'id' | 'isForThisCluster'>): boolean =>
      isForThisCluster && groupKindOf(id) === groupKindOf(object) && declares({ ...id, name: object.name }, object);
    const likely = written.filter(
      (each) => byFile.get(each.file)?.some(mayBeHere) ?? mayBeHere({ id: idOf(each.object), isForThisCluster: true }),
    );
    return { sure: placesOf(matching(object, versions)), unsure: placesOf(likely, true) };
  }

  /** Finding the sets can run Git and Helm, so in a workspace that is not trusted each file stands alone. */
  private async setsAt(paths: readonly string[]): Promise<Candidate[]> {
    if (this.services.policy.isTrusted) return (await setsOf(paths, this.services, this.inputs)).candidates;
    return paths.map((file) => ({ ...loneFileScope(file), ground: 'wanted', targets: [file] }));
  }

  private async versionsIn(candidates: readonly Candidate[]): Promise<Version[]> {
    const { cluster, services, inputs } = this;
    const versions = candidates.map(async (candidate) => {
      const key = JSON.stringify(candidate);
      const { rendered, set, ruledBy, link } = await entryOf(this.loads, key, () =>
        loadSet(candidate, services, inputs),
      );
      const fallback = set.namespace ?? (await services.workspace.rulesFor(ruledBy, inputs)).namespace;
      return rendered.objects.map((each) => ({
        rendered: each,
        id: { namespace: fallback, ...idOf(each.object) },
        isForThisCluster: !cluster || link?.cluster === cluster,
        isOfBase: candidate.ground === 'base',
      }));
    });
    return (await Promise.all(versions)).flat();
  }
}

/** A version that names the namespace outranks one that leaves it open. A base is only what its overlays make of it. */
function matching(object: ObjectId, versions: readonly Version[]): RenderedObject[] {
  const matches = versions.filter(({ id, isForThisCluster }) => isForThisCluster && declares(id, object));
  const named = matches.filter(({ id }) => id.namespace !== undefined && id.namespace === object.namespace);
  const best = named.length > 0 ? named : matches.filter(({ isOfBase }) => !isOfBase);
  return best.map(({ rendered }) => rendered);
}

/** The line of the name, unless another file sets that. Several overlays can lead to one base. */
function placesOf(objects: readonly RenderedObject[], isGuess = false): ManifestPlace[] {
  const places = objects.map((rendered): ManifestPlace => {
    const { file } = rendered;
    const location = [['metadata', 'name'], ['kind']]
      .flatMap((pointer) => [rendered.locate(pointer), ...(rendered.relatedTo?.(pointer) ?? [])])
      .find((each) => each.file === file);
    const line = location ? lineIndex(location.text).positionAt(location.anchor.start).line : 0;
    return { id: idOf(rendered.object), file, line, isGuess };
  });
  const distinct = groupBy(places, ({ file, line }) => `${line} ${file}`);
  return [...distinct.values()].map(([first]) => first).filter(({ file }) => path.isAbsolute(file));
}
