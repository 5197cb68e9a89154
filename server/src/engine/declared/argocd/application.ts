import { asFailure, Failure } from '../../../core/failure';
import { dig, equal, mapAt, stringAt } from '../../../core/json';
import { Memo } from '../../../core/memo';
import { idOf, type KubeObject } from '../../../core/object';
import type { Inputs } from '../../../core/revisions';
import { identityOf } from '../../../core/sets/identity';
import { nothingRendered, notRendered, type Rendered, together, wholeOf } from '../../../core/sets/rendered';
import { rewritten } from '../../../core/sets/rewritten';
import { isForOwnCluster } from '../../../core/tools/argocd/destination';
import { isArgoHook, takesPartInSync } from '../../../core/tools/argocd/hooks';
import { argoPruning, resourcesOf, syncsByItself } from '../../../core/tools/argocd/pruning';
import { syncOptionsOf } from '../../../core/tools/argocd/sync-options';
import type { ToolRecords } from '../../../core/tools/records';
import type { SetRecord } from '../../helm/record';
import { missingFolder } from '../build';
import { type Controller, type Declaration, otherRevision, placeIn, revisionNotes, subjectOf } from '../declaration';
import { isRemoteOf, type Site } from '../site';
import { renderHelm } from './helm';
import { renderKustomize } from './kustomize';
import { directoryFiles, filesReadBy, pointersToSources, type Source, sourcesOf } from './sources';

const records = new Memo<ToolRecords>();

export const applications: Controller = {
  deploysHere(application, { services, cluster }: Site) {
    if (isForOwnCluster(application)) return true;
    const { server } = mapAt(application, 'spec', 'destination');
    const known = services.connections.contexts();
    const own = known instanceof Failure ? undefined : known.contexts.find((each) => each.name === cluster.info.name);
    return own !== undefined && own.server === server;
  },

  async reachOf(application, site, inputs) {
    const sources = await sourcesOf(application, site, inputs);
    const files = await Promise.all(sources.map((source) => filesReadBy(source, application, site, inputs)));
    const folders = sources.flatMap(({ folder }) => folder ?? []);
    return { folders, files: files.flat(), hasChart: sources.some(({ type }) => type === 'helm') };
  },

  async load(declaration, _isNamed, inputs) {
    const { object, live, site } = declaration;
    const sources = await sourcesOf(object, site, inputs);
    const own = pointersToSources(object)
      .map((pointer) => mapAt(object, 'spec', ...pointer))
      .filter((source) => isRemoteOf(site, stringAt(source, 'repoURL')));
    const isAsLive = ['source', 'sources'].every((key) => equal(dig(object, 'spec', key), dig(live, 'spec', key)));
    // A chart with its values inline is the user's to check once they change those.
    if (own.length === 0 && (isAsLive || !sources.some(({ type }) => type === 'helm'))) return undefined;

    const rendered = asSynced(together(await Promise.all(sources.map((each) => render(each, declaration, inputs)))));
    const other = own.map((source) => otherRevision(declaration, stringAt(source, 'targetRevision'))).find(Boolean);
    const automatically = other ? `once this is in ${other}` : 'on merge';
    return {
      rendered,
      folders: sources.flatMap(({ folder }) => folder ?? []),
      namespace: stringAt(object, 'spec', 'destination', 'namespace'),
      record: recordOf(declaration, rendered),
      timing: syncsByItself(object) ? automatically : 'at the next manual sync',
      notes: [...new Set(own.flatMap((source) => revisionNotes(declaration, stringAt(source, 'targetRevision'))))],
    };
  },
};

async function render(source: Source, declaration: Declaration, inputs: Inputs): Promise<Rendered> {
  const { type, folder, pointer } = source;
  const place = placeIn(declaration, ['spec', ...pointer, folder ? 'path' : 'repoURL'], folder ?? declaration.site.top);
  const unchecked = (why: string): Rendered =>
    notRendered([{ ...place, message: `${subjectOf(declaration)} has a source that is not checked. ${why}` }]);
  const missing = folder && (await missingFolder({ folder, place }, declaration, inputs));
  if (missing) return notRendered([missing]);
  if (type === 'helm')
    return renderHelm(source, place, declaration, inputs).catch((error: unknown) =>
      unchecked(asFailure(error).message),
    );
  if (!folder) return unchecked('It is in another repository.');
  if (type === 'plugin') return unchecked('A plugin renders it, which only Argo CD can run.');
  if (type === 'kustomize') return renderKustomize(source, { folder, place }, declaration, inputs);
  return renderDirectory(source, folder, declaration.site, inputs);
}

async function renderDirectory(source: Source, folder: string, { services }: Site, inputs: Inputs): Promise<Rendered> {
  const { files, renderer } = services.workspace;
  const reader = files.reader(inputs);
  const parts = (await directoryFiles(source, folder, reader)).map(async (file) => {
    if (file.endsWith('.jsonnet'))
      return notRendered([
        { ...wholeOf(file), message: 'Jsonnet is not rendered, so what this gives is not checked.' },
      ]);
    if ((await reader.textIfManifest(file).catch(() => '')).includes('+argocd:skip-file-rendering'))
      return nothingRendered;
    return renderer.render({ path: folder, steps: [{ type: 'files', files: [file] }] }, { allowRemote: false }, inputs);
  });
  return together(await Promise.all(parts));
}

/** Of two versions of an object, the last wins. */
function asSynced(rendered: Rendered): Rendered {
  const last = new Map(rendered.objects.map((each) => [identityOf(idOf(each.object)), each]));
  return rewritten(rendered, (each) => {
    const wins = !each.object.metadata.name || last.get(identityOf(idOf(each.object))) === each;
    return wins && takesPartInSync(each.object) ? each : undefined;
  });
}

function recordOf(
  { id: { namespace, name }, object, written, live, unread }: Declaration,
  { objects }: Rendered,
): SetRecord {
  const isSourceEmpty = objects.every((each) => isArgoHook(each.object));
  const holding = { object, declared: written, inCluster: live };
  const recordsOf = (manifest: KubeObject): ToolRecords => ({
    argocd: { application: object, syncOptions: syncOptionsOf(object, manifest), holding },
  });
  return {
    recordsOf: (manifest) => records.get(manifest, [object, written, live], () => recordsOf(manifest)),
    inventory: () =>
      Promise.resolve({
        id: { tool: 'argocd', namespace, name },
        members: resourcesOf(live),
        gaps: unread ? ['the Application could not be read'] : [],
        isIncomplete: unread !== undefined,
        doubtAbout: () => undefined,
        pruningOf: (member, destination) => argoPruning(object, member, destination, isSourceEmpty),
      }),
  };
}
