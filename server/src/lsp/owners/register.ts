import path from 'node:path';
import { type Connection, WorkDoneProgress } from 'vscode-languageserver';
import { Failure } from '../../core/failure';
import { titleOf } from '../../core/owners/node';
import { plainText } from '../../core/text/escape';
import type { Engine } from '../../engine/engine';
import { findDeclarations } from '../../engine/owners/manifests';
import type { Work } from '../../engine/owners/survey';
import type { OwnerView } from '../../engine/owners/view';
import type { Origin } from '../../protocol';
import type { ServerContext } from '../context';
import { notify, onRequest } from '../messages';
import { uriOf } from '../uris';
import { deletionPage, itemsUnder, noticeOf } from './items';
import { completeOwner, ownerDefinition } from './references';

/** The owner tree, the deletion preview, and completion and go-to-definition on ownerReferences. */
export function registerOwners(context: ServerContext): void {
  const { connection, session, files } = context;
  let tree: { engine: Engine; origin: Origin; view: OwnerView } | undefined;
  let requests = 0;

  const reach = async (wanted: Origin | undefined) => {
    const { engine, origin } = await (wanted ? session.linkTo(wanted) : session.link());
    if (engine instanceof Failure) throw engine;
    return { engine, origin: origin ?? { context: engine.source.name } };
  };
  const close = () => {
    tree?.view.close();
    tree = undefined;
  };

  onRequest(
    connection,
    'kubeOwnership/owners/show',
    async ({ origin: wanted, subject, afresh, workDoneToken }, signal) => {
      const request = ++requests;
      const { engine, origin } = await reach(wanted).catch((error: unknown) => {
        if (request === requests) close();
        throw error;
      });
      if (request === requests) {
        if (afresh || tree?.engine !== engine) close();
        const onChange = () =>
          notify(connection, 'kubeOwnership/owners/changed', {
            notice: tree && noticeOf(tree.view, engine.source),
            isClosed: !tree?.view.outline,
          });
        tree ??= { engine, origin, view: engine.owners.view(onChange) };
        await tree.view.show(subject, workOf(connection, workDoneToken, signal));
      }
      return { source: sourceName(engine), notice: tree && noticeOf(tree.view, engine.source) };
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
    const { engine } = await reach(origin);
    return [
      ...new Set([
        session.settings.namespace || engine.source.defaultNamespace,
        ...(await engine.owners.namespaces(signal)),
      ]),
    ];
  });
  onRequest(connection, 'kubeOwnership/owners/manifests', async ({ objects }) => {
    const found = await findDeclarations(objects, session.options.roots, files.texts());
    return found.map(({ id, file, line, isGuess }) => ({
      uri: uriOf(file),
      line,
      title: plainText(titleOf(id)),
      isGuess,
    }));
  });
  onRequest(connection, 'kubeOwnership/owners/previewDeletion', async ({ origin, object, workDoneToken }, signal) => {
    const engine = await session.engineAt(origin);
    const options = workOf(connection, workDoneToken, signal);
    return deletionPage(await engine.owners.previewDeletion(object, options), sourceName(engine));
  });

  connection.onCompletion((params) => completeOwner(context, params));
  connection.onDefinition((params) => ownerDefinition(context, params));
}

function sourceName({ source: { kind, name } }: Engine): string {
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
