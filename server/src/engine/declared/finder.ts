import path from 'node:path';
import { equal, dig } from '../../core/json';
import { entryOf, groupBy, withHighest } from '../../core/maps';
import { idOf, type KubeObject } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import type { RenderedObject } from '../../core/sets/rendered';
import { declarationKindOf, declarationTitle } from '../../core/tools/declarations';
import { markedSetOf } from '../../core/tools/registry';
import { loadSet } from '../load-set';
import { loneFileScope, overlayScope, type Scope } from '../scope';
import { controllerOf } from './controllers';
import { type Directory, type Entry, placesOf } from './directory';
import { declaredScope } from './scopes';
import type { Site } from './site';
import { nameOfId, namesakesAmong } from './written';

/** What becomes of an entry in this cluster. With neither part, we cannot tell. */
export interface Standing {
  scopes: Scope[];
  /** Why it is not for this cluster, as a noun phrase. */
  foreign?: string;
}

/** Traces declarations back to what renders them, and so tells this cluster's from those for others. */
export class Finder {
  private readonly liveByName: ReadonlyMap<string, Entry[]>;
  private readonly writtenByFolder: ReadonlyMap<string, RenderedObject[]>;
  private readonly standings = new Map<Entry, Promise<Standing>>();

  constructor(
    private readonly directory: Directory,
    private readonly site: Site,
    private readonly inputs: Inputs,
  ) {
    this.liveByName = groupBy(directory.live, ({ object }) => `${object.kind} ${object.metadata.name ?? ''}`);
    this.writtenByFolder = groupBy(directory.allWritten, ({ file }) => path.dirname(file));
  }

  find(entry: Entry): Promise<Standing> {
    return entryOf(this.standings, entry, () => this.trace(entry, []));
  }

  private async trace(entry: Entry, below: readonly Entry[]): Promise<Standing> {
    const { object, written } = entry;
    if (!controllerOf(object).deploysHere(object, this.site)) {
      // Where the cluster does not run the declaration, it may well be the one that is deployed to.
      const isRunHere = !written || this.directory.namesakesOf(written).length > 0;
      const foreign = `${declarationTitle(idOf(object))}, which deploys to another cluster`;
      return isRunHere ? { scopes: [], foreign } : { scopes: [] };
    }
    return written ? this.traceWritten(entry, written, below) : { scopes: [await this.scopeOfLive(object)] };
  }

  /** A declaration can render itself, as Flux's own does. Its live version then stands for its parent. */
  async scopeOfLive(object: KubeObject, below: readonly KubeObject[] = []): Promise<Scope> {
    const id = idOf(object);
    if (below.includes(object) || object.metadata.ownerReferences?.length) return declaredScope(this.site, id);
    const parent = this.parentOf(object);
    const file = parent ? undefined : this.writtenFor(object)?.file;
    const around = parent
      ? await this.scopeOfLive(parent.object, [...below, object])
      : file && (await this.scopeAround(file));
    return declaredScope(this.site, id, around || undefined);
  }

  private async traceWritten(entry: Entry, written: RenderedObject, below: readonly Entry[]): Promise<Standing> {
    const { site, directory } = this;
    const readers = (directory.byFile.get(written.file) ?? []).filter((each) => ![entry, ...below].includes(each));
    const traced = await Promise.all(readers.map((reader) => this.trace(reader, [...below, entry])));
    const parents = traced.flatMap(({ scopes }) => scopes);
    if (parents.length > 0)
      return { scopes: (await Promise.all(parents.map((parent) => this.renderedBy(parent, written)))).flat() };

    const own = directory.namesakesOf(written).some((live) => this.isLooseFileOf(live, written));
    if (own || (readers.length === 0 && this.isNew(written))) {
      const around = await this.scopeAround(written.file);
      return { scopes: around ? await this.renderedBy(around, written) : [] };
    }
    const place = site.services.workspace.nameOf(written.file);
    const foreign = `${declarationTitle(idOf(written.object))} in ${place}, which this cluster does not run`;
    return directory.live.length > 0 ? { scopes: [], foreign } : { scopes: [] };
  }

  private async renderedBy(parent: Scope, written: RenderedObject): Promise<Scope[]> {
    const { site, inputs } = this;
    const { rendered, settings } = await loadSet(parent, site.services, inputs);
    const { kind, name } = idOf(written.object);
    return rendered
      .objectsFrom(written.file)
      .filter(({ object }) => declarationKindOf(object) === kind && object.metadata.name?.includes(name))
      .map(({ object }) => {
        const namespace = object.metadata.namespace ?? settings.namespace ?? site.cluster.info.defaultNamespace;
        return declaredScope(site, { ...idOf(object), namespace }, parent);
      });
  }

  /** Applied by hand, like those beside it. In a cluster that runs nothing of this checkout, any without a twin. */
  private isNew(written: RenderedObject): boolean {
    const { directory } = this;
    if (directory.namesakesOf(written).length > 0) return false;
    if (directory.live.length === 0)
      return namesakesAmong(directory.allWritten, nameOfId(idOf(written.object))).length === 1;
    return (this.writtenByFolder.get(path.dirname(written.file)) ?? []).some((sibling) =>
      directory.namesakesOf(sibling).some((live) => this.isLooseFileOf(live, sibling)),
    );
  }

  private isLooseFileOf(live: KubeObject, written: RenderedObject): boolean {
    return !this.parentOf(live) && this.writtenFor(live) === written;
  }

  private parentOf(live: KubeObject): Entry | undefined {
    const mark = markedSetOf(live);
    const kind = mark?.tool === 'flux' ? 'Kustomization' : mark?.tool === 'argocd' ? 'Application' : '';
    return this.liveByName
      .get(`${kind} ${mark?.name ?? ''}`)
      ?.find(({ object }) => (mark?.namespace ?? object.metadata.namespace) === object.metadata.namespace);
  }

  /** A checkout often has a namesake for each cluster. Between equals we do not guess. */
  private writtenFor(live: KubeObject): RenderedObject | undefined {
    const likeness = ({ object }: RenderedObject): number =>
      1 +
      2 * Number(equal(placesOf(object), placesOf(live))) +
      Number(equal(dig(object, 'spec', 'destination'), dig(live, 'spec', 'destination')));
    const [first, ...twins] = withHighest(namesakesAmong(this.directory.allWritten, nameOfId(idOf(live))), likeness);
    return twins.every(({ object }) => equal(object.spec, first?.object.spec)) ? first : undefined;
  }

  /** The set of a file that no controller deploys. */
  private async scopeAround(file: string): Promise<Scope | undefined> {
    const { site, inputs } = this;
    const role = await site.services.workspace.layoutAround(path.dirname(file), inputs).roleOf(file);
    if (role.kind !== 'kustomize') return { ...loneFileScope(file), context: site.context };
    const [overlay, ...others] = role.overlays;
    return overlay && others.length === 0 ? { ...overlayScope(overlay), context: site.context } : undefined;
  }
}
