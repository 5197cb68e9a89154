import { Failure } from '../../core/failure';
import { Memo } from '../../core/memo';
import { groupKindOf, type KubeObject } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { nothingRendered, type RenderedObject } from '../../core/sets/rendered';
import { differences } from '../../core/sets/differences';
import { identityOf } from '../../core/sets/identity';
import { liveSecretsOf, withLiveValues } from '../../core/sets/unknown-fields';
import { declarationTitle } from '../../core/tools/declarations';
import type { SetRecord } from '../helm/record';
import type { LoadedSet, Loading } from '../load-set';
import type { DeclaredBy, Scope } from '../scope';
import type { Services } from '../services';
import { controllerOf } from './controllers';
import { type Declaration, placeIn, subjectOf } from './declaration';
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
    if (!declaration) return { ...nothing, droppedBy: parent?.droppedBy ?? (parent?.declaration && by.parent) };

    const controller = controllerOf(by.id);
    const isHere = controller.deploysHere(declaration.object, site);
    const loading = isHere ? await controller.load(declaration, isNamed, own) : undefined;
    const common = { name: declarationTitle(by.id), declaration };
    if (!loading) return { ...common, ...(await elsewhere(declaration, isHere, own)) };

    const secrets = new Set([...(loading.rendered.secrets ?? []), ...declaration.secrets]);
    const isStale = !declaration.written && Boolean(parent?.rendered.problems.length);
    const doubt = isStale ? `the files that declare ${common.name} do not render` : undefined;
    return {
      ...{ ...loading, ...common },
      rendered: { ...loading.rendered, secrets: [...secrets].sort((a, b) => b.length - a.length) },
      record: loading.record && qualified(loading.record, doubt, loading.timing),
    };
  });
}

/** That is a mere note, unless it is the edit that takes the set away from these files. */
async function elsewhere(declaration: Declaration, isHere: boolean, inputs: Inputs): Promise<Loading> {
  const { id, live, site } = declaration;
  const controller = controllerOf(id);
  const place = isHere ? 'from another repository, or from a source that does not exist' : 'to another cluster';
  const wasOurs =
    live && controller.deploysHere(live, site) && (await controller.reachOf(live, site, inputs)).folders.length > 0;
  if (!wasOurs)
    return { ...nothing, elsewhere: `${subjectOf(declaration)} deploys ${place}, so what it deploys is not checked.` };
  const [changed = ['spec']] = differences(declaration.object.spec, live.spec, ['spec']).filter(([, key]) =>
    ['sourceRef', 'kubeConfig', 'source', 'sources', 'destination'].includes(String(key)),
  );
  const message = `${subjectOf(declaration)} will deploy ${place}. What becomes of the objects that it has now is not checked.`;
  return { ...nothing, problems: [{ ...placeIn(declaration, changed, site.top), message }] };
}

/** Adds what only the way to the declaration knows. */
function qualified(record: SetRecord, doubt: string | undefined, timing = 'on merge'): SetRecord {
  const when = timing.charAt(0).toUpperCase() + timing.slice(1);
  return {
    ...record,
    async inventory(inputs) {
      const inventory = await record.inventory(inputs);
      return {
        ...inventory,
        doubtAbout: (id) => doubt ?? inventory.doubtAbout?.(id),
        pruningOf(...question) {
          const pruning = inventory.pruningOf(...question);
          return pruning?.action === 'delete'
            ? { ...pruning, deleter: pruning.deleter.replace('On merge', when) }
            : pruning;
        },
      };
    },
  };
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
  const secrets = [...(parent?.rendered.secrets ?? []), ...(written ? liveSecretsOf(written, live) : [])];
  const common = { id, live, site, secrets, lineage: JSON.stringify(by), around: parent?.rendered };
  if (written) {
    const unread = found instanceof Failure ? found.message : undefined;
    return { ...common, written, unread, object: asApplied(written, id.namespace, live) };
  }
  // One that prunes itself has to be checked, since nothing else would report that.
  const isOwnParent = by.parent?.declaredBy && identityOf(by.parent.declaredBy.id) === identityOf(id);
  const isDropped = live && parent && !isOwnParent && (await deletes(parent, live, site, inputs));
  return live && !isDropped ? { ...common, object: live } : undefined;
}

function asApplied({ object, unknown }: RenderedObject, namespace: string | undefined, live?: KubeObject): KubeObject {
  return completed.get(object, [namespace, unknown && live], () => {
    const known = unknown && live ? withLiveValues(object, unknown.pointers, live) : object;
    return { ...known, metadata: { ...known.metadata, ...(namespace && { namespace }) } };
  });
}

async function deletes(parent: LoadedSet, live: KubeObject, { cluster }: Site, inputs: Inputs): Promise<boolean> {
  if (parent.droppedBy) return true;
  const inventory = parent.rendered.problems.length === 0 ? await parent.record?.inventory(inputs) : undefined;
  return inventory?.pruningOf(live, cluster.info.destination)?.action === 'delete';
}
