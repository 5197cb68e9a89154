import path from 'node:path';
import { type Connection, WorkDoneProgress } from 'vscode-languageserver';
import { plainText } from '../../core/text/escape';
import { type ClusterHandle, type OwnerView, titleOf, type Work } from '../../engine';
import type { Origin } from '../../protocol';
import type { ServerContext } from '../context';
import { notify, onRequest } from '../messages';
import { uriOf } from '../uris';
import { itemsUnder, noticeOf } from './items';
import { deletionPage } from './page';
import { completeOwner, ownerDefinition } from './references';

/** The owner tree, the deletion preview, and completion and go-to-definition on ownerReferences. */
export function registerOwners(context: ServerContext): void {
  const { connection, engine } = context;
  let tree: { cluster: ClusterHandle; origin: Origin; view: OwnerView } | undefined;
  let requests = 0;
  let previewed: AbortController | undefined;

  const close = () => {
    tree?.view.close();
    tree = undefined;
  };

  onRequest(
    connection,
    'kubeOwnership/owners/show',
    async ({ origin: wanted, subject, afresh, workDoneToken }, signal) => {
      const request = ++requests;
      const { cluster, origin } = await engine.connect(wanted).catch((error: unknown) => {
        if (request === requests) close();
        throw error;
      });
      if (request === requests) {
        if (afresh || tree?.cluster !== cluster) close();
        const onChange = () =>
          notify(connection, 'kubeOwnership/owners/changed', {
            notice: tree && noticeOf(tree.view, cluster.info),
            isClosed: !tree?.view.outline,
          });
        tree ??= { cluster, origin, view: cluster.owners.view(onChange) };
        await tree.view.show(subject, workOf(connection, workDoneToken, signal));
      }
      return { source: sourceName(cluster), notice: tree && noticeOf(tree.view, cluster.info) };
    },
  );
  onRequest(connection, 'kubeOwnership/owners/hide', () => {
    requests++;
    close();
    return null;
  });
  onRequest(connection, 'kubeOwnership/owners/children', ({ path }) =>
    tree?.view.outline ? itemsUnder(tree.view.outline, path, tree.origin) : [],
  );
  onRequest(connection, 'kubeOwnership/owners/pathTo', ({ uid }) => tree?.view.outline?.pathTo(uid) ?? []);
  onRequest(connection, 'kubeOwnership/owners/objects', () =>
    (tree?.view.outline?.content.family.inOrder() ?? []).map((node) => ({
      uid: node.uid,
      label: plainText(titleOf(node)),
      namespace: node.namespace,
    })),
  );

  onRequest(connection, 'kubeOwnership/owners/namespaces', async ({ origin }, signal) => {
    const { cluster } = await engine.connect(origin);
    return [
      ...new Set([
        engine.settings.namespace || cluster.info.defaultNamespace,
        ...(await cluster.owners.namespaces(signal)),
      ]),
    ];
  });
  onRequest(connection, 'kubeOwnership/owners/manifests', async ({ objects, origin }) => {
    const found = await engine.manifestsOf(objects, origin);
    return found.map(({ id, file, line, isGuess }) => ({
      uri: uriOf(file),
      line,
      title: plainText(titleOf(id)),
      isGuess,
    }));
  });
  onRequest(connection, 'kubeOwnership/owners/previewDeletion', async (params, signal) => {
    const { origin, object, follow, workDoneToken } = params;
    const { cluster } = await engine.connect(origin);
    const preview = await cluster.owners.previewDeletion(object, workOf(connection, workDoneToken, signal));
    if (follow && preview.witness) {
      previewed?.abort();
      previewed = new AbortController();
      cluster.owners.watchDeletion(
        preview.witness,
        (progress) => notify(connection, 'kubeOwnership/owners/deletionChanged', { follow, progress }),
        previewed.signal,
      );
    }
    return deletionPage(preview, sourceName(cluster));
  });
  onRequest(connection, 'kubeOwnership/owners/closePreview', () => {
    previewed?.abort();
    return null;
  });

  connection.onCompletion((params) => completeOwner(context, params));
  connection.onDefinition((params) => ownerDefinition(context, params));
}

function sourceName({ info: { kind, name } }: ClusterHandle): string {
  return plainText(kind === 'live' ? name : path.basename(name));
}

function workOf(connection: Connection, token: string | undefined, signal: AbortSignal): Work {
  const onProgress = (done: number, kinds: number) => {
    const report = {
      kind: 'report',
      percentage: Math.floor((100 * done) / kinds),
      message: `${done} of ${kinds} kinds`,
    } as const;
    if (token) void connection.sendProgress(WorkDoneProgress.type, token, report);
  };
  return { signal, onProgress };
}
