import { Failure } from '../../core/failure';
import { Memo } from '../../core/memo';
import { groupKindOf, type KubeObject } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { nothingRendered, type RenderedObject } from '../../core/sets/rendered';
import { withLiveValues } from '../../core/sets/unknown-fields';
import { declarationTitle } from '../../core/tools/declarations';
import type { LoadedSet, Loading } from '../load-set';
import type { DeclaredBy, Scope } from '../scope';
import type { Services } from '../services';
import { controllerOf } from './controllers';
import { type Declaration, subjectOf } from './declaration';
import { cachePerSite, type Site, siteAt } from './site';
import { foundIn, nameOfId } from './written';

const loadings = cachePerSite<Promise<Loading>>();
const completed = new Memo<KubeObject>();
const nothing: Loading = { rendered: nothingRendered };

/** Renders a set as its controller will, from the declaration as its own parent renders that. */
export async function loadDeclared(
  scope: Scope,
  by: DeclaredBy,
  loadParent: (parent: Scope, inputs: Inputs) => Promise<LoadedSet>,
  services: Services,
  inputs: Inputs,
): Promise<Loading> {
  const site = await siteAt({ top: scope.set.path, context: scope.context }, services, inputs);
  if (!site) return nothing;
  const isNamed = scope.isNamed === true && by.id.kind === 'HelmRelease';
  return loadings(site).get(JSON.stringify([by, isNamed]), inputs, async (own) => {
    services.policy.settings(own);
    const parent = by.parent && (await loadParent(by.parent, own));
    const declaration = await declarationOf(by, parent, site, own);
    if (!declaration) return { ...nothing, isDropped: true };

    const controller = controllerOf(by.id);
    const isHere = controller.deploysHere(declaration.object, site);
    const loading = isHere ? await controller.load(declaration, isNamed, own) : undefined;
    const name = declarationTitle(by.id);
    if (!loading) {
      const why = `${subjectOf(declaration)} deploys ${isHere ? 'from another repository' : 'to another cluster'}`;
      return { ...nothing, name, declaration, elsewhere: `${why}, so what it deploys is not checked.` };
    }
    const secrets = [...(loading.rendered.secrets ?? []), ...(declaration.around?.secrets ?? [])];
    const longestFirst = [...new Set(secrets)].sort((a, b) => b.length - a.length);
    return { ...loading, name, declaration, rendered: { ...loading.rendered, secrets: longestFirst } };
  });
}

/** None where it does not exist, or its parent is about to delete it. */
async function declarationOf(
  by: DeclaredBy,
  parent: LoadedSet | undefined,
  site: Site,
  inputs: Inputs,
): Promise<Declaration | undefined> {
  const { id } = by;
  const found = await site.cluster.kinds.get(groupKindOf(id), id, inputs);
  const live = found instanceof Failure ? undefined : found;
  const written = foundIn(parent?.rendered, nameOfId(id));
  const common = { id, live, site, lineage: JSON.stringify(by), around: parent?.rendered };
  if (written) {
    const unread = found instanceof Failure ? found.message : undefined;
    return { ...common, written, unread, object: asApplied(written, id.namespace, live) };
  }
  return live && !(parent && (await deletes(parent, live, site, inputs))) ? { ...common, object: live } : undefined;
}

function asApplied({ object, unknown }: RenderedObject, namespace: string | undefined, live?: KubeObject): KubeObject {
  return completed.get(object, [namespace, unknown && live], () => {
    const known = unknown && live ? withLiveValues(object, unknown.pointers, live) : object;
    return { ...known, metadata: { ...known.metadata, ...(namespace && { namespace }) } };
  });
}

async function deletes(parent: LoadedSet, live: KubeObject, { cluster }: Site, inputs: Inputs): Promise<boolean> {
  if (parent.isDropped) return true;
  const inventory = parent.rendered.problems.length === 0 ? await parent.record?.inventory(inputs) : undefined;
  return inventory?.pruningOf(live, cluster.info.destination)?.action === 'delete';
}
