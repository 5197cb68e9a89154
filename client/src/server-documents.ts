import { type Disposable, EventEmitter, Uri, window, workspace } from 'vscode';
import { documentAddress, liveAddress, type LiveTarget, schemes } from '../../server/src/protocol';
import { command } from './command';
import { RenderedCharts } from './rendered-charts';
import type { Server } from './server';
import { commentOf, messageOf } from './text';

export function documentUri(scheme: string, segments: (string | undefined)[], subject: object): Uri {
  return Uri.from(documentAddress(scheme, segments, subject));
}

export async function openLiveYaml(target: LiveTarget, { preserveFocus = false } = {}): Promise<void> {
  await window.showTextDocument(Uri.from(liveAddress(target)), { preview: true, preserveFocus });
}

/** Live objects and rendered charts, whose text the server provides. */
export function registerServerDocuments(server: Server): Disposable[] {
  const changed = new EventEmitter<Uri>();
  const textOf = (uri: Uri): Promise<string> =>
    server
      .request('kubeOwnership/content', { uri: uri.toString() })
      .catch((error: unknown) => commentOf(messageOf(error)));
  const charts = new RenderedCharts(textOf);
  const reload = (uri: Uri): void => {
    if (uri.scheme === schemes.live) changed.fire(uri);
    if (uri.scheme === schemes.chart) charts.reload(uri);
  };
  server.on('kubeOwnership/contentChanged', ({ uri }) => reload(Uri.parse(uri)));

  return [
    changed,
    workspace.registerTextDocumentContentProvider(schemes.live, {
      onDidChange: changed.event,
      provideTextDocumentContent: textOf,
    }),
    workspace.registerFileSystemProvider(schemes.chart, charts, { isReadonly: true, isCaseSensitive: true }),
    server.choices.onChange(() => workspace.textDocuments.forEach(({ uri }) => reload(uri))),
    command('kubeOwnership.openLive', async () => {
      const { origin, object } = await objectAtCursor(server);
      await openLiveYaml({ origin, object });
    }),
  ];
}

/** Throws an error for the user where the cursor is on no object that we can look up. */
export async function objectAtCursor(server: Server): Promise<LiveTarget & { uri: string }> {
  const [editor, status] = [window.activeTextEditor, server.activeStatus];
  if (!editor || !status || status.state === 'idle') throw new Error('Open a Kubernetes manifest first.');
  const object = await server.request('kubeOwnership/objectAt', {
    uri: status.uri,
    line: editor.selection.active.line,
  });
  if (!object || !status.origin) throw new Error(status.problem ?? 'There is no object at the cursor.');
  return { uri: status.uri, origin: status.origin, object };
}
