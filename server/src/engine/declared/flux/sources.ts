import path from 'node:path';
import { Failure } from '../../../core/failure';
import { type Json, listAt, mapAt, stringAt } from '../../../core/json';
import type { KubeObject } from '../../../core/object';
import type { Inputs } from '../../../core/revisions';
import { cachePerSite, isRemoteOf, type Site, within } from '../site';
import { namesakesAmong, type ObjectName, writtenAt } from '../written';

/** A folder of the checkout, as a Flux source offers it. */
export interface SourceFolder {
  folder: string;
  /** The branch, tag or commit that the source tracks. */
  revision?: string;
  /** The GitRepository. */
  repository: KubeObject;
}

const gitRepositories = 'GitRepository.source.toolkit.fluxcd.io';
const generators = 'ArtifactGenerator.source.extensions.fluxcd.io';
const repositories = cachePerSite<Promise<KubeObject | undefined>>();

/** Where a path in a source lies in the checkout. None for any other source. */
export async function folderInSource(
  reference: Json | undefined,
  from: { namespace: string | undefined; path: string },
  site: Site,
  inputs: Inputs,
): Promise<SourceFolder | undefined> {
  const name = stringAt(reference, 'name') ?? '';
  const namespace = stringAt(reference, 'namespace') ?? from.namespace;
  const kind = stringAt(reference, 'kind');
  if (kind === 'ExternalArtifact') return folderInArtifact(name, { ...from, namespace }, site, inputs);
  if (kind !== 'GitRepository') return undefined;

  const source = await gitRepository({ groupKind: gitRepositories, namespace, name }, site, inputs);
  if (!source || !isRemoteOf(site, stringAt(source, 'spec', 'url'))) return undefined;
  const revisions = ['commit', 'name', 'semver', 'tag', 'branch'].map((key) => stringAt(source, 'spec', 'ref', key));
  return { folder: within(site.top, from.path), revision: revisions.find(Boolean), repository: source };
}

/** The cluster's, or else the files'. */
function gitRepository(wanted: ObjectName, site: Site, inputs: Inputs): Promise<KubeObject | undefined> {
  return repositories(site).get(JSON.stringify(wanted), inputs, async (own) => {
    const { kinds } = site.cluster;
    const { name, namespace } = wanted;
    const list = await kinds.list(gitRepositories, own);
    const listed = list?.objects.find(
      ({ metadata }) => metadata.name === name && (namespace ?? metadata.namespace) === metadata.namespace,
    );
    const live = listed ?? (list?.isPartial && namespace ? await kinds.get(gitRepositories, wanted, own) : undefined);
    if (live && !(live instanceof Failure)) return live;
    return namesakesAmong(await writtenAt(site, own), wanted)[0]?.object;
  });
}

/** An artifact that copies folders of one repository, and keeps them side by side as they are there. */
async function folderInArtifact(
  name: string,
  from: { namespace: string | undefined; path: string },
  site: Site,
  inputs: Inputs,
): Promise<SourceFolder | undefined> {
  for (const generator of (await site.cluster.kinds.list(generators, inputs))?.objects ?? []) {
    const { namespace } = generator.metadata;
    const artifact = listAt(generator, 'spec', 'artifacts').find((each) => stringAt(each, 'name') === name);
    if (!artifact || (from.namespace ?? namespace) !== namespace) continue;
    const roots = new Set(listAt(artifact, 'copy').map(rootOfCopy));
    const [root] = roots;
    if (!root || roots.size > 1) return undefined;
    const [alias, ...folders] = root.split('/');
    const source = listAt(generator, 'spec', 'sources').find((each) => stringAt(each, 'alias') === alias);
    const place = { namespace, path: path.join(...folders, from.path) };
    return stringAt(source, 'kind') === 'GitRepository'
      ? folderInSource(mapAt(source), place, site, inputs)
      : undefined;
  }
  return undefined;
}

/** `@repo/apps/base/**` to `@artifact/base/` makes `repo/apps` the artifact's top. */
function rootOfCopy(copy: Json): string | undefined {
  const from = /^@(.+?)\/\*\*$/.exec(stringAt(copy, 'from') ?? '')?.[1];
  const to = /^@artifact\/(.*?)\/?$/.exec(stringAt(copy, 'to') ?? '')?.[1];
  if (from === undefined || to === undefined) return undefined;
  if (to === '') return from;
  return from.endsWith(`/${to}`) ? from.slice(0, -to.length - 1) : undefined;
}
